package dev.bloomery.internal.parts;

import dev.bloomery.internal.math.Mix;
import java.io.IOException;
import java.util.Arrays;

/**
 * Room for the hashes of one part, as sorted <em>points</em> without repeats. A point is a hash
 * that has been {@linkplain #scramble scrambled}, since the hashes of a part all start alike.
 */
public final class DistinctHashes {
  /** The excess over a part is how many repeats are taken between two sorts, at the least. */
  private static final int ROOM = Part.MAX_KEYS + Part.MAX_KEYS / 4;

  /** A longer stretch of points that start alike is no work for insertion. */
  private static final int CROWD = 32;

  private long[] points = new long[64];
  private long[] spare = new long[0];
  private int count;
  private boolean tooMany;

  /** Returns the point that follows a hash or another point. No two give the same. */
  public static long scramble(long point) {
    return Mix.avalanche(point + Mix.GOLDEN);
  }

  /**
   * Replaces the points by those of a range, and returns whether they are few enough for a part.
   */
  public boolean gather(HashRange range, HashSource source) throws IOException {
    count = 0;
    tooMany = false;
    source.scan(range, (hashes, from, to) -> take(range, hashes, from, to));
    if (!tooMany) {
      dropRepeats();
    }
    return !tooMany;
  }

  /** Returns the live array that starts with the points, in unsigned order. */
  public long[] points() {
    return points;
  }

  /** Returns the number of points. */
  public int count() {
    return count;
  }

  /** Returns a live array with room for all the points, to be used until they next change. */
  public long[] spare() {
    return spare;
  }

  /** Replaces the points by those that follow the first so many of an array. */
  public void advance(long[] kept, int length) {
    for (int i = 0; i < length; i++) {
      points[i] = scramble(kept[i]);
    }
    count = length;
    sort();
  }

  private void take(HashRange range, long[] hashes, int from, int to) {
    for (int at = from; at < to && !tooMany; ) {
      long[] into = points;
      int taken = count;
      for (int end = at + Math.min(to - at, into.length - taken); at < end; at++) {
        into[taken] = scramble(hashes[at]);
        taken += range.contains(hashes[at]) ? 1 : 0;
      }
      count = taken;
      if (count == ROOM) {
        dropRepeats();
      } else if (count == into.length) {
        points = Arrays.copyOf(into, count < ROOM / 4 ? 2 * count : ROOM);
      }
    }
  }

  private void dropRepeats() {
    sort();
    int kept = Math.min(1, count);
    for (int i = 1; i < count; i++) {
      if (points[i] != points[kept - 1]) {
        points[kept++] = points[i];
      }
    }
    count = kept;
    tooMany = kept > Part.MAX_KEYS;
  }

  /** Two rounds of dealing leave about one point to a heap, and insertion does the rest. */
  private void sort() {
    if (spare.length < points.length) {
      spare = new long[points.length];
    }
    int bits = Math.max(1, (Integer.SIZE - Integer.numberOfLeadingZeros(count) + 1) / 2);
    int[] coarse = new int[1 << bits];
    int[] fine = new int[1 << bits];
    deal(points, 0, count, Long.SIZE - bits, spare, coarse);
    int from = 0;
    for (int to : coarse) {
      if (deal(spare, from, to, Long.SIZE - 2 * bits, points, fine) > CROWD) {
        // These points have one sign, so their signed order is their unsigned one.
        Arrays.sort(points, from, to);
      } else {
        insertEach(points, from, to);
      }
      from = to;
    }
  }

  /**
   * Partitions points into buckets by some of their bits, and returns the size of the largest
   * bucket.
   */
  private static int deal(long[] source, int from, int to, int shift, long[] target, int[] ends) {
    int mask = ends.length - 1;
    Arrays.fill(ends, 0);
    for (int i = from; i < to; i++) {
      ends[(int) (source[i] >>> shift) & mask]++;
    }
    int largest = 0;
    for (int heap = 0, start = from; heap < ends.length; heap++) {
      int size = ends[heap];
      ends[heap] = start;
      start += size;
      largest = Math.max(largest, size);
    }
    for (int i = from; i < to; i++) {
      target[ends[(int) (source[i] >>> shift) & mask]++] = source[i];
    }
    return largest;
  }

  private static void insertEach(long[] points, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long point = points[i];
      int at = i;
      for (; at > from && points[at - 1] > point; at--) {
        points[at] = points[at - 1];
      }
      points[at] = point;
    }
  }
}
