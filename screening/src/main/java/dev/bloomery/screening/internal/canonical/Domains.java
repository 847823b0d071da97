package dev.bloomery.screening.internal.canonical;

import com.ibm.icu.text.IDNA;
import com.ibm.icu.util.ICUInputTooLongException;
import dev.bloomery.screening.InvalidKeyException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Domain names, in the form that goes to the DNS: lower-case ASCII with no trailing dot.
 *
 * <p>Labels with other characters go through UTS #46. ASCII labels are only lower-cased, and may
 * have underscores and hyphens anywhere, because names that resolve and get listed do.
 */
public final class Domains {
  static final int MAX_LENGTH = 253;
  public static final int MAX_LABEL_LENGTH = 63;

  private Domains() {}

  public static String canonical(String value) {
    String name = host(Text.trim(value));
    if (Text.isNumber(name, name.lastIndexOf('.') + 1)) {
      throw invalid(value, "it ends in a number, as an IP address does");
    }
    return name;
  }

  /** Like {@link #canonical}, with null for what is no domain. */
  public static @Nullable String tryCanonical(String value) {
    try {
      return canonical(value);
    } catch (InvalidKeyException other) {
      return null;
    }
  }

  /** Like {@link #canonical}, but lets numeric names through, as the host of a URL may be one. */
  static String host(String value) {
    String name = Text.isAscii(value) ? value.toLowerCase(Locale.ROOT) : Unicode.toAscii(value);
    int end = name.endsWith(".") ? name.length() - 1 : name.length();
    if (end > MAX_LENGTH) {
      throw tooLong(value);
    }
    int labelStart = 0;
    for (int i = 0; i <= end; i++) {
      char c = i < end ? name.charAt(i) : '.';
      if (c == '.') {
        if (i == labelStart || i - labelStart > MAX_LABEL_LENGTH) {
          throw invalid(value, "each label needs 1 to " + MAX_LABEL_LENGTH + " characters");
        }
        labelStart = i + 1;
      } else if (!isLabelCharacter(c)) {
        throw invalid(value, "only letters, digits, dots, hyphens and underscores may be in one");
      }
    }
    return name.substring(0, end);
  }

  public static boolean isLabelCharacter(char c) {
    return Text.isLetter(c) || Text.isDigit(c) || c == '-' || c == '_';
  }

  private static InvalidKeyException tooLong(String value) {
    return invalid(value, "it has more than " + MAX_LENGTH + " characters");
  }

  private static InvalidKeyException invalid(String value, String reason) {
    return new InvalidKeyException(value, "is not a domain name: " + reason);
  }

  /** A class of its own, so that ICU's tables are loaded only for names that need them. */
  private static final class Unicode {
    private static final IDNA UTS46 = IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII);
    private static final String DOTS = "[.。．｡]";
    private static final Set<IDNA.Error> TOLERATED =
        EnumSet.of(IDNA.Error.LEADING_HYPHEN, IDNA.Error.TRAILING_HYPHEN, IDNA.Error.HYPHEN_3_4);

    static String toAscii(String name) {
      if (name.length() > Text.MAX_LENGTH) {
        throw tooLong(name);
      }
      StringJoiner ascii = new StringJoiner(".");
      for (String label : Text.checkDecoded(name).split(DOTS, -1)) {
        ascii.add(Text.isAscii(label) ? label.toLowerCase(Locale.ROOT) : encode(label, name));
      }
      return ascii.toString();
    }

    private static StringBuilder encode(String label, String name) {
      IDNA.Info info = new IDNA.Info();
      StringBuilder encoded = new StringBuilder();
      try {
        UTS46.labelToASCII(label, encoded, info);
      } catch (ICUInputTooLongException overlong) {
        throw tooLong(name);
      }
      if (!TOLERATED.containsAll(info.getErrors())) {
        throw invalid(name, "it breaks the rules for international names " + info.getErrors());
      }
      return encoded;
    }
  }
}
