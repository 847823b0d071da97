package dev.bloomery.filters;

import dev.bloomery.Ability;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.CopyableFilter;
import dev.bloomery.CountView;
import dev.bloomery.FilterFormatException;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.MergeableFilter;
import dev.bloomery.MutableFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.Verification;
import dev.bloomery.bitmap.Bitmap;
import dev.bloomery.bitmap.KeyedBitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.FilterBytes;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.mapped.MappedFile;
import dev.bloomery.internal.mapped.MappedView;
import dev.bloomery.internal.parts.PartedKind;
import dev.bloomery.internal.registry.Registry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/**
 * Makes, stores and opens filters of any kind. What a filter can do shows in its plan's abilities,
 * and in the interfaces that it implements.
 *
 * <pre>{@code
 * MutableFilter<String> filter = Filters.create(Keys.STRING, FilterPlan.of(kind, 1_000_000, 0.001));
 * filter.add("a");
 * byte[] blob = Filters.toBytes(filter);
 * NativeFilter<String> back = Filters.fromBytes(blob, Keys.STRING);
 * }</pre>
 *
 * <p>Whatever reads a filter throws {@link FilterFormatException} if it is damaged or has other
 * keys.
 */
public final class Filters {
  private Filters() {}

  /**
   * Creates an empty filter on the heap.
   *
   * @throws IllegalArgumentException if the kind cannot {@link Ability#ADD}, and so must be built
   */
  public static <K> MutableFilter<K> create(Keys<K> keys, FilterPlan plan) {
    if (!plan.can(Ability.ADD)) {
      throw new IllegalArgumentException(
          "a " + plan.variant() + " filter is built once from all its keys; use Filters.build");
    }
    return (MutableFilter<K>) plan.variant().codec.make(keys, plan.sizing, LongStream.empty());
  }

  /** Makes a filter that holds some keys. A kind that is built once is sized to just those. */
  public static <K> NativeFilter<K> build(
      Keys<K> keys, FilterPlan plan, Iterable<? extends K> members) {
    if (!plan.can(Ability.ADD)) {
      return buildFromHashes(
          keys, plan, StreamSupport.stream(members.spliterator(), false).mapToLong(keys::hash));
    }
    MutableFilter<K> filter = create(keys, plan);
    filter.addAll(members);
    return filter;
  }

  /**
   * Like {@link #build}, for the hashes that {@code keys} gave.
   *
   * @throws IllegalArgumentException if the kind is {@link Ability#EXACT}, and so needs the keys
   */
  public static <K> NativeFilter<K> buildFromHashes(
      Keys<K> keys, FilterPlan plan, LongStream hashes) {
    if (!plan.can(Ability.ADD)) {
      return plan.variant().codec.make(keys, plan.sizing, hashes);
    }
    NativeFilter<K> filter = create(keys, plan);
    if (!(filter instanceof AddableHashedFilter<?> hashed)) {
      throw new IllegalArgumentException("a " + plan.variant() + " filter stores keys, not hashes");
    }
    BatchAdder.addAll(hashed, hashes);
    return filter;
  }

  /**
   * Starts to build the file of a filter from any number of keys.
   *
   * @param folder where to put the hashes that the heap has no room for
   * @throws IllegalArgumentException unless the kind can {@link Ability#SPILL}
   */
  public static <K> FilterBuilder<K> builder(Keys<K> keys, FilterVariant variant, Path folder) {
    if (!(variant.codec instanceof PartedKind parted)) {
      throw new IllegalArgumentException(
          "a " + variant + " filter is built on the heap; use Filters.build, or the ribbon kind");
    }
    return new FilterBuilder<>(keys, variant.kind(), parted, folder);
  }

  /** Loads a file onto the heap. */
  public static <K> NativeFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, reader(keys));
  }

  /** Loads a file of any keys, to be asked with keys that are already encoded. */
  public static NativeFilter<byte[]> load(Path path) throws IOException {
    return Envelope.load(
        path, (header, payload) -> reader(encodedKeys(header)).read(header, payload));
  }

  /** Loads a filter from a stream, which is left open just past the filter's last byte. */
  public static <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, reader(keys));
  }

  /** Loads a filter from an array that holds its file and nothing else. */
  public static <K> NativeFilter<K> fromBytes(byte[] bytes, Keys<K> keys) throws IOException {
    return Envelope.load(bytes, reader(keys));
  }

  /**
   * Returns the bytes of a filter's file, for a database column or a message.
   *
   * @throws IllegalArgumentException if they are more than an array holds
   */
  public static byte[] toBytes(StorableFilter filter) {
    return FilterBytes.of(filter);
  }

  /**
   * Verifies a file, and opens it for lookups in place. The result is a {@link CountView} if its
   * kind counts, and a {@link BloomView} if it is a plain Bloom filter. Only a spectral filter
   * takes any heap: 4 bytes for every 64 counters, and the high bits of those over 15, once any is.
   *
   * @throws FilterFormatException also if its kind cannot {@link Ability#MAP}
   */
  public static <K> MappedFilter<K> map(Path path, Keys<K> keys) throws IOException {
    return map(path, keys, Verification.WHOLE_FILE);
  }

  /** Like {@link #map(Path, Keys)}, with a choice of what is verified. */
  public static <K> MappedFilter<K> map(Path path, Keys<K> keys, Verification verification)
      throws IOException {
    return map(MappedFile.forReading(path, verification), keys);
  }

  /** Maps a file of any keys, to be asked with keys that are already encoded. */
  public static MappedFilter<byte[]> map(Path path) throws IOException {
    MappedFile file = MappedFile.forReading(path, Verification.WHOLE_FILE);
    return map(file, encodedKeys(file.header()));
  }

  private static <K> MappedFilter<K> map(MappedFile file, Keys<K> keys) throws IOException {
    return file.read(
        (header, payload) -> {
          Codec codec = Registry.codecOf(header.summary());
          if (!codec.abilities().contains(Ability.MAP)) {
            throw new FilterFormatException(
                "a " + codec.name() + " filter cannot be mapped; load it");
          }
          return codec.map(codec.specOf(header, keys).frozen(), file, payload);
        });
  }

  /**
   * Returns an independent copy on the heap of a filter in any home. It can be changed if its kind
   * can, even if the original is read-only.
   *
   * @throws UncheckedIOException if the original is not on the heap, and cannot be read
   */
  public static <K> NativeFilter<K> copy(NativeFilter<K> filter) {
    if (filter instanceof CopyableFilter<K> onHeap) {
      return onHeap.copy();
    } else if (filter instanceof BloomView<K> view) {
      return BloomFilter.copyOf(view);
    }
    try {
      return filter instanceof MappedView<K> mapped
          ? load(mapped.bytes(), filter.keys())
          : fromBytes(toBytes(filter), filter.keys());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
  }

  /** Returns whether {@link #merge} would take these filters. */
  @SuppressWarnings("unchecked")
  public static <K> boolean isCompatible(NativeFilter<K> target, NativeFilter<K> source) {
    return target instanceof MergeableFilter
        && isSameKind(target, source)
        && ((MergeableFilter<Object>) target).isCompatible(inClassOf(target, unwrapped(source)));
  }

  /**
   * Adds the keys of one filter, which may be in any home, to another of its kind.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  @SuppressWarnings("unchecked")
  public static <K> void merge(NativeFilter<K> target, NativeFilter<K> source) {
    if (!(target instanceof MergeableFilter)) {
      throw new IllegalArgumentException(
          "this " + nameOf(target) + " filter cannot be merged into");
    } else if (!isSameKind(target, source)) {
      throw new IllegalArgumentException(
          "the filters differ in kind: " + nameOf(target) + " and " + nameOf(source));
    }
    ((MergeableFilter<Object>) target).merge(inClassOf(target, source));
  }

  /** Returns the plan that a filter in any home was made to. It may have grown since. */
  public static FilterPlan planOf(NativeFilter<?> filter) {
    return FilterPlan.of(filter.header());
  }

  private static String nameOf(NativeFilter<?> filter) {
    return planOf(filter).variant().name();
  }

  private static boolean isSameKind(NativeFilter<?> target, NativeFilter<?> source) {
    return (target instanceof BloomView && source instanceof BloomView)
        || nameOf(target).equals(nameOf(source));
  }

  /**
   * Returns a source of the target's kind as the class that the target merges with. One in another
   * home is copied first, since a merge of counts that fails halfway cannot be taken back.
   */
  private static NativeFilter<?> inClassOf(NativeFilter<?> target, NativeFilter<?> source) {
    if (target.getClass() == source.getClass() || source instanceof BloomView) {
      return source;
    } else if (source instanceof KeyedBitmap<?> keyed) {
      return keyed.bitmap();
    } else if (source instanceof Bitmap bitmap) {
      return bitmap.withKeys(Keys.LONG);
    }
    return copy(source);
  }

  private static <K> NativeFilter<K> unwrapped(NativeFilter<K> filter) {
    return filter instanceof MappedView<K> mapped ? mapped.filter() : filter;
  }

  private static Keys<byte[]> encodedKeys(Header header) {
    return Keys.encoded(header.summary().keysId());
  }

  private static <K> Envelope.Reader<NativeFilter<K>> reader(Keys<K> keys) {
    return (header, payload) -> {
      Codec codec = Registry.codecOf(header.summary());
      return codec.read(codec.specOf(header, keys), header, payload);
    };
  }
}
