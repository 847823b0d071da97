package dev.bloomery.spark.internal.keys;

import static java.util.HexFormat.fromHexDigit;
import static java.util.HexFormat.isHexDigit;

import dev.bloomery.screening.PlainLists;

/**
 * Decodes hashes and UUIDs that are written in hexadecimal, in the spellings that the command
 * takes. Each method returns how many bytes it wrote, or -1 for text that is no such key.
 */
final class Digits {
  private static final int[] UUID_GROUPS = {8, 4, 4, 4, 12};

  private Digits() {}

  /** Takes an optional {@code 0x} before the digits, and a {@code :count} after them. */
  static int hex(byte[] text, int from, int to, byte[] key) {
    boolean prefixed = to - from > 2 && text[from] == '0' && (text[from + 1] | 0x20) == 'x';
    int first = prefixed ? from + 2 : from;
    int digits = PlainLists.hashLength(text, first, to - first);
    return digits > 0 && digits % 2 == 0 && decode(text, first, digits, key, 0) ? digits / 2 : -1;
  }

  /** Takes 32 digits, with or without their hyphens and braces. */
  static int uuid(byte[] text, int from, int to, byte[] key) {
    int brace = to - from > 2 && text[from] == '{' && text[to - 1] == '}' ? 1 : 0;
    int length = to - from - 2 * brace;
    if (length != 32 && length != 36) {
      return -1;
    }
    int at = from + brace;
    int written = 0;
    for (int digits : UUID_GROUPS) {
      if ((length == 36 && written > 0 && text[at++] != '-')
          || !decode(text, at, digits, key, written)) {
        return -1;
      }
      at += digits;
      written += digits / 2;
    }
    return written;
  }

  private static boolean decode(byte[] text, int from, int digits, byte[] key, int at) {
    for (int i = from; i < from + digits; i += 2) {
      if (!isHexDigit(text[i]) || !isHexDigit(text[i + 1])) {
        return false;
      }
      key[at++] = (byte) (fromHexDigit(text[i]) << 4 | fromHexDigit(text[i + 1]));
    }
    return true;
  }
}
