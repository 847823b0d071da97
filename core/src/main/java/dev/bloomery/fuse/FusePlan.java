package dev.bloomery.fuse;

import dev.bloomery.internal.math.Limits;
import java.util.Locale;

/**
 * How many fingerprint bits a rate needs.
 *
 * <p>Fingerprints of w bits err once in 2^w, and equal hashes add a little to that. So a rate of
 * 1/256, or of 0.39%, is just out of reach of 8 bits. In place of a ninth bit for every key, a
 * <em>sliver</em> of the hashes is checked in a second table too, which all but ends their errors.
 * For 0.39% the sliver is 0.16% of the hashes, and costs 0.02 bits per key. Both tables have the
 * same width, so that the JIT sees one class of table and keeps a lookup small enough to inline.
 *
 * @param width the bits in a fingerprint
 * @param sliverEnd the greatest hash in the sliver, which starts at {@link Long#MIN_VALUE}
 */
record FusePlan(int width, long sliverEnd) {
  static final int MAX_WIDTH = 56;

  // A wider sliver would save more, but its branch would be mispredicted too often.
  private static final double MAX_SLIVER = 1.0 / 128;

  FusePlan {
    Limits.checkRange("fingerprint width", width, 1, MAX_WIDTH);
  }

  static long checkKeys(long keys) {
    return Limits.checkRange("a fuse filter's capacity", keys, 0, FuseFilter.MAX_KEYS);
  }

  static FusePlan of(long keys, double rate) {
    double allowed = Limits.structureRate(Math.max(1, checkKeys(keys)), rate);
    for (int width = 1; width <= MAX_WIDTH; width++) {
      // The margin covers rounding, when the hashes' share of the rate is too small for a double.
      double sliver = (1 - Math.scalb(allowed, width)) / caught(width) + 0x1p-40;
      if (sliver <= MAX_SLIVER) {
        long hashes = (long) Math.scalb(Math.max(0, sliver), Long.SIZE);
        // An empty sliver table matches nothing, so an empty filter is all sliver.
        return new FusePlan(width, keys == 0 ? Long.MAX_VALUE : Long.MIN_VALUE + hashes);
      }
    }
    throw new IllegalArgumentException(
        String.format(
            Locale.ROOT,
            "rate must be above %.1e for a fuse filter, whose fingerprints have at most %d bits;"
                + " got %.1e",
            Math.scalb(1.0, -MAX_WIDTH) + Limits.hashFloor((double) keys),
            MAX_WIDTH,
            rate));
  }

  /** Returns the share of all hashes that lie in the sliver. */
  double sliverShare() {
    return Math.scalb((double) ((sliverEnd - Long.MIN_VALUE) >>> 1), 1 - Long.SIZE);
  }

  /** Returns the share of the sliver's false positives that the second table rejects. */
  private static double caught(int width) {
    return 1 - Math.scalb(1.0, -width);
  }

  double rate(long keys) {
    double structure = Math.scalb(1 - sliverShare() * caught(width), -width);
    return keys == 0 ? 0 : structure + Limits.hashFloor((double) keys);
  }
}
