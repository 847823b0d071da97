package dev.bloomery.fuse;

import dev.bloomery.internal.math.Mix;

/**
 * Finds cells such that every key's fingerprint is the XOR of its three, after Graf and Lemire,
 * "Binary Fuse Filters: Fast and Smaller Than Xor Filters" (ACM JEA 27, 2022).
 *
 * <p>A key that is alone in one of its cells can be satisfied last, through that cell. Peeling it
 * off may leave another key alone, and so on. If every key comes off, the cells are filled in the
 * reverse order. If not, the build starts again with another multiplier, and after a few failures
 * with more segments too, since some sizes fail under most multipliers.
 *
 * <p>Peeling moves along the cells as a wave a few dozen segments wide. So buckets of points enter
 * just ahead of it and are dropped behind it, and only the cells in between are kept, in a ring.
 * That keeps the memory to 9 bytes for each key.
 */
final class Peeling {
  private static final int ATTEMPTS = 64;
  private static final int ATTEMPTS_PER_SIZE = 4;

  private final PointBuckets points;
  private final Layout layout;
  private final int keys;

  /** The points that have come off, in order. */
  private final ChunkedLongs peeled;

  /**
   * For each of those, the segment, from 0 to 2 among its own, of the cell that it was alone in.
   */
  private final byte[] through;

  /** For each bucket that has entered, how many of its points have not come off. */
  private final int[] left;

  // For each cell in the ring: how many points are in it, and their XOR.
  private byte[] counts = new byte[1];
  private long[] xors = new long[1];

  private int oldestBucket;
  private int nextBucket;

  /** The cells before this one are empty for good. */
  private int ringStart;

  /** The cells before this one have all their points. */
  private int ready;

  /** Whether there are twins, or a count has wrapped, which takes hashes far from random. */
  private boolean hopeless;

  private Peeling(PointBuckets points, int spareSegments) {
    this.points = points;
    this.peeled = points.newList();
    this.keys = points.count();
    this.layout = Layout.of(keys, points.multiplier, spareSegments);
    this.through = new byte[keys];
    this.left = new int[points.buckets()];
  }

  /** Returns where to put the hashes for a table. Tables with different salts err independently. */
  static PointBuckets firstAttempt(long salt, long expected) {
    return new PointBuckets(multiplier(salt, 0), expected);
  }

  private static long multiplier(long salt, int attempt) {
    return Mix.avalanche(salt + (attempt + 1) * Mix.GOLDEN) | 1;
  }

  /** Builds a table from the distinct points of its {@link #firstAttempt}, which it uses up. */
  static FuseTable build(PointBuckets points, long salt, int width) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Peeling peeling = new Peeling(points, attempt / ATTEMPTS_PER_SIZE);
      if (peeling.peelAll()) {
        return peeling.toTable(width);
      }
      points = points.dealAgain(multiplier(salt, attempt + 1), peeling.peeled);
    }
    throw new IllegalArgumentException(
        "these keys fit no fuse filter in " + ATTEMPTS + " attempts; hash them with another seed");
  }

  private FuseTable toTable(int width) {
    FuseTable table = FuseTable.allocate(layout, keys, width);
    for (int i = keys - 1; i >= 0; i--) {
      long point = peeled.get(i);
      table.fill(layout.cell(point, through[i]), table.mismatch(point));
    }
    return table;
  }

  private boolean peelAll() {
    int followed = 0;
    for (int cell = 0, cells = layout.cells(); cell < cells && !hopeless; cell++) {
      peelIfAlone(cell);
      while (followed < peeled.size()) {
        long point = peeled.get(followed++);
        int first = layout.first(point);
        peelIfAlone(first);
        peelIfAlone(layout.second(point, first));
        peelIfAlone(layout.third(point, first));
      }
    }
    return peeled.size() == keys && !hopeless;
  }

  private void peelIfAlone(int cell) {
    while (cell >= ready) {
      enterBucket();
    }
    int slot = cell & (counts.length - 1);
    if (counts[slot] == 1 && cell >= ringStart && !hopeless) {
      long point = xors[slot];
      int first = layout.first(point);
      change(first, point, -1);
      change(layout.second(point, first), point, -1);
      change(layout.third(point, first), point, -1);
      through[peeled.size()] = (byte) (layout.segmentOf(cell) - layout.segmentOf(first));
      peeled.add(point);
      left[points.bucketOf(point)]--;
    }
  }

  private void enterBucket() {
    while (oldestBucket < nextBucket && left[oldestBucket] == 0) {
      points.drop(oldestBucket++);
      ringStart = layout.first(points.startOf(oldestBucket));
    }
    ChunkedLongs bucket = points.bucket(nextBucket);
    left[nextBucket++] = bucket.size();
    ready =
        nextBucket == points.buckets() ? layout.cells() : layout.first(points.startOf(nextBucket));
    reach((int) Math.min(layout.cells(), ready + (long) Layout.ARITY * layout.segmentLength()));
    for (int i = 0; i < bucket.size(); i++) {
      long point = bucket.get(i);
      int first = layout.first(point);
      hopeless |=
          change(first, point, 1) == 0
              || change(layout.second(point, first), point, 1) == 0
              || change(layout.third(point, first), point, 1) == 0;
    }
  }

  /** Widens the ring until it holds the cells before this one. */
  private void reach(int end) {
    if (end - ringStart > counts.length) {
      // Twins never come off, and the ring would stretch from them to the last cell.
      points.bucket(oldestBucket).forEach(point -> hopeless |= hasTwin(point));
      int length = Math.multiplyExact(Integer.highestOneBit(end - ringStart - 1), 2);
      byte[] moreCounts = new byte[length];
      long[] moreXors = new long[length];
      for (int cell = ringStart; cell < ringStart + counts.length; cell++) {
        moreCounts[cell & (length - 1)] = counts[cell & (counts.length - 1)];
        moreXors[cell & (length - 1)] = xors[cell & (counts.length - 1)];
      }
      counts = moreCounts;
      xors = moreXors;
    }
  }

  /** Returns whether a point of the oldest bucket shares all three cells with another there. */
  private boolean hasTwin(long point) {
    int first = layout.first(point);
    int slot = first & (counts.length - 1);
    long other = xors[slot] ^ point;
    return counts[slot] == 2
        && layout.first(other) == first
        && layout.second(other, first) == layout.second(point, first)
        && layout.third(other, first) == layout.third(point, first)
        && points.bucket(oldestBucket).contains(other);
  }

  /** Puts a point into a cell or takes it out, and returns the cell's count. */
  private int change(int cell, long point, int step) {
    int slot = cell & (counts.length - 1);
    xors[slot] ^= point;
    return counts[slot] += (byte) step;
  }
}
