package dev.bloomery.fuse;

import java.util.Arrays;

/**
 * The distinct points of some hashes, in order. Equal points could never be peeled apart, and in
 * order they fill the cells from one end to the other, which keeps a large build in the cache.
 */
final class Points {
  private static final int MAX_PILE_BITS = 16;

  final long multiplier;
  final long[] values;
  final int count;

  Points(long[] hashes, int from, int to, long multiplier) {
    this.multiplier = multiplier;
    this.values = new long[to - from];
    // Dealing the points into piles by their top bits leaves only short sorts.
    int sizeBits = Integer.SIZE - Integer.numberOfLeadingZeros(to - from);
    int shift = Long.SIZE - Math.max(1, Math.min(MAX_PILE_BITS, sizeBits - 4));
    int[] next = new int[(1 << (Long.SIZE - shift)) + 1];
    for (int i = from; i < to; i++) {
      next[1 + (int) (Layout.point(hashes[i], multiplier) >>> shift)]++;
    }
    for (int pile = 1; pile < next.length; pile++) {
      next[pile] += next[pile - 1];
    }
    for (int i = from; i < to; i++) {
      long point = Layout.point(hashes[i], multiplier);
      values[next[(int) (point >>> shift)]++] = point;
    }
    int start = 0;
    for (int end : next) {
      Arrays.sort(values, start, end);
      start = end;
    }
    this.count = dropRepeats(values);
  }

  private static int dropRepeats(long[] sorted) {
    int kept = 0;
    for (long value : sorted) {
      if (kept == 0 || value != sorted[kept - 1]) {
        sorted[kept++] = value;
      }
    }
    return kept;
  }
}
