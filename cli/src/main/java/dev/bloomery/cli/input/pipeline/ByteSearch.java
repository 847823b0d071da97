package dev.bloomery.cli.input.pipeline;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Searches that test eight bytes at a time. A text must have room for a word past its end. The
 * Vector API would do more at once, but its first half second is slower than a whole short run.
 */
public final class ByteSearch {
  private static final long ONES = 0x0101010101010101L;
  private static final long TOPS = ONES << 7;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private ByteSearch() {}

  /** Returns a word of eight such ASCII bytes, to search for. */
  public static long spread(int b) {
    return ONES * b;
  }

  /** Returns the first position of either byte or of a control character, as a line end is. */
  public static int findOrControl(byte[] text, int from, long one, long other) {
    for (int i = from; ; i += Long.BYTES) {
      long word = (long) LONGS.get(text, i);
      long found = (below(word ^ one, 1) | below(word ^ other, 1) | below(word, ' ')) & TOPS;
      if (found != 0) {
        return i + first(found);
      }
    }
  }

  /** Returns the first position of either byte, or {@code to} if neither is there. */
  public static int find(byte[] text, int from, int to, long one, long other) {
    for (int i = from; i < to; i += Long.BYTES) {
      long word = (long) LONGS.get(text, i);
      long found = (below(word ^ one, 1) | below(word ^ other, 1)) & TOPS;
      if (found != 0) {
        return Math.min(i + first(found), to);
      }
    }
    return to;
  }

  /** Returns the first position of a byte, or {@code to} if it is not there. */
  public static int find(byte[] text, int from, int to, int wanted) {
    return find(text, from, to, spread(wanted), spread(wanted));
  }

  /**
   * Lists where a byte occurs in a range, and returns how often. {@code positions} needs one more
   * element than the range has bytes.
   */
  public static int findAll(byte[] text, int from, int to, byte wanted, int[] positions) {
    long pattern = spread(wanted);
    int count = 0;
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long difference = (long) LONGS.get(text, i) ^ pattern;
      long found = ~(((difference & ~TOPS) + ~TOPS) | difference | ~TOPS);
      // A branch on whether the word has a match would be mispredicted once in every line.
      positions[count] = i + first(found);
      count += (int) ((found | -found) >>> 63);
      while ((found &= found - 1) != 0) {
        positions[count++] = i + first(found);
      }
    }
    for (; i < to; i++) {
      if (text[i] == wanted) {
        positions[count++] = i;
      }
    }
    return count;
  }

  /**
   * Passes the run of NULs that a crash or a rotation leaves at the start of a log's line. A single
   * NUL is no such run.
   */
  public static int afterNuls(byte[] text, int start) {
    int i = start;
    while (text[i] == 0) {
      i++;
    }
    return i > start + 1 ? i : start;
  }

  /** Returns whether a range has only spaces and tabs. */
  public static boolean isBlank(byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (text[i] != ' ' && text[i] != '\t') {
        return false;
      }
    }
    return true;
  }

  /** Sets the top bit of the first byte under a bound. A borrow may set those of later ones. */
  private static long below(long word, int bound) {
    return (word - ONES * bound) & ~word;
  }

  private static int first(long found) {
    return Long.numberOfTrailingZeros(found) >>> 3;
  }
}
