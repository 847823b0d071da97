package dev.bloomery.cli.keys;

import dev.bloomery.Keys;
import java.util.HexFormat;
import java.util.List;

/** The key types that need no library. They parse bytes in place, whatever the locale. */
final class PlainKeys {
  static final KeyType TEXT =
      KeyType.simple("text", Keys.BYTES.id(), (text, from, to, keys) -> keys.append(text, from, to));

  // Not the id of text: a filter must remember that the lines it is asked about need decoding.
  static final KeyType HEX = KeyType.simple("hex", "hex/1", trimmed(PlainKeys::parseHex));

  static final List<KeyType> ALL =
      List.of(
          TEXT,
          KeyType.simple("long", Keys.LONG.id(), trimmed(PlainKeys::parseLong)),
          HEX,
          KeyType.simple("uuid", Keys.UUID.id(), trimmed(PlainKeys::parseUuid)));

  private static final String NOT_LONG = "not a whole number from -2^63 to 2^63-1";
  private static final String NOT_HEX = "not an even number of hexadecimal digits";
  private static final String NOT_UUID = "not a UUID like 123e4567-e89b-12d3-a456-426614174000";

  private PlainKeys() {}

  private static KeyParser trimmed(KeyParser parser) {
    return (text, from, to, keys) -> {
      while (from < to && isSpace(text[from])) {
        from++;
      }
      while (from < to && isSpace(text[to - 1])) {
        to--;
      }
      parser.parse(text, from, to, keys);
    };
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t';
  }

  private static void parseLong(byte[] text, int from, int to, KeyList keys)
      throws InvalidKeyException {
    boolean negative = from < to && text[from] == '-';
    int first = negative || (from < to && text[from] == '+') ? from + 1 : from;
    // Counted downwards, because the most negative long has no positive twin.
    long limit = negative ? Long.MIN_VALUE : -Long.MAX_VALUE;
    long value = 0;
    for (int i = first; i < to; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9 || value < Long.MIN_VALUE / 10 || value * 10 < limit + digit) {
        throw new InvalidKeyException(NOT_LONG);
      }
      value = value * 10 - digit;
    }
    if (first == to) {
      throw new InvalidKeyException(NOT_LONG);
    }
    keys.appendLong(negative ? value : -value);
  }

  private static void parseHex(byte[] text, int from, int to, KeyList keys)
      throws InvalidKeyException {
    boolean prefixed = to - from > 2 && text[from] == '0' && (text[from + 1] | 0x20) == 'x';
    int first = prefixed ? from + 2 : from;
    if ((to - first) % 2 != 0) {
      throw new InvalidKeyException(NOT_HEX);
    }
    int position = keys.reserve((to - first) / 2);
    for (int i = first; i < to; i += 2) {
      keys.set(position++, hexByte(text, i, NOT_HEX));
    }
  }

  private static void parseUuid(byte[] text, int from, int to, KeyList keys)
      throws InvalidKeyException {
    boolean braced = to - from > 2 && text[from] == '{' && text[to - 1] == '}';
    int length = braced ? to - from - 2 : to - from;
    if (length != 36 && length != 32) {
      throw new InvalidKeyException(NOT_UUID);
    }
    int position = keys.reserve(16);
    int i = braced ? from + 1 : from;
    for (int n = 0; n < 16; n++, i += 2) {
      boolean afterHyphen = length == 36 && (n == 4 || n == 6 || n == 8 || n == 10);
      if (afterHyphen && text[i++] != '-') {
        throw new InvalidKeyException(NOT_UUID);
      }
      keys.set(position + n, hexByte(text, i, NOT_UUID));
    }
  }

  private static int hexByte(byte[] text, int at, String complaint) throws InvalidKeyException {
    if (!HexFormat.isHexDigit(text[at]) || !HexFormat.isHexDigit(text[at + 1])) {
      throw new InvalidKeyException(complaint);
    }
    return HexFormat.fromHexDigit(text[at]) << 4 | HexFormat.fromHexDigit(text[at + 1]);
  }
}
