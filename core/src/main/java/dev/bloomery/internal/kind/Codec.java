package dev.bloomery.internal.kind;

import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.CountableFilter;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * All that the library knows about one variant of a kind of filter: its size, its abilities, and
 * how it stands on stored words. It does not know which home the words are in.
 *
 * <p>A filter class lists its codecs in a static field named {@code CODECS}. That is read by
 * reflection, because anything public in an exported package would be a promise to users.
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

  /** Returns the codecs that a filter class, or the nearest class above it, lists. */
  @SuppressWarnings("unchecked")
  public static List<Codec> listedBy(Class<?> type) {
    try {
      Field field = type.getDeclaredField("CODECS");
      field.setAccessible(true);
      return (List<Codec>) field.get(null);
    } catch (ReflectiveOperationException missing) {
      Class<?> parent = type.getSuperclass();
      return parent == null ? List.of() : listedBy(parent);
    }
  }

  /** Reads a filter with the first of some codecs that knows its header. */
  public static <K> NativeFilter<K> read(
      List<Codec> codecs, Keys<K> keys, Header header, Payload payload) throws IOException {
    Codec codec = pick(codecs, header.summary());
    return codec.read(codec.specOf(header, keys), header, payload);
  }

  /** Returns the first of some codecs that knows a header. */
  public static Codec pick(List<Codec> codecs, FilterHeader header) throws FilterFormatException {
    FilterKind stored = header.kind();
    for (Codec codec : codecs) {
      if (codec.kind == stored && codec.knows(header)) {
        return codec;
      }
    }
    throw new FilterFormatException(
        stored == FilterKind.PACKED
            ? "it is packed; unpack it first"
            : "it holds a " + stored + " filter of another class than was expected");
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

  /** Returns whether a header of this kind is of this variant. */
  protected boolean knows(FilterHeader header) {
    return true;
  }

  /** Returns a stored filter's spec, or refuses keys that would miss. */
  public <K> Spec<K> specOf(Header header, Keys<K> keys) throws FilterFormatException {
    return header.spec(kind, keys);
  }

  /** Stands a filter on stored words, as an {@link Envelope.Parser} does. */
  public abstract <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
      throws IOException;

  /** Returns what a stored filter was sized by. */
  public Sizing sizingOf(FilterHeader header) {
    return new Sizing(header.capacity(), header.rate());
  }
}
