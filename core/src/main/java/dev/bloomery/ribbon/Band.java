package dev.bloomery.ribbon;

import java.util.Arrays;

/**
 * Equations in echelon form: each slot holds at most one, whose first coefficient is that slot's.
 * Since no equation spans more than 64 slots, adding one takes some twenty XORs of a word.
 */
final class Band {
  /** For each slot, its coefficients or 0, and then its fingerprint. */
  private long[] rows = new long[0];

  private int slots;

  /** Empties the band, and makes room for about so many slots. */
  void reset(int expected) {
    if (rows.length < 2 * expected) {
      rows = new long[2 * expected];
    } else {
      Arrays.fill(rows, 0, 2 * slots, 0);
    }
    slots = 0;
  }

  /** Makes sure that there are so many slots. */
  void extendTo(int count) {
    slots = Math.max(slots, count);
    if (rows.length < 2 * slots) {
      rows = Arrays.copyOf(rows, 2 * slots + slots / 16);
    }
  }

  /** Adds an equation and returns the slot it took, or -1 if the others already decide it. */
  int add(int start, long coefficients, long fingerprint) {
    long[] rows = this.rows;
    int slot = start;
    for (long held; (held = rows[2 * slot]) != 0; ) {
      coefficients ^= held;
      fingerprint ^= rows[2 * slot + 1];
      if (coefficients == 0) {
        return -1;
      }
      int gap = Long.numberOfTrailingZeros(coefficients);
      coefficients >>>= gap;
      slot += gap;
    }
    rows[2 * slot] = coefficients;
    rows[2 * slot + 1] = fingerprint;
    return slot;
  }

  /** Takes an equation back. All that were added after it must go too. */
  void remove(int slot) {
    rows[2 * slot] = 0;
    rows[2 * slot + 1] = 0;
  }

  /** Returns what {@link #rewind} needs to take back the equations that start from a slot on. */
  long[] mark(int slot) {
    return Arrays.copyOfRange(rows, 2 * slot, 2 * (slot + Equation.BLOCK));
  }

  void rewind(int slot, long[] mark) {
    Arrays.fill(rows, 2 * slot, 2 * slots, 0);
    System.arraycopy(mark, 0, rows, 2 * slot, mark.length);
  }

  /**
   * Solves from the last slot to the first, into the blocks of a part. An empty slot gets zeros.
   */
  void solve(RibbonShape outline, int width, long[] words) {
    int first = outline.codeWords();
    int wide = outline.wideBlocks();
    // Every equation is met in the extra column too, and narrow blocks then leave it out.
    long[] columns = new long[(width + 4) & -4];
    for (int block = RibbonShape.blocksFor(outline.buckets()) - 1; block >= 0; block--) {
      for (int column = 0; column < columns.length; column += 4) {
        solveFour(block, columns, column);
      }
      int at = first + RibbonShape.blockAt(block, width, wide);
      System.arraycopy(columns, 0, words, at, block < wide ? width + 1 : width);
    }
  }

  /**
   * Turns four columns of the next block into those of this one. Each bit waits for the one before,
   * so one column alone would leave the processor idle.
   */
  private void solveFour(int block, long[] columns, int column) {
    long a = columns[column];
    long b = columns[column + 1];
    long c = columns[column + 2];
    long d = columns[column + 3];
    int first = 2 * block * Equation.BLOCK;
    for (int row = first + 2 * (Equation.BLOCK - 1); row >= first; row -= 2) {
      long later = rows[row] >>> 1;
      int wanted = (int) (rows[row + 1] >>> column);
      a = a << 1 | ((Long.bitCount(a & later) ^ wanted) & 1);
      b = b << 1 | ((Long.bitCount(b & later) ^ wanted >>> 1) & 1);
      c = c << 1 | ((Long.bitCount(c & later) ^ wanted >>> 2) & 1);
      d = d << 1 | ((Long.bitCount(d & later) ^ wanted >>> 3) & 1);
    }
    columns[column] = a;
    columns[column + 1] = b;
    columns[column + 2] = c;
    columns[column + 3] = d;
  }
}
