package dev.bloomery.screening.internal.canonical;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Finds the host of the commonest values in place. Each method may give up on a value, which then
 * goes to its key rule and to {@link Mentions}.
 */
public final class AsciiHosts {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private static final long ONES = 0x0101010101010101L;
  private static final long TOPS = ONES << 7;

  /** Multiplying by this gathers the top bits of all eight bytes in the highest. */
  private static final long GATHER = 0x0002040810204081L;

  private AsciiHosts() {}

  /** Copies a text, a byte for each character, and returns whether all of them fitted. */
  @SuppressWarnings("deprecation") // No other method copies a compact string without allocating.
  public static boolean copy(String text, byte[] target, int at) {
    int length = text.length();
    text.getBytes(0, length, target, at);
    int high = 0;
    // For a compact string the JIT knows each of these to be 0, and drops the loop.
    for (int i = 0; i < length; i++) {
      high |= text.charAt(i) >>> Byte.SIZE;
    }
    return high == 0;
  }

  /**
   * Returns a bit for the first byte of each label of a lower-case domain of under 64 characters,
   * or 0 for any other text. It reads eight bytes at a time, and so up to seven past the end.
   */
  public static long labelStarts(byte[] text, int from, int length) {
    if (length == 0 || length > Domains.MAX_LABEL_LENGTH) {
      return 0;
    }
    long dots = 0;
    long valid = 0;
    // Shifting makes this no counted loop, which the JIT would unroll at more cost than gain.
    for (long rest = (1L << length) - 1; rest != 0; rest >>>= Long.BYTES) {
      int at = length - Long.bitCount(rest);
      long word = (long) LONGS.get(text, from + at);
      long low = word & ~TOPS;
      long allowed = within(low, 'a', 'z') | within(low, '0', '9') | within(low, '-', '.');
      dots |= topBits(within(low, '.', '.')) << at;
      valid |= topBits(allowed & ~word) << at;
    }
    long all = (1L << length) - 1;
    long starts = (dots & all) << 1 | 1;
    boolean emptyLabel = (dots & all & starts) != 0;
    // Of the characters of a name, only letters come after the digits.
    return (valid & all) == all && !emptyLabel && text[from + length - 1] > '9' ? starts : 0;
  }

  /** Returns up to eight bytes of a slice that is not empty. It reads eight in any case. */
  public static long firstBytes(byte[] text, int from, int length) {
    long word = (long) LONGS.get(text, from);
    return word & (-1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - length)));
  }

  private static long topBits(long bytes) {
    return ((bytes & TOPS) * GATHER) >>> 56;
  }

  /** Sets the top bit of each 7-bit byte that lies in a range. */
  private static long within(long bytes, char first, char last) {
    return (bytes + (0x80 - first) * ONES) & ~(bytes + (0x7F - last) * ONES);
  }

  /** Returns the index after a scheme of letters and its slashes, or {@code from} without one. */
  public static int hostStart(byte[] text, int from, int to) {
    int at = from;
    while (at < to && at - from < 16 && Text.isLetter((char) text[at])) {
      at++;
    }
    return at > from && at + 2 < to && text[at] == ':' && text[at + 1] == '/' && text[at + 2] == '/'
        ? at + 3
        : from;
  }

  /**
   * Returns the end of a host with a dot, if no more than a port and the rest of one URL follow it,
   * and otherwise -1.
   */
  public static int hostEnd(byte[] text, int from, int start, int to) {
    int end = start;
    boolean dotted = false;
    while (end < to && (text[end] == '.' || Domains.isLabelCharacter((char) text[end]))) {
      dotted |= text[end++] == '.';
    }
    int at = end;
    if (at < to && text[at] == ':') {
      do {
        at++;
      } while (at < to && at - end <= 5 && Text.isDigit((char) text[at]));
    }
    boolean path = at < to && start > from && text[at] == '/' && !mayHoldSeveral(text, at, to);
    return dotted && (at == to || path) ? end : -1;
  }

  /** Returns whether the text of a URL has a separator after which another value might start. */
  public static boolean mayHoldSeveral(byte[] text, int from, int to) {
    boolean separated = false;
    for (int i = from; i < to; i++) {
      byte c = text[i];
      separated |= c == ',' || c == ';' || c == '|';
      if (c <= ' ' || (separated && c == ':')) {
        return true;
      }
    }
    return false;
  }
}
