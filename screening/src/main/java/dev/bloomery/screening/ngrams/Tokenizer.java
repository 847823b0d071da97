package dev.bloomery.screening.ngrams;

import java.util.Arrays;

/**
 * Turns UTF-8 into a 64-bit hash for each token, and appends those to one array.
 *
 * <p>A token ends every four or five bytes, where no processor can predict it. So the loop has no
 * branch on that: every character updates a hash and stores it, and arithmetic decides whether the
 * hash starts afresh and which slot it goes to.
 */
final class Tokenizer {
  private static final long MULTIPLIER = 0xD1342543DE82EF95L;
  private static final int KIND_MASK = (1 << Characters.KIND_BITS) - 1;

  /** How many bytes are scanned between two checks of the array's room. */
  private static final int STRIDE = 4096;

  /** A byte that is not UTF-8 counts as the surrogate this far above it, as in PEP 383. */
  private static final int STRAY_BYTES = 0xDC00;

  private static final int FIRST_ROOM = 2 * STRIDE;

  private final Characters characters;
  private final long salt;
  private final boolean stopsAtLines;

  /** The {@link #code} of each ASCII character. */
  private final long[] asciiCodes = new long[128];

  /**
   * The hashes, from index 0 to {@link #count}. The caller may replace them and lower the count.
   */
  long[] hashes = new long[FIRST_ROOM];

  int count;

  /** 1 if the last character could be joined by the next, and else 0. */
  private int inRun;

  private long hash;

  Tokenizer(NgramRule rule, long salt) {
    this.characters = rule.folds() ? Characters.FOLDED : Characters.EXACT;
    this.salt = salt;
    this.stopsAtLines = !rule.crossesLines();
    Arrays.setAll(asciiCodes, this::code);
  }

  /** Appends the tokens of the first paragraph of a text, and returns where the next one starts. */
  int takeParagraph(byte[] text, int from, int to) {
    inRun = 0;
    int at = from;
    while (at < to) {
      if (hashes.length - count < STRIDE + 2) {
        hashes = Arrays.copyOf(hashes, hashes.length + hashes.length / 2 + STRIDE);
      }
      int stop = at + Math.min(to - at, STRIDE);
      at = takeAscii(text, at, stop);
      if (at < stop) {
        if (text[at] != '\n') {
          at = takeOthers(text, at, stop, to);
        } else if (stopsAtLines) {
          return at + 1;
        } else {
          inRun = 0;
          at++;
        }
      }
    }
    return to;
  }

  /** Forgets all tokens, and lets go of the room that an unusually long text needed. */
  void clear(int mostRoom) {
    count = 0;
    if (hashes.length > mostRoom) {
      hashes = new long[FIRST_ROOM];
    }
  }

  /** Goes on to a line end or a byte beyond ASCII, and returns its position. */
  private int takeAscii(byte[] text, int from, int to) {
    long[] codes = asciiCodes;
    long[] out = hashes;
    long sum = hash;
    int joinable = inRun;
    int next = count;
    int at = from;
    for (; at < to; at++) {
      int b = text[at];
      if (b < 0 || b == '\n') {
        break;
      }
      long code = codes[b];
      int joins = joinable & (int) code;
      joinable = (int) code & 1;
      sum = sum * (MULTIPLIER & -joins) + code;
      // A character that joins writes over its token's slot, and a space writes to the free one.
      next -= joins;
      out[next] = sum;
      next += (int) code >>> 1 & 1;
    }
    hash = sum;
    inRun = joinable;
    count = next;
    return at;
  }

  /** Like {@link #takeAscii}, for the characters beyond ASCII that start before {@code stop}. */
  private int takeOthers(byte[] text, int from, int stop, int to) {
    int at = from;
    while (at < stop && text[at] < 0) {
      int point = decode(text, at, to);
      at += point < 0 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
      long code = code(point < 0 ? STRAY_BYTES + (text[at - 1] & 0xFF) : point);
      int joins = inRun & (int) code;
      inRun = (int) code & 1;
      hash = hash * (MULTIPLIER & -joins) + code;
      count -= joins;
      hashes[count] = hash;
      count += (int) code >>> 1 & 1;
    }
    return at;
  }

  /** Returns the code point whose sequence of several bytes starts here, or -1 if none does. */
  private static int decode(byte[] text, int at, int to) {
    int lead = text[at] & 0xFF;
    int length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || length > to - at) {
      return -1;
    }
    int point = lead & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      if ((text[at + i] & 0xC0) != 0x80) {
        return -1;
      }
      point = point << 6 | (text[at + i] & 0x3F);
    }
    int least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
    return point < least || point > Character.MAX_CODE_POINT ? -1 : point;
  }

  /** Returns random bits for what a character counts as, with its kind in the lowest two. */
  private long code(int point) {
    int description = characters.describe(point);
    return (scramble(description + salt) & ~KIND_MASK) | (description & KIND_MASK);
  }

  /** A bijection that leaves no linear relation between its inputs in its outputs. */
  static long scramble(long value) {
    long x = value * MULTIPLIER;
    x = (x ^ x >>> 32) * MULTIPLIER;
    return x ^ x >>> 32;
  }
}
