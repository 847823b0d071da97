package dev.bloomery.screening.internal.canonical;

import com.ibm.icu.text.Normalizer2;
import dev.bloomery.screening.InvalidKeyException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Trimming and case folding that give the same result on every JDK. The JDK's own tables follow the
 * Unicode version of its release, so it is trusted with ASCII only, and ICU does the rest.
 */
public final class Text {
  /** The most characters that are normalised. */
  public static final int MAX_LENGTH = 4096;

  private Text() {}

  /** Unicode's White_Space, and the byte-order mark that joined files carry into their lines. */
  public static boolean isSpace(char c) {
    if (c < 0x80) {
      return c == ' ' || (c >= '\t' && c <= '\r');
    }
    return switch (c) {
      case 0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF -> true;
      default -> c >= 0x2000 && c <= 0x200A;
    };
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }

  static boolean isControl(char c) {
    return c < ' ' || c == 0x7F;
  }

  static boolean isAscii(String text) {
    int all = 0;
    for (int i = 0; i < text.length(); i++) {
      all |= text.charAt(i);
    }
    return all < 0x80;
  }

  /** Returns whether there is at least one character from an index on, and all are digits. */
  public static boolean isNumber(String text, int from) {
    for (int i = from; i < text.length(); i++) {
      if (!isDigit(text.charAt(i))) {
        return false;
      }
    }
    return from < text.length();
  }

  public static String trim(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (from < to && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  /** Splits at runs of white space. */
  public static List<String> fields(String text) {
    List<String> fields = new ArrayList<>();
    int from = 0;
    for (int i = 0; i <= text.length(); i++) {
      if (i == text.length() || isSpace(text.charAt(i))) {
        if (from < i) {
          fields.add(text.substring(from, i));
        }
        from = i + 1;
      }
    }
    return fields;
  }

  /** Returns what precedes a character's first occurrence, or all of the text if there is none. */
  public static String before(String text, char end) {
    int at = text.indexOf(end);
    return at < 0 ? text : text.substring(0, at);
  }

  /** Applies NFKC_Casefold, which for ASCII is lower-casing. */
  public static String fold(String text) {
    if (isAscii(text)) {
      return text.toLowerCase(Locale.ROOT);
    }
    return Normalizer2.getNFKCCasefoldInstance().normalize(checkDecoded(checkLength(text)));
  }

  /** Normalising sorts each run of combining marks by insertion, which takes quadratic time. */
  private static String checkLength(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new InvalidKeyException(
          text,
          "is too long for a key rule: it has "
              + text.length()
              + " characters, and text beyond ASCII may have "
              + MAX_LENGTH
              + "; shorten it, or use plain text keys");
    }
    return text;
  }

  /** Refuses text that was read in the wrong encoding, since its key would match nothing. */
  public static String checkDecoded(String text) {
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      if (c == 0xFFFD || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
        throw new InvalidKeyException(text, "has a broken character; check the text's encoding");
      }
      i += Character.charCount(c);
    }
    return text;
  }
}
