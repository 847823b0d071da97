package dev.bloomery.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.HexFormat.fromHexDigit;
import static java.util.HexFormat.isHexDigit;

import dev.bloomery.internal.spelling.PlainKey;
import dev.bloomery.screening.PlainLists;
import java.util.List;

/**
 * The key types that follow no rule of screening. They parse bytes in place, whatever the locale.
 */
final class PlainKeys {
  static final KeyType TEXT =
      KeyType.simple(
          PlainKey.TEXT.toString(),
          PlainKey.TEXT.id(),
          (text, from, to, keys) -> keys.append(text, from, to));

  static final KeyType HEX =
      trimmed(PlainKey.HEX, PlainKeys::decodeHex, "an even number of hexadecimal digits");

  static final List<KeyType> ALL =
      List.of(
          TEXT,
          trimmed(PlainKey.LONG, PlainKeys::decodeLong, "a whole number of 64 bits"),
          trimmed(PlainKey.INT, PlainKeys::decodeInt, "a whole number of 32 bits"),
          HEX,
          trimmed(PlainKey.UUID, PlainKeys::decodeUuid, "a UUID of 32 hexadecimal digits"));

  private static final int[] UUID_GROUP_BYTES = {4, 2, 2, 2, 6};

  /** Like a {@link KeyParser}, but returns false for text that is not a key. */
  private interface Decoder {
    boolean decode(byte[] text, int from, int to, KeyList keys);
  }

  private PlainKeys() {}

  private static KeyType trimmed(PlainKey type, Decoder decoder, String expected) {
    return KeyType.simple(
        type.toString(),
        type.id(),
        (text, from, to, keys) -> {
          while (from < to && isSpace(text[from])) {
            from++;
          }
          while (from < to && isSpace(text[to - 1])) {
            to--;
          }
          if (from == to || !decoder.decode(text, from, to, keys)) {
            String value = new String(text, from, to - from, UTF_8);
            throw new BadKeyException(Quote.of(value) + " is not " + expected);
          }
        });
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t';
  }

  /**
   * {@link Long#parseLong} would cost a string for each key, and a stack trace for each bad one.
   */
  private static boolean decodeLong(byte[] text, int from, int to, KeyList keys) {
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
    keys.appendLong(negative ? value : -value);
    return first < to;
  }

  /** Takes unsigned numbers too, since a Parquet column of them holds the same 32 bits. */
  private static boolean decodeInt(byte[] text, int from, int to, KeyList keys) {
    int index = keys.size();
    if (!decodeLong(text, from, to, keys)) {
      return false;
    }
    long value = keys.getLong(index);
    keys.truncate(index);
    keys.appendInt((int) value);
    return value >= Integer.MIN_VALUE && value < 1L << Integer.SIZE;
  }

  private static boolean decodeHex(byte[] text, int from, int to, KeyList keys) {
    boolean prefixed = to - from > 2 && text[from] == '0' && (text[from + 1] | 0x20) == 'x';
    int first = prefixed ? from + 2 : from;
    int digits = PlainLists.hashLength(text, first, to - first);
    int length = digits / 2;
    return digits % 2 == 0 && decodeDigits(text, first, length, keys, keys.reserve(length));
  }

  private static boolean decodeUuid(byte[] text, int from, int to, KeyList keys) {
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
      if ((hyphens && group > 0 && text[i++] != '-')
          || !decodeDigits(text, i, bytes, keys, position)) {
        return false;
      }
      i += 2 * bytes;
      position += bytes;
    }
    return true;
  }

  private static boolean decodeDigits(
      byte[] text, int from, int bytes, KeyList keys, int position) {
    for (int i = from; i < from + 2 * bytes; i += 2) {
      if (!isHexDigit(text[i]) || !isHexDigit(text[i + 1])) {
        return false;
      }
      keys.set(position++, fromHexDigit(text[i]) << 4 | fromHexDigit(text[i + 1]));
    }
    return true;
  }
}
