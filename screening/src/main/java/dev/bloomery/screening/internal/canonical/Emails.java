package dev.bloomery.screening.internal.canonical;

import dev.bloomery.screening.InvalidKeyException;

/**
 * E-mail addresses. The local part is case-folded, as mail servers treat it in practice. Its dots
 * and its "+tag" stay, because what they mean is up to each provider.
 */
public final class Emails {
  private static final String MAILTO = "mailto:";
  private static final String SPECIALS = "()<>[]:;@\\,\"";

  private Emails() {}

  public static String canonical(String value) {
    String address = unwrap(Text.trim(value));
    int at = address.lastIndexOf('@');
    if (at < 0) {
      throw invalid(value, "it has no @");
    }
    if (at == address.length() - 1 || Text.isSpace(address.charAt(at + 1))) {
      throw invalid(value, "a domain must follow the @");
    }
    String local = localPart(Text.fold(address.substring(0, at)), value);
    return local + '@' + Domains.canonical(address.substring(at + 1));
  }

  /** Takes the address out of {@code Name <address>} or {@code mailto:address}. */
  private static String unwrap(String text) {
    int open = text.endsWith(">") ? text.lastIndexOf('<') : -1;
    if (open > 0 && hasUnquotedAt(text, open)) {
      throw invalid(text, "it holds more than one");
    }
    String address = open < 0 ? text : Text.trim(text.substring(open + 1, text.length() - 1));
    boolean link =
        address.indexOf(':') == MAILTO.length() - 1 && Text.fold(address).startsWith(MAILTO);
    return link ? Text.before(address.substring(MAILTO.length()), '?') : address;
  }

  private static boolean hasUnquotedAt(String text, int end) {
    boolean quoted = false;
    for (int i = 0; i < end; i++) {
      quoted ^= text.charAt(i) == '"';
      if (!quoted && text.charAt(i) == '@') {
        return true;
      }
    }
    return false;
  }

  /** Keeps quotes only where they are needed. */
  private static String localPart(String local, String value) {
    if (isPlain(local)) {
      return local;
    }
    int last = local.length() - 1;
    if (last < 2 || local.charAt(0) != '"' || local.charAt(last) != '"') {
      throw invalid(value, "the part before the @ is empty, or has a space or one of " + SPECIALS);
    }
    StringBuilder content = new StringBuilder();
    for (int i = 1; i < last; i++) {
      boolean escaped = local.charAt(i) == '\\';
      char c = local.charAt(escaped ? ++i : i);
      if (i == last || Text.isControl(c) || (c == '"' && !escaped)) {
        throw invalid(value, "the quoted part before the @ is malformed");
      }
      content.append(c);
    }
    String plain = content.toString();
    return isPlain(plain) ? plain : '"' + plain.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static boolean isPlain(String local) {
    for (int i = 0; i < local.length(); i++) {
      char c = local.charAt(i);
      if (!Text.isLetter(c) && (Text.isSpace(c) || Text.isControl(c) || SPECIALS.indexOf(c) >= 0)) {
        return false;
      }
    }
    return !local.isEmpty();
  }

  private static InvalidKeyException invalid(String value, String reason) {
    return new InvalidKeyException(value, "is not an e-mail address: " + reason);
  }
}
