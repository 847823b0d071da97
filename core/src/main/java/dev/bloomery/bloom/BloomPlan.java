package dev.bloomery.bloom;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Probing;
import dev.bloomery.internal.math.Rates;
import dev.bloomery.internal.storage.Words;

/**
 * The size and shape of a Bloom filter, worked out before anything is allocated.
 *
 * <p>A filter is a row of equal segments, and all of a key's bits lie in one of them. Equal
 * requests give equal plans on every machine.
 *
 * @param layout how a key's bits are spread over its segment
 * @param segments the number of segments
 * @param segmentBits the size of each segment
 * @param probes the bits set for each key, the textbook's k
 * @param capacity the number of keys it is sized for
 * @param rate the false-positive rate that it promises up to that capacity
 */
public record BloomPlan(
    Layout layout, int segments, long segmentBits, int probes, long capacity, double rate) {

  /** The size of the largest filter: 1 TiB. */
  public static final long MAX_BITS = 1L << 43;

  /** The size of the largest segment, 1 MiB, in any plan but an {@link #exact} one. */
  public static final long MAX_SEGMENT_BITS = 1L << 23;

  /** How many numbers a {@link #shape()} has. */
  public static final int SHAPE_LENGTH = 4;

  static final int MAX_PROBES = 255;
  private static final long MAX_SEGMENTS = 2 * MAX_BITS / MAX_SEGMENT_BITS;

  /** How a key's bits are spread over its segment. */
  public enum Layout {
    /** Eight bits in each of a few 256-bit blocks: several times faster, about 10% larger. */
    BLOCKED,
    /** The textbook's: each bit anywhere. */
    CLASSIC
  }

  /** Checks that the parts fit together. The static methods are the usual way to a plan. */
  public BloomPlan {
    Limits.checkRange("segments", segments, 1, MAX_SEGMENTS);
    Limits.checkRange("bits", segmentBits, 1, MAX_BITS / segments);
    Limits.checkRange("probes", probes, 1, MAX_PROBES);
    Limits.checkCapacity(capacity);
    if (!(rate > 0 && rate <= 1)) {
      Limits.checkRate(rate);
    }
    if (layout == Layout.BLOCKED || segments > 1) {
      Limits.checkRange("segment bits", segmentBits, Probing.BLOCK_BITS, MAX_SEGMENT_BITS);
      checkMultiple("segment bits", segmentBits, Probing.BLOCK_BITS);
    }
    if (layout == Layout.BLOCKED) {
      checkMultiple("probes", probes, Probing.LANES);
    }
  }

  /**
   * Plans the fastest filter that takes at most 1.15 times the textbook's least memory. That is a
   * blocked one, except for a few thousand keys or less, and for rates above 3%.
   *
   * @throws IllegalArgumentException if the rate is too low for 64-bit hashes of so many keys
   */
  public static BloomPlan of(long capacity, double rate) {
    return Planner.fastest(capacity, rate, Limits.structureRate(capacity, rate));
  }

  /** Plans the smallest filter, in the textbook's layout. */
  public static BloomPlan classic(long capacity, double rate) {
    return Planner.classic(capacity, rate, Limits.structureRate(capacity, rate));
  }

  /** Plans a filter that fits in so many bytes; {@link #rate()} says what it can promise. */
  public static BloomPlan forMemory(long capacity, long bytes) {
    return Planner.within(capacity, bytes, false);
  }

  /** Like {@link #forMemory}, but in the textbook's layout, for the lowest rate. */
  public static BloomPlan classicForMemory(long capacity, long bytes) {
    return Planner.within(capacity, bytes, true);
  }

  /** Plans an unsegmented textbook filter of m bits and k probes, sized to end up half full. */
  public static BloomPlan exact(long bits, int probes) {
    Limits.checkRange("probes", probes, 1, MAX_PROBES);
    long halfFull = (long) (StrictMath.log(2) * bits / probes);
    return exact(bits, probes, Math.max(1, Math.min(halfFull, Limits.MAX_CAPACITY)));
  }

  /** Plans an unsegmented textbook filter of m bits and k probes, for n keys. */
  public static BloomPlan exact(long bits, int probes, long capacity) {
    return new BloomPlan(Layout.CLASSIC, 1, bits, probes, capacity, 1).promisingWhatItCan();
  }

  /**
   * Rebuilds a plan from the {@link #shape()} that starts at index {@code at}.
   *
   * @throws IllegalArgumentException if no plan has that shape
   */
  public static BloomPlan fromShape(long[] shape, int at, long capacity, double rate) {
    Layout layout =
        Limits.checkRange("layout", shape[at], 0, 1) == 0 ? Layout.BLOCKED : Layout.CLASSIC;
    int segments = (int) Limits.checkRange("segments", shape[at + 1], 1, MAX_SEGMENTS);
    int probes = (int) Limits.checkRange("probes", shape[at + 3], 1, MAX_PROBES);
    return new BloomPlan(layout, segments, shape[at + 2], probes, capacity, rate);
  }

  /** Returns the layout (0 if blocked, else 1), segments, segment bits and probes, as stored. */
  public long[] shape() {
    return new long[] {layout == Layout.BLOCKED ? 0 : 1, segments, segmentBits, probes};
  }

  /** Returns the size in bits, the textbook's m. */
  public long bits() {
    return segments * segmentBits;
  }

  /** Returns the size in 64-bit words. */
  public long words() {
    return Words.forBits(bits());
  }

  /** Returns the memory that the bits take. */
  public long bytes() {
    return words() * Long.BYTES;
  }

  /** Returns the bits spent on each key at capacity. */
  public double bitsPerKey() {
    return (double) bits() / capacity;
  }

  /** Returns the false-positive rate to expect once the filter holds so many distinct keys. */
  public double rateAt(long keys) {
    Limits.checkRange("keys", keys, 0, Long.MAX_VALUE);
    return Math.min(1, structureRate((double) keys) + Limits.hashFloor((double) keys));
  }

  /** Returns the statistics of a filter in which so many bits are set. */
  public FilterStats statsAt(long setBits) {
    // The last word can have set bits past the filter's end.
    long set = Math.min(bits(), Limits.checkRange("set bits", setBits, 0, Long.MAX_VALUE));
    long keys = Rates.estimateKeys(set, bits(), probes);
    double fill = (double) set / bits();
    return new FilterStats(capacity, rate, bits(), fill, keys, set == bits() ? 1 : rateAt(keys));
  }

  /** Returns the rate without hash collisions. */
  double structureRate(double keys) {
    // Segments are loaded unevenly. The mean of the rates one deviation either side counts that.
    double mean = keys / segments;
    double deviation = Math.min(mean, StrictMath.sqrt(mean * (1 - 1.0 / segments)));
    return (segmentRate(mean - deviation) + segmentRate(mean + deviation)) / 2;
  }

  /** Returns the rate at capacity of a filter that filled up unluckily fast. */
  double ceiling() {
    // The formulas give the mean over all key sets, and a promise has to hold for the one at hand.
    double slack = (layout == Layout.BLOCKED ? 2 : 1) * StrictMath.sqrt((double) capacity);
    return structureRate(capacity + slack);
  }

  BloomPlan promisingWhatItCan() {
    double promise = Math.min(1, ceiling() + Limits.hashFloor((double) capacity));
    return new BloomPlan(layout, segments, segmentBits, probes, capacity, promise);
  }

  private double segmentRate(double keys) {
    return layout == Layout.BLOCKED
        ? Rates.blocked((double) segmentBits, probes, keys)
        : Rates.classic((double) segmentBits, probes, keys);
  }

  private static void checkMultiple(String name, long value, int unit) {
    if (value % unit != 0) {
      throw new IllegalArgumentException(
          name + " must be a multiple of " + unit + ", got " + value);
    }
  }
}
