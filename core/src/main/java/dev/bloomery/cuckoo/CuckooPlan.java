package dev.bloomery.cuckoo;

import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.storage.BitFields;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The shape of a cuckoo table.
 *
 * @param buckets an even number of buckets
 * @param width the bits in a fingerprint
 */
record CuckooPlan(long buckets, int width) {
  static final int SLOTS = 4;

  // A fingerprint picks its other bucket, so fewer bits would leave it too few to choose from.
  static final int MIN_WIDTH = 8;
  static final int MAX_WIDTH = 60;

  private static final long MAX_BUCKETS = 1L << 44;

  // Buckets of four jam at 98%, and searches for room grow long shortly before.
  private static final double LOAD = 0.957;

  CuckooPlan {
    Limits.checkRange("fingerprint width", width, MIN_WIDTH, MAX_WIDTH);
    if (Limits.checkRange("bucket count", buckets, 2, MAX_BUCKETS) % 2 != 0) {
      throw new IllegalArgumentException("bucket count must be even, got " + buckets);
    }
  }

  /** Returns the smallest table that holds so many keys and keeps the rate. */
  static CuckooPlan of(long capacity, double rate) {
    double allowed = Limits.structureRate(capacity, rate);
    double lowest = roomy(capacity, MAX_WIDTH).rate(capacity);
    if (allowed < lowest) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "rate must be above %.1e for a cuckoo filter of %d keys, whose fingerprints have at"
                  + " most %d bits; got %.1e",
              lowest + Limits.hashFloor((double) capacity),
              capacity,
              MAX_WIDTH,
              rate));
    }
    // Where a width just misses the rate, a few more buckets cost less than another bit.
    return IntStream.rangeClosed(MIN_WIDTH, MAX_WIDTH)
        .mapToObj(width -> roomy(capacity, width))
        .filter(plan -> plan.rate(capacity) <= 2 * allowed)
        .map(plan -> plan.stretched(Math.max(1, plan.rate(capacity) / allowed)))
        .min(Comparator.comparingLong(plan -> plan.buckets * plan.width))
        .orElseThrow();
  }

  /**
   * Returns how many slots may hold a second copy of a fingerprint: a little over the number of
   * distinct keys that look alike by chance.
   */
  static long twinAllowance(long capacity, int width) {
    return (capacity * SLOTS) >>> width;
  }

  private static CuckooPlan roomy(long capacity, int width) {
    double entries = (double) (capacity + twinAllowance(capacity, width));
    // Small tables jam early by bad luck. This slack keeps the chance that nine keys want the
    // same eight slots, the likeliest way, to about one in a billion.
    double slots = entries / LOAD + 2 * Math.sqrt(entries) + 80;
    return new CuckooPlan(evenCeiling(slots / SLOTS), width);
  }

  private CuckooPlan stretched(double factor) {
    return new CuckooPlan(evenCeiling(buckets * factor), width);
  }

  private static long evenCeiling(double value) {
    return 2 * (long) Math.ceil(value / 2);
  }

  /** Returns a bound on the chance that a key has the buckets and fingerprint of a stored one. */
  double rate(long keys) {
    return 2.0 * keys / buckets / ((1L << width) - 1);
  }

  long slots() {
    return buckets * SLOTS;
  }

  long words() {
    return BitFields.wordsFor(slots() * width);
  }
}
