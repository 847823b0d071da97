package dev.bloomery.internal.bloom;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Probing;
import dev.bloomery.internal.math.Rates;
import dev.bloomery.internal.storage.Words;
import java.util.Arrays;

/**
 * The numbers that fix where a Bloom filter keeps a key's bits, and the rates that follow from
 * them. It is a {@code BloomPlan} without the promise.
 *
 * @param layout how a key's bits are spread over its segment
 * @param segments the number of segments
 * @param segmentBits the size of each segment
 * @param probes the bits set for each key, the textbook's k
 */
public record Shape(Shape.Layout layout, int segments, long segmentBits, int probes) {
  /** The size of the largest filter: 1 TiB. */
  public static final long MAX_BITS = 1L << 43;

  /** The size of the largest segment of a blocked or segmented filter: 1 MiB. */
  public static final long MAX_SEGMENT_BITS = 1L << 23;

  /** How many {@link #numbers} there are. */
  public static final int LENGTH = 4;

  /** The most bits that a key can set. */
  public static final int MAX_PROBES = 255;

  private static final long MAX_SEGMENTS = 2 * MAX_BITS / MAX_SEGMENT_BITS;

  /** How a key's bits are spread over its segment. The ordinal is the code in stored filters. */
  public enum Layout {
    /** Blocks, as filters from before 2.0.0 have them: see {@link Geometry.Sliced}. */
    SLICED,
    /** The textbook's: see {@link Geometry.Classic}. */
    CLASSIC,
    /** Blocks, as new filters have them: see {@link Geometry.Salted}. */
    SALTED
  }

  /** Checks that the parts fit together. */
  public Shape {
    Limits.checkRange("segments", segments, 1, MAX_SEGMENTS);
    Limits.checkRange("bits", segmentBits, 1, MAX_BITS / segments);
    Limits.checkRange("probes", probes, 1, MAX_PROBES);
    boolean blocked = layout != Layout.CLASSIC;
    if (blocked || segments > 1) {
      Limits.checkRange("segment bits", segmentBits, Probing.BLOCK_BITS, MAX_SEGMENT_BITS);
      checkMultiple("segment bits", segmentBits, Probing.BLOCK_BITS);
    }
    if (blocked) {
      checkMultiple("probes", probes, Probing.LANES);
    }
  }

  /** Reads the {@link #numbers} that start at index {@code at}, or refuses them. */
  public static Shape of(long[] numbers, int at) {
    Layout[] layouts = Layout.values();
    Layout layout = layouts[Limits.checkCode("layout", numbers[at], layouts.length)];
    int segments = (int) Limits.checkRange("segments", numbers[at + 1], 1, MAX_SEGMENTS);
    int probes = (int) Limits.checkRange("probes", numbers[at + 3], 1, MAX_PROBES);
    return new Shape(layout, segments, numbers[at + 2], probes);
  }

  /** Returns the shape as it is stored, followed by some more numbers. */
  @SuppressWarnings("EnumOrdinal") // Golden files pin the order of the layouts.
  public long[] numbers(long... more) {
    long[] numbers = {layout.ordinal(), segments, segmentBits, probes};
    numbers = Arrays.copyOf(numbers, LENGTH + more.length);
    System.arraycopy(more, 0, numbers, LENGTH, more.length);
    return numbers;
  }

  /** Returns whether a probe is eight bits of one block, and not one bit anywhere. */
  public boolean blocked() {
    return layout != Layout.CLASSIC;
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

  /** Returns the false-positive rate to expect once the filter holds so many distinct keys. */
  public double rateAt(long keys) {
    return Math.min(1, structureRate((double) keys) + Limits.hashFloor((double) keys));
  }

  /** Returns the rate that can be promised up to a capacity. */
  public double promise(long capacity) {
    return Math.min(1, ceiling(capacity) + Limits.hashFloor((double) capacity));
  }

  /** Returns the statistics of a filter in which so many bits are set. */
  public FilterStats stats(long capacity, double rate, long setBits) {
    // The last word can have set bits past the filter's end.
    long set = Math.min(bits(), setBits);
    long keys = Rates.estimateKeys(set, bits(), probes);
    double fill = (double) set / bits();
    return new FilterStats(capacity, rate, bits(), fill, keys, set == bits() ? 1 : rateAt(keys));
  }

  @Override
  public String toString() {
    return (blocked() ? "BLOCKED " : "CLASSIC ")
        + segments
        + "x"
        + segmentBits
        + " bits, k="
        + probes
        + (layout == Layout.SLICED ? ", layout 0" : "");
  }

  /**
   * Returns the rate at capacity, without hash collisions, of a filter that filled unluckily fast.
   */
  double ceiling(long capacity) {
    // The formulas give the mean over all key sets, and a promise has to hold for the one at hand.
    double slack = (blocked() ? 2 : 1) * StrictMath.sqrt((double) capacity);
    return structureRate(capacity + slack);
  }

  private double structureRate(double keys) {
    // Segments are loaded unevenly. The mean of the rates one deviation either side counts that.
    double mean = keys / segments;
    double deviation = Math.min(mean, StrictMath.sqrt(mean * (1 - 1.0 / segments)));
    return (segmentRate(mean - deviation) + segmentRate(mean + deviation)) / 2;
  }

  private double segmentRate(double keys) {
    return switch (layout) {
      case SALTED -> Rates.salted((double) segmentBits, probes, keys);
      case SLICED -> Rates.blocked((double) segmentBits, probes, keys);
      case CLASSIC -> Rates.classic((double) segmentBits, probes, keys);
    };
  }

  private static void checkMultiple(String name, long value, int unit) {
    if (value % unit != 0) {
      throw new IllegalArgumentException(
          name + " must be a multiple of " + unit + ", got " + value);
    }
  }
}
