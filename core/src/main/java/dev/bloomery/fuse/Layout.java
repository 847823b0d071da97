package dev.bloomery.fuse;

import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Mix;

/**
 * Where a hash's three cells lie: one in each of three consecutive segments. The hash is first
 * scrambled into a <em>point</em>, so that another multiplier gives other cells.
 */
final class Layout {
  static final int ARITY = 3;
  static final int SHAPE_LENGTH = 3;

  private static final int MAX_SEGMENT_SHIFT = 18;
  private static final int CACHED_SEGMENT_SHIFT = 14;
  private static final int MAX_CELLS = Limits.MAX_ARRAY;

  private final long multiplier;
  private final int segmentLength;
  private final int offsetMask;
  private final long firstCells;

  Layout(long multiplier, long segmentLength, long segments) {
    Limits.checkRange("segment length", segmentLength, 1, 1 << MAX_SEGMENT_SHIFT);
    Limits.checkRange("segment count", segments, ARITY, MAX_CELLS / segmentLength);
    if (Long.bitCount(segmentLength) != 1 || multiplier % 2 == 0) {
      throw new IllegalArgumentException(
          "segment length must be a power of two and the multiplier odd, got "
              + segmentLength
              + " and "
              + multiplier);
    }
    this.multiplier = multiplier;
    this.segmentLength = (int) segmentLength;
    this.offsetMask = this.segmentLength - 1;
    this.firstCells = (segments - (ARITY - 1)) * segmentLength;
  }

  /** Sizes a layout for distinct keys, with some segments to spare. */
  static Layout of(long keys, long multiplier, int spareSegments) {
    double log = StrictMath.log((double) Math.max(2, keys));
    // The reference implementation adds 2.25 here. Just after its segments double there are too
    // few of them: builds fail, and rounding up to a whole one costs 0.1 bits per key.
    int shift = Math.min(MAX_SEGMENT_SHIFT, (int) (log / StrictMath.log(3.33) + 2));
    // Large sets take shorter segments, which keep peeling in the cache. Two keys then share all
    // their cells, and cost a second attempt, in 0.44 * keys / length^2 of the builds: at most 5%.
    int shortest = (int) Math.ceil(StrictMath.log(9.0 * keys) / StrictMath.log(4));
    shift = Math.min(shift, Math.max(CACHED_SEGMENT_SHIFT, shortest));
    double cellsPerKey = Math.max(1.125, 0.875 + 0.25 * StrictMath.log(1e6) / log);
    long segments = (long) Math.ceil(keys * cellsPerKey / (1 << shift));
    return new Layout(multiplier, 1L << shift, Math.max(ARITY, segments) + spareSegments);
  }

  /** A bijection that is cheap, because the hash is mixed already. */
  static long point(long hash, long multiplier) {
    long product = hash * multiplier;
    return product ^ (product >>> 32);
  }

  /** Undoes {@link #point}, given the {@link #inverse} of its multiplier. */
  static long hash(long point, long inverse) {
    return (point ^ (point >>> 32)) * inverse;
  }

  /** Returns the inverse of an odd number modulo 2^64. Each Newton step doubles the right bits. */
  static long inverse(long odd) {
    long inverse = odd;
    for (int bits = 3; bits < Long.SIZE; bits *= 2) {
      inverse *= 2 - odd * inverse;
    }
    return inverse;
  }

  long point(long hash) {
    return point(hash, multiplier);
  }

  /** Returns a word whose highest bits are the point's fingerprint. */
  static long fingerprintBits(long point) {
    return point * Mix.GOLDEN;
  }

  int first(long point) {
    return (int) Mix.reduce(point, firstCells);
  }

  int second(long point, int first) {
    return (first + segmentLength) ^ ((int) (point >>> MAX_SEGMENT_SHIFT) & offsetMask);
  }

  int third(long point, int first) {
    return (first + 2 * segmentLength) ^ ((int) point & offsetMask);
  }

  /** Returns the first, second or third cell, for a number from 0 to 2, without a branch. */
  int cell(long point, int number) {
    int offset =
        (int) (point >>> (MAX_SEGMENT_SHIFT * (2 - number))) & offsetMask & (-number >> 31);
    return (first(point) + number * segmentLength) ^ offset;
  }

  int segmentOf(int cell) {
    return cell >>> Integer.numberOfTrailingZeros(segmentLength);
  }

  int segmentLength() {
    return segmentLength;
  }

  int cells() {
    return (int) firstCells + (ARITY - 1) * segmentLength;
  }

  long[] shape() {
    return new long[] {multiplier, segmentLength, cells() / segmentLength};
  }
}
