package dev.bloomery.counting;

import dev.bloomery.internal.math.Limits;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The shape of a d-left filter.
 *
 * @param buckets the buckets in each subtable
 * @param remainderBits the bits of a fingerprint that a cell stores
 */
record DLeftPlan(long buckets, int remainderBits) {
  static final int SUBTABLES = 4;
  static final int BUCKET_CELLS = 8;
  static final int COUNTER_BITS = 2;

  /** Six keys for each bucket of eight, at which four choices leave almost no bucket full. */
  private static final int KEYS_PER_ROW = SUBTABLES * 6;

  /** With fewer buckets, chance can fill a key's four, so such a table gets a spare row. */
  private static final int FEW_BUCKETS = 64;

  /** Shorter remainders would have distinct keys share a cell until its counter sticks. */
  private static final int FEWEST_BITS = 8;

  private static final int MOST_BITS = Long.SIZE - 1 - COUNTER_BITS;
  private static final long MOST_BUCKETS = 1L << 40;

  DLeftPlan {
    Limits.checkRange("buckets", buckets, 1, MOST_BUCKETS);
    Limits.checkRange("remainder bits", remainderBits, FEWEST_BITS, MOST_BITS);
  }

  /** Plans the smallest table. Just past a power of two, more buckets cost less than a bit. */
  static DLeftPlan of(long capacity, double rate) {
    // A lookup errs only if a stored key has the same fingerprint, so this many are enough.
    double fingerprints = capacity / Limits.structureRate(capacity, rate);
    long fewest = fewestBuckets(capacity);
    return IntStream.rangeClosed(FEWEST_BITS, MOST_BITS)
        .filter(bits -> bucketsFor(fingerprints, bits) <= MOST_BUCKETS)
        .mapToObj(bits -> new DLeftPlan(Math.max(fewest, bucketsFor(fingerprints, bits)), bits))
        .min(Comparator.comparingLong(plan -> plan.cells() * plan.cellBits()))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "rate " + rate + " is too low for a d-left filter of " + capacity + " keys"));
  }

  private static long fewestBuckets(long capacity) {
    if (capacity <= SUBTABLES * BUCKET_CELLS) {
      // Every key can use every cell of a single row.
      return 1;
    }
    long buckets = (capacity + KEYS_PER_ROW - 1) / KEYS_PER_ROW;
    return buckets < FEW_BUCKETS ? buckets + 1 : buckets;
  }

  private static long bucketsFor(double fingerprints, int remainderBits) {
    return (long) Math.ceil(fingerprints / (double) ((1L << remainderBits) - 1));
  }

  /** Returns how many remainders there are. They start at 1, since 0 marks a free cell. */
  long remainders() {
    return (1L << remainderBits) - 1;
  }

  long cells() {
    return buckets * SUBTABLES * BUCKET_CELLS;
  }

  int cellBits() {
    return remainderBits + COUNTER_BITS;
  }

  long bits() {
    return (cells() * cellBits() + Long.SIZE - 1) & -Long.SIZE;
  }
}
