package dev.bloomery.cli.input;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * The part of a source that is being cut into rows. Unless a row is longer, it stays small enough
 * for the processor's cache, so rows are found, hashed and written without another trip to memory.
 */
final class ReadBuffer {
  private static final int READ_BYTES = 256 << 10;

  /** Room past the data for a missing line end, and for a search that reads whole words. */
  private static final int SLACK = 1 + Long.BYTES;

  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private byte[] bytes = new byte[READ_BYTES];
  private int length;

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  /** Drops the first bytes and moves the rest to the front. */
  void discard(int count) {
    if (count > 0) {
      length -= count;
      System.arraycopy(bytes, count, bytes, 0, length);
    }
  }

  /** Reads once, to a length of at most {@code limit}, and returns false at the source's end. */
  boolean fill(Source source, int limit) throws IOException {
    if (bytes.length - length < READ_BYTES / 2 && bytes.length < limit + SLACK) {
      bytes = Arrays.copyOf(bytes, Math.min(2 * bytes.length, limit + SLACK));
    }
    int room = Math.min(bytes.length - SLACK, limit) - length;
    int read = source.read(bytes, length, Math.min(room, READ_BYTES));
    length += Math.max(read, 0);
    return read >= 0;
  }

  /** Gives the last line an end if it has none, and returns whether it did. */
  boolean endLastLine(byte lineEnd) {
    if (length == 0 || bytes[length - 1] == lineEnd) {
      return false;
    }
    bytes[length++] = lineEnd;
    return true;
  }

  /** Returns the first position of a byte, or {@link #length()} if it is not there. */
  int find(byte wanted, int from) {
    int i = from;
    while (i < length && bytes[i] != wanted) {
      i++;
    }
    return i;
  }

  /**
   * Lists where a byte occurs in a range, and returns how often. {@code positions} needs one more
   * element than the range has bytes.
   */
  int findAll(byte wanted, int from, int to, int[] positions) {
    byte[] text = bytes;
    int count = 0;
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      // A branch on whether the word has a match would be mispredicted once in every line.
      long found = matches((long) LONGS.get(text, i), wanted);
      positions[count] = i + (Long.numberOfTrailingZeros(found) >>> 3);
      count += (int) ((found | -found) >>> 63);
      while ((found &= found - 1) != 0) {
        positions[count++] = i + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
    for (; i < to; i++) {
      if (text[i] == wanted) {
        positions[count++] = i;
      }
    }
    return count;
  }

  /** Returns the position after some lines that are known to be there, ending in LF, CRLF or CR. */
  int skipLines(int from, long count) {
    int i = from;
    for (long left = count; left > 0; ) {
      long word = (long) LONGS.get(bytes, i);
      long found = matches(word, (byte) '\n') | matches(word, (byte) '\r');
      i += Long.numberOfTrailingZeros(found) / Byte.SIZE;
      if (found != 0) {
        i += bytes[i] == '\r' && i + 1 < length && bytes[i + 1] == '\n' ? 2 : 1;
        left--;
      }
    }
    return i;
  }

  /** Returns a word with the top bit set in each byte that is {@code wanted}. */
  private static long matches(long word, byte wanted) {
    long difference = word ^ (ONES * wanted);
    long low = ONES * 0x7F;
    return ~(((difference & low) + low) | difference | low);
  }
}
