package dev.bloomery.internal.kind;

import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.CountableFilter;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.MergeableFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.mapped.MappedFile;
import dev.bloomery.internal.mapped.MappedView;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * All that the library knows about one variant of a kind of filter: its size, its abilities, and
 * how it is made and read. It does not know where the stored words live.
 */
public abstract class Codec {
  private static final Map<Ability, Class<?>> INTERFACES =
      Map.of(
          Ability.ADD, AddableFilter.class,
          Ability.REMOVE, RemovableFilter.class,
          Ability.COUNT, CountableFilter.class,
          Ability.MERGE, MergeableFilter.class,
          Ability.CLEAR, ClearableFilter.class);

  private final FilterKind kind;
  private final String name;
  private final String summary;

  private final Set<Ability> abilities;

  /**
   * Describes a variant.
   *
   * @param name as the command line spells it
   * @param summary a few words on what it is for
   * @param type the class of its filters
   * @param more the abilities that do not follow from that class's interfaces
   */
  protected Codec(FilterKind kind, String name, String summary, Class<?> type, Ability... more) {
    this.kind = kind;
    this.name = name;
    this.summary = summary;

    Set<Ability> all = EnumSet.noneOf(Ability.class);
    Collections.addAll(all, more);
    for (Map.Entry<Ability, Class<?>> ability : INTERFACES.entrySet()) {
      if (ability.getValue().isAssignableFrom(type)) {
        all.add(ability.getKey());
      }
    }
    this.abilities = Collections.unmodifiableSet(all);
  }

  /** Returns the kind that its files name. */
  public final FilterKind kind() {
    return kind;
  }

  /** Returns the name as the command line spells it. */
  public final String name() {
    return name;
  }

  /** Returns a few words on what it is for. */
  public final String summary() {
    return summary;
  }

  /** Returns what its filters can do. */
  public final Set<Ability> abilities() {
    return abilities;
  }

  /** Fills in what a request leaves to the kind. */
  public Sizing complete(Sizing asked) {
    return asked;
  }

  /** Returns the size of a new filter, or refuses a sizing that is out of reach. */
  public abstract long bits(Sizing sizing);

  /** Returns the false-positive rate to expect once such a filter holds so many distinct keys. */
  public abstract double rateAt(Sizing sizing, long keys);

  /**
   * Makes a filter on the heap. One that can {@link Ability#ADD} starts empty and is given no
   * hashes. Any other is built from them.
   */
  public abstract <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes);

  /** Returns whether a stored filter is of this variant. */
  public boolean knows(FilterHeader header) {
    return header.kind() == kind;
  }

  /** Returns a stored filter's spec, or refuses keys that would miss. */
  public <K> Spec<K> specOf(Header header, Keys<K> keys) throws FilterFormatException {
    return header.spec(kind, keys);
  }

  /** Makes a filter that uses stored words, as an {@link Envelope.Parser} does. */
  public abstract <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
      throws IOException;

  /** Makes a read-only filter that uses the payload of a mapped file in place. */
  public <K> MappedFilter<K> map(Spec<K> spec, MappedFile file, Payload payload)
      throws IOException {
    return MappedView.of(read(spec, file.header(), payload), file);
  }

  /** Returns what a stored filter was sized by. */
  public Sizing sizingOf(FilterHeader header) {
    return new Sizing(header.capacity(), header.rate());
  }
}
