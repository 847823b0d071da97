package dev.bloomery.bloom;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.bloom.Planner;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.math.Limits;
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
  public static final long MAX_BITS = Shape.MAX_BITS;

  /** The size of the largest segment, 1 MiB, in any plan but an {@link #exact} one. */
  public static final long MAX_SEGMENT_BITS = Shape.MAX_SEGMENT_BITS;

  /** How many numbers a {@link #shape()} has. */
  public static final int SHAPE_LENGTH = Shape.LENGTH;

  /** How a key's bits are spread over its segment. */
  public enum Layout {
    /** Eight bits in each of a few 256-bit blocks: several times faster, about 10% larger. */
    BLOCKED(Shape.Layout.SALTED),
    /** The textbook's: each bit anywhere. */
    CLASSIC(Shape.Layout.CLASSIC),
    /** The blocks of filters that releases before 2.0.0 stored: as large, and slower. */
    BLOCKED_V1(Shape.Layout.SLICED);

    private final Shape.Layout stored;

    Layout(Shape.Layout stored) {
      this.stored = stored;
    }
  }

  /** Checks that the parts fit together. The static methods are the usual way to a plan. */
  public BloomPlan {
    Shape unused = new Shape(layout.stored, segments, segmentBits, probes);
    Limits.checkCapacity(capacity);
    if (!(rate > 0 && rate <= 1)) {
      Limits.checkRate(rate);
    }
  }

  /**
   * Plans the fastest filter that takes at most 1.15 times the textbook's least memory. That is a
   * blocked one, except for a few thousand keys or less, and for rates above 3%.
   *
   * @throws IllegalArgumentException if the rate is too low for 64-bit hashes of so many keys
   */
  public static BloomPlan of(long capacity, double rate) {
    return of(Planner.fastest(capacity, rate), capacity, rate);
  }

  /** Plans the smallest filter, in the textbook's layout. */
  public static BloomPlan classic(long capacity, double rate) {
    return of(Planner.classic(capacity, rate), capacity, rate);
  }

  /** Plans a filter that fits in so many bytes; {@link #rate()} says what it can promise. */
  public static BloomPlan forMemory(long capacity, long bytes) {
    return promising(Planner.within(capacity, bytes, false), capacity);
  }

  /** Like {@link #forMemory}, but in the textbook's layout, for the lowest rate. */
  public static BloomPlan classicForMemory(long capacity, long bytes) {
    return promising(Planner.within(capacity, bytes, true), capacity);
  }

  /** Plans an unsegmented textbook filter of m bits and k probes, sized to end up half full. */
  public static BloomPlan exact(long bits, int probes) {
    Limits.checkRange("probes", probes, 1, Shape.MAX_PROBES);
    long halfFull = (long) (StrictMath.log(2) * bits / probes);
    return exact(bits, probes, Math.max(1, Math.min(halfFull, Limits.MAX_CAPACITY)));
  }

  /** Plans an unsegmented textbook filter of m bits and k probes, for n keys. */
  public static BloomPlan exact(long bits, int probes, long capacity) {
    return promising(
        new Shape(Layout.CLASSIC.stored, 1, bits, probes), Limits.checkCapacity(capacity));
  }

  /**
   * Rebuilds a plan from the {@link #shape()} that starts at index {@code at}.
   *
   * @throws IllegalArgumentException if no plan has that shape
   */
  public static BloomPlan fromShape(long[] shape, int at, long capacity, double rate) {
    return of(Shape.of(shape, at), capacity, rate);
  }

  /** Returns the layout's code, segments, segment bits and probes, as stored. */
  public long[] shape() {
    return toShape().numbers();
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
    return toShape().rateAt(Limits.checkRange("keys", keys, 0, Long.MAX_VALUE));
  }

  /** Returns the statistics of a filter in which so many bits are set. */
  public FilterStats statsAt(long setBits) {
    return toShape()
        .stats(capacity, rate, Limits.checkRange("set bits", setBits, 0, Long.MAX_VALUE));
  }

  Shape toShape() {
    return new Shape(layout.stored, segments, segmentBits, probes);
  }

  static BloomPlan of(Shape shape, long capacity, double rate) {
    Layout layout =
        switch (shape.layout()) {
          case SALTED -> Layout.BLOCKED;
          case CLASSIC -> Layout.CLASSIC;
          case SLICED -> Layout.BLOCKED_V1;
        };
    return new BloomPlan(
        layout, shape.segments(), shape.segmentBits(), shape.probes(), capacity, rate);
  }

  private static BloomPlan promising(Shape shape, long capacity) {
    return of(shape, capacity, shape.promise(capacity));
  }
}
