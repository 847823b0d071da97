package dev.bloomery.growing;

import dev.bloomery.internal.storage.BitFields;

/** A string of bits in an array of words, least significant bit first. */
final class Bits {
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long BYTE_TOPS = EACH_BYTE << 7;

  /** At {@code rank << 8 | value}, where the byte {@code value} has its one of that rank. */
  private static final byte[] SELECT_IN_BYTE = selectInByte();

  private Bits() {}

  /** Returns the 64 bits that start at a position. */
  static long window(long[] words, int at) {
    return BitFields.window(words[at >>> 6], words[(at + 63) >>> 6], at);
  }

  /** Returns a field of fewer than 64 bits. */
  static long get(long[] words, int at, int width) {
    return window(words, at) & below(width);
  }

  /** Writes a value over zeros. */
  static void put(long[] words, int at, long value) {
    words[at >>> 6] |= value << at;
    words[(at + 63) >>> 6] |= value >>> 1 >>> ~at;
  }

  /** Returns the bits of a word that lie below a position, which counts modulo 64. */
  static long below(int at) {
    return ~(-1L << at);
  }

  /** Returns the number of zeros from a position up to the next one. */
  static int zerosFrom(long[] words, int from) {
    int at = from;
    long window;
    while ((window = window(words, at)) == 0) {
      at += Long.SIZE;
    }
    return at - from + Long.numberOfTrailingZeros(window);
  }

  /** Returns the position of the one that has {@code rank} others before it, from a word on. */
  static int select(long[] words, int firstWord, int rank) {
    // It is nearly always in one of three words, and a branch could not predict which.
    int inFirst = Long.bitCount(words[firstWord]);
    int inSecond = Long.bitCount(words[firstWord + 1]);
    int pastFirst = (inFirst - 1 - rank) >> 31;
    int pastSecond = (inFirst + inSecond - 1 - rank) >> 31;
    int word = firstWord - pastFirst - pastSecond;
    int left = rank - (inFirst & pastFirst) - (inSecond & pastSecond);
    while (left >= Long.bitCount(words[word])) {
      left -= Long.bitCount(words[word++]);
    }
    return word * Long.SIZE + select(words[word], left);
  }

  /** Finds the byte by comparing all eight running counts at once, and then asks a table. */
  private static int select(long word, int rank) {
    long counts = word - (word >>> 1 & 0x5555555555555555L);
    counts = (counts & 0x3333333333333333L) + (counts >>> 2 & 0x3333333333333333L);
    long running = ((counts + (counts >>> 4)) & 0x0F0F0F0F0F0F0F0FL) * EACH_BYTE;
    int shift = Long.bitCount(((rank * EACH_BYTE | BYTE_TOPS) - running) & BYTE_TOPS) * Byte.SIZE;
    int left = rank - (int) (running << Byte.SIZE >>> shift);
    return shift + SELECT_IN_BYTE[(left & 7) << 8 | ((int) (word >>> shift) & 0xFF)];
  }

  /** Shifts the range {@code [from, to)} up by 1 to 63 bits, with zeros coming in. */
  static void shiftUp(long[] words, int from, int to, int by) {
    int first = from >>> 6;
    int last = (to - 1) >>> 6;
    long before = words[first] & below(from);
    long after = words[last] & ~upTo(to);
    words[first] ^= before;
    long carry = 0;
    for (int i = first; i <= last; i++) {
      long word = words[i];
      words[i] = word << by | carry;
      carry = word >>> -by;
    }
    words[last] = (words[last] & upTo(to)) | after;
    words[first] |= before;
  }

  /** Shifts the range {@code [from, to)} down by 1 to 63 bits, with zeros coming in. */
  static void shiftDown(long[] words, int from, int to, int by) {
    int first = from >>> 6;
    int last = (to - 1) >>> 6;
    long before = words[first] & below(from);
    long after = words[last] & ~upTo(to);
    words[last] ^= after;
    long carry = 0;
    for (int i = last; i >= first; i--) {
      long word = words[i];
      words[i] = word >>> by | carry;
      carry = word << -by;
    }
    words[first] = (words[first] & ~below(from)) | before;
    words[last] |= after;
  }

  /** Returns the bits that a range which ends at a position has in its last word. */
  private static long upTo(int end) {
    return -1L >>> -end;
  }

  private static byte[] selectInByte() {
    byte[] table = new byte[Byte.SIZE << 8];
    for (int value = 0; value < 256; value++) {
      for (int rest = value, rank = 0; rest != 0; rest &= rest - 1, rank++) {
        table[rank << 8 | value] = (byte) Integer.numberOfTrailingZeros(rest);
      }
    }
    return table;
  }
}
