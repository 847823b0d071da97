package dev.bloomery.screening.internal.canonical;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/**
 * Percent-encoding in one spelling. Unreserved characters are never escaped; reserved ones stay as
 * they were written, since {@code %2F} is not a slash; everything else is always escaped.
 */
public final class PercentEncoding {
  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final String UNRESERVED_MARKS = "-._~";
  private static final boolean[] UNRESERVED = lettersDigitsAnd(UNRESERVED_MARKS);
  private static final boolean[] LITERAL = lettersDigitsAnd(UNRESERVED_MARKS + ":/?[]@!$&'()*+,;=");

  private PercentEncoding() {}

  public static String normalise(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!isIn(LITERAL, text.charAt(i))) {
        return rewrite(text);
      }
    }
    return text;
  }

  /** The whole rule, which {@link #normalise} skips for text that it would not change. */
  public static String rewrite(String text) {
    byte[] bytes = Text.checkDecoded(text).getBytes(UTF_8);
    StringBuilder result = new StringBuilder(bytes.length);
    for (int i = 0; i < bytes.length; i++) {
      int octet = bytes[i] & 255;
      boolean escaped = isEscape(bytes, i);
      if (escaped) {
        octet = HexFormat.fromHexDigit(bytes[i + 1]) << 4 | HexFormat.fromHexDigit(bytes[i + 2]);
        i += 2;
      }
      if (isIn(escaped ? UNRESERVED : LITERAL, octet)) {
        result.append((char) octet);
      } else {
        HEX.toHexDigits(result.append('%'), (byte) octet);
      }
    }
    return result.toString();
  }

  private static boolean isEscape(byte[] bytes, int at) {
    return bytes[at] == '%'
        && at + 2 < bytes.length
        && HexFormat.isHexDigit(bytes[at + 1])
        && HexFormat.isHexDigit(bytes[at + 2]);
  }

  private static boolean isIn(boolean[] set, int c) {
    return c < set.length && set[c];
  }

  private static boolean[] lettersDigitsAnd(String marks) {
    boolean[] set = new boolean[0x80];
    for (char c = 0; c < set.length; c++) {
      set[c] = Text.isLetter(c) || Text.isDigit(c) || marks.indexOf(c) >= 0;
    }
    return set;
  }
}
