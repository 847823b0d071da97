package dev.bloomery.screening.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.HexFormat.fromHexDigit;
import static java.util.HexFormat.isHexDigit;

import dev.bloomery.screening.PlainLists;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decodes numbers, hashes and UUIDs from a slice that is not empty. Each method appends a key, and
 * returns false if the text is none. The JDK's parsers would cost a string for each key, and a
 * stack trace for each bad one.
 */
final class Digits {
  private static final int MIN_HASH_DIGITS = 32;
  private static final int[] UUID_GROUP_BYTES = {4, 2, 2, 2, 6};

  private static final Pattern SCIENTIFIC =
      Pattern.compile("[+-]?\\d(?:\\.\\d{1,30})?[eE]\\+?\\d{1,2}");

  /** From here on a spreadsheet writes 1.23457E+11, which has lost digits and is no one's key. */
  private static final BigDecimal SHOWN_IN_FULL = BigDecimal.TEN.pow(11);

  /** What BSD's tools and OpenSSL write: {@code SHA256 (file) = hash}. */
  private static final Pattern TAGGED_HASH =
      Pattern.compile("\\\\?[A-Za-z][\\w/-]*+ ?\\(.*\\) ?= (\\p{XDigit}{32,}+)");

  private Digits() {}

  /** Takes ASCII digits after an optional sign, or a whole number that is written as a float. */
  static boolean decimal(byte[] text, int from, int to, boolean asInt, KeyList keys) {
    boolean negative = text[from] == '-';
    int first = negative || text[from] == '+' ? from + 1 : from;
    // Counted downwards, because the most negative long has no positive twin.
    long limit = negative ? Long.MIN_VALUE : -Long.MAX_VALUE;
    long value = 0;
    for (int i = first; i < to; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9) {
        return i > first && wholeFloat(text, from, i, to, asInt, keys);
      } else if (value < Long.MIN_VALUE / 10 || value * 10 < limit + digit) {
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

  /** Takes {@code 1002.0} or {@code 1e+05}, whose first digits end at {@code point}. */
  private static boolean wholeFloat(
      byte[] text, int from, int point, int to, boolean asInt, KeyList keys) {
    int end = point + 1;
    while (end < to && text[end] == '0') {
      end++;
    }
    if (text[point] == '.' && end == to) {
      return end > point + 1 && decimal(text, from, point, asInt, keys);
    }
    String written = new String(text, from, to - from, US_ASCII);
    if (!SCIENTIFIC.matcher(written).matches()) {
      return false;
    }
    BigDecimal number = new BigDecimal(written);
    boolean rounded = number.scale() < 0 && number.abs().compareTo(SHOWN_IN_FULL) >= 0;
    byte[] digits = number.stripTrailingZeros().toPlainString().getBytes(US_ASCII);
    return !rounded && decimal(digits, 0, digits.length, asInt, keys);
  }

  /** Returns whether a number has 32 bits, signed or unsigned. */
  static boolean fitsInt(long value) {
    return value >= Integer.MIN_VALUE && value < 1L << Integer.SIZE;
  }

  /**
   * Takes an optional {@code 0x} before the digits. A hash may have a {@code :count}, a comment or
   * a file's name with it, as sha256sum and its kin write one.
   */
  static boolean hex(byte[] text, int from, int to, KeyList keys) {
    boolean prefixed = to - from > 2 && text[from] == '0' && (text[from + 1] | 0x20) == 'x';
    // A backslash tells that the file's name has escapes.
    int first = prefixed ? from + 2 : text[from] == '\\' ? from + 1 : from;
    int end = first;
    while (end < to && isHexDigit(text[end])) {
      end++;
    }
    if (end < to ? !endsHash(text, first, end, to) : text[from] == '\\') {
      Matcher tagged = TAGGED_HASH.matcher(new String(text, from, to - from, ISO_8859_1));
      return tagged.matches() && hex(text, from + tagged.start(1), to, keys);
    }
    int length = (end - first) / 2;
    return (end - first) % 2 == 0 && decode(text, first, length, keys, keys.reserve(length));
  }

  /** Returns whether what follows some digits only describes them. */
  private static boolean endsHash(byte[] text, int first, int end, int to) {
    int next = end;
    while (next < to && (text[next] == ' ' || text[next] == '\t')) {
      next++;
    }
    if (text[end] == ':') {
      return PlainLists.hashLength(text, first, to - first) == end - first;
    } else if (end - first < MIN_HASH_DIGITS) {
      return end > first && next > end && next < to && text[next] == '#';
    } else if (next == end && text[end] != ';' && text[end] != '#') {
      return false;
    }
    // Two spaces come before a file's name. After any other gap, a second hash would be lost.
    int start = Math.max(next, end + 1);
    int other = start;
    while (other < to && isHexDigit(text[other])) {
      other++;
    }
    return next - end == 2 || other - start < MIN_HASH_DIGITS || (other < to && text[other] == '.');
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
