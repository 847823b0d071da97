package dev.bloomery.screening.internal;

import static java.util.HexFormat.fromHexDigit;
import static java.util.HexFormat.isHexDigit;

import dev.bloomery.screening.PlainLists;

/**
 * Decodes numbers, hashes and UUIDs from a slice that is not empty. Each method appends a key, and
 * returns false if the text is none. The JDK's parsers would cost a string for each key, and a
 * stack trace for each bad one.
 */
final class Digits {
  private static final int[] UUID_GROUP_BYTES = {4, 2, 2, 2, 6};

  private Digits() {}

  /** Takes ASCII digits after an optional sign. */
  static boolean decimal(byte[] text, int from, int to, boolean asInt, KeyList keys) {
    boolean negative = text[from] == '-';
    int first = negative || text[from] == '+' ? from + 1 : from;
    // Counted downwards, because the most negative long has no positive twin.
    long limit = negative ? Long.MIN_VALUE : -Long.MAX_VALUE;
    long value = 0;
    for (int i = first; i < to; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9 || value < Long.MIN_VALUE / 10 || value * 10 < limit + digit) {
        return false;
      }
      value = value * 10 - digit;
    }
    value = negative ? value : -value;
    if (asInt) {
      keys.appendInt((int) value);
    } else {
      keys.appendLong(value);
    }
    return first < to && (!asInt || fitsInt(value));
  }

  /** Returns whether a number has 32 bits, signed or unsigned. */
  static boolean fitsInt(long value) {
    return value >= Integer.MIN_VALUE && value < 1L << Integer.SIZE;
  }

  /** Takes an optional {@code 0x} before the digits, and a {@code :count} after those of a hash. */
  static boolean hex(byte[] text, int from, int to, KeyList keys) {
    boolean prefixed = to - from > 2 && text[from] == '0' && (text[from + 1] | 0x20) == 'x';
    int first = prefixed ? from + 2 : from;
    int digits = PlainLists.hashLength(text, first, to - first);
    int length = digits / 2;
    return digits % 2 == 0 && decode(text, first, length, keys, keys.reserve(length));
  }

  /** Takes 32 digits, with or without their hyphens and braces. */
  static boolean uuid(byte[] text, int from, int to, KeyList keys) {
    boolean braced = text[from] == '{' && text[to - 1] == '}';
    int length = braced ? to - from - 2 : to - from;
    boolean hyphens = length == 36;
    if (!hyphens && length != 32) {
      return false;
    }
    int position = keys.reserve(16);
    int i = braced ? from + 1 : from;
    for (int group = 0; group < UUID_GROUP_BYTES.length; group++) {
      int bytes = UUID_GROUP_BYTES[group];
      if ((hyphens && group > 0 && text[i++] != '-') || !decode(text, i, bytes, keys, position)) {
        return false;
      }
      i += 2 * bytes;
      position += bytes;
    }
    return true;
  }

  private static boolean decode(byte[] text, int from, int bytes, KeyList keys, int position) {
    for (int i = from; i < from + 2 * bytes; i += 2) {
      if (!isHexDigit(text[i]) || !isHexDigit(text[i + 1])) {
        return false;
      }
      keys.set(position++, fromHexDigit(text[i]) << 4 | fromHexDigit(text[i + 1]));
    }
    return true;
  }
}
