package dev.bloomery.fuse;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.storage.HeapWords;

/**
 * Finds cells such that every key's fingerprint is the XOR of its three.
 *
 * <p>A key that is alone in one of its cells can be satisfied last, through that cell. Peeling it
 * off may leave another key alone, and so on. If every key comes off, the cells are filled in the
 * reverse order. If not, the build starts again with another multiplier, and after a few failures
 * with more segments too, since some sizes fail under most multipliers.
 */
final class Peeling {
  private static final int ATTEMPTS = 64;
  private static final int ATTEMPTS_PER_SIZE = 4;

  // Bytes per hash: 8 for its point, and 9 for each of 1.125 cells.
  private static final int SCRATCH_BYTES = 19;

  private final Layout layout;
  private final int keys;

  // For each cell: how many points are in it, and their XOR, which is the point if there is one.
  private final byte[] counts;
  private final long[] xors;

  // First the points; once they are in the cells, the cells that they were peeled from, in order.
  private final long[] work;
  private int peeled;

  private Peeling(Points points, int spareSegments) {
    this.layout = Layout.of(points.count, points.multiplier, spareSegments);
    this.keys = points.count;
    this.work = points.values;
    this.counts = new byte[layout.cells()];
    this.xors = new long[layout.cells()];
  }

  /** Peels a range of hashes. Tables with different salts err independently. */
  static Peeling of(long[] hashes, int from, int to, long salt) {
    HeapWords.checkFits((long) hashes.length + (to - from));
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      long multiplier = Mix.avalanche(salt + (attempt + 1) * Mix.GOLDEN) | 1;
      Points points = new Points(hashes, from, to, multiplier);
      HeapWords.checkFits(hashes.length + (long) points.count * SCRATCH_BYTES / Long.BYTES);
      Peeling peeling = new Peeling(points, attempt / ATTEMPTS_PER_SIZE);
      if (peeling.enterAll() && peeling.peelAll()) {
        return peeling;
      }
    }
    throw new IllegalArgumentException(
        "these keys fit no fuse filter in " + ATTEMPTS + " attempts; hash them with another seed");
  }

  /** Returns the number of distinct hashes. */
  int keys() {
    return keys;
  }

  FuseTable toTable(int width) {
    FuseTable table = FuseTable.allocate(layout, keys, width);
    for (int i = keys - 1; i >= 0; i--) {
      int cell = (int) work[i];
      table.fill(cell, table.mismatch(xors[cell]));
    }
    return table;
  }

  /** Returns false if a count wraps, which takes hashes that are far from random. */
  private boolean enterAll() {
    for (int i = 0; i < keys; i++) {
      long point = work[i];
      int first = layout.first(point);
      if (!enter(first, point)
          || !enter(layout.second(point, first), point)
          || !enter(layout.third(point, first), point)) {
        return false;
      }
    }
    return true;
  }

  private boolean enter(int cell, long point) {
    xors[cell] ^= point;
    return ++counts[cell] != 0;
  }

  private boolean peelAll() {
    int followed = 0;
    for (int cell = 0; cell < counts.length; cell++) {
      peelIfAlone(cell);
      while (followed < peeled) {
        long point = xors[(int) work[followed++]];
        int first = layout.first(point);
        peelIfAlone(first);
        peelIfAlone(layout.second(point, first));
        peelIfAlone(layout.third(point, first));
      }
    }
    return peeled == keys;
  }

  private void peelIfAlone(int cell) {
    if (counts[cell] == 1) {
      long point = xors[cell];
      int first = layout.first(point);
      leave(first, point);
      leave(layout.second(point, first), point);
      leave(layout.third(point, first), point);
      // No other point will touch this cell, so it can remember its own.
      xors[cell] = point;
      work[peeled++] = cell;
    }
  }

  private void leave(int cell, long point) {
    xors[cell] ^= point;
    counts[cell]--;
  }
}
