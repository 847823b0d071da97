package dev.bloomery.counting;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.counting.CounterTable.Rule;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.table.Locking;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;

/**
 * A filter that counts and removes keys, with counters that all have one width.
 *
 * <p>Its counts are exactly those of a {@link SpectralBloomFilter}. Each counter has its low bits
 * in a base vector and the rest in an overflow vector, which widens as the highest count grows and
 * narrows again, with a delay, as it falls. That suits keys that are about equally frequent: one
 * hot key widens every counter, in a rebuild that other threads wait for.
 *
 * <p>An add or merge throws {@link dev.bloomery.FilterFullException}, and changes nothing, if the
 * heap has no room for the wider vector. Any number of threads may use the filter.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class DynamicCountFilter<K> extends RemovableMultisetFilter<K>
    implements MergeableFilter<DynamicCountFilter<K>> {

  /** Enough for keys that are added once never to cause a rebuild. */
  static final int DEFAULT_BASE_BITS = 4;

  private final DynamicCounters counters;

  private DynamicCountFilter(Spec<K> spec, Cells cells, DynamicCounters counters) {
    super(spec, new CounterTable(cells, counters, Rule.MINIMUM_SELECTION));
    this.counters = counters;
  }

  /** Creates a filter that keeps to {@code rate} for up to {@code capacity} distinct keys. */
  public static <K> DynamicCountFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return create(keys, capacity, rate, DEFAULT_BASE_BITS);
  }

  /**
   * Creates a filter whose base vector has so many bits for each counter, instead of 4. A good
   * number is the binary logarithm of the mean count that you expect.
   */
  public static <K> DynamicCountFilter<K> create(
      Keys<K> keys, long capacity, double rate, int baseBits) {
    Limits.checkRange("base bits", baseBits, 1, DynamicCounters.MOST_BITS);
    Spec<K> spec = new Spec<>(FilterKind.DYNAMIC_COUNT, keys, capacity, rate);
    return empty(spec, Cells.of(capacity, rate), baseBits);
  }

  static <K> DynamicCountFilter<K> empty(Spec<K> spec, Cells cells, int baseBits) {
    return new DynamicCountFilter<>(spec, cells, DynamicCounters.allocate(cells.size(), baseBits));
  }

  /** Returns the size of a new filter, without allocating it. It grows once counters pass 15. */
  public static long bitsFor(long capacity, double rate) {
    return Cells.of(capacity, rate).size() * DEFAULT_BASE_BITS;
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> DynamicCountFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.DYNAMIC_COUNT, keys, DynamicCountFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> DynamicCountFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.DYNAMIC_COUNT, keys, DynamicCountFilter::parse);
  }

  static <K> DynamicCountFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    int at = BloomPlan.SHAPE_LENGTH;
    long[] shape = header.shape(at + DynamicCounters.SHAPE_LENGTH);
    Cells cells = Cells.parse(spec, shape);
    return new DynamicCountFilter<>(
        spec, cells, DynamicCounters.read(cells.size(), shape[at], shape[at + 1], payload));
  }

  /** Returns the bits that each counter has in the base vector. */
  int baseBits() {
    return counters.baseBits();
  }

  /** Returns the bits that each counter now has in the overflow vector. */
  int overflowBits() {
    VarHandle.acquireFence();
    return counters.overflowBits();
  }

  /**
   * Adds the other filter's counts to this one's, and leaves the other unchanged.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  @Override
  public void merge(DynamicCountFilter<K> other) {
    mergeCounts(other);
  }

  @Override
  public boolean isCompatible(DynamicCountFilter<K> other) {
    return matches(other, table.cells, other.table.cells);
  }

  /** Returns an independent copy. Adds and removals wait while it is made. */
  @Override
  public DynamicCountFilter<K> copy() {
    return new DynamicCountFilter<>(spec.copy(), table.cells, Locking.read(lock, counters::copy));
  }
}
