package dev.bloomery.screening.internal.canonical;

import java.util.Arrays;

/**
 * Knows the common values that are already their own keys, from their bytes. Each test may say no
 * to a key, which then takes the rule's general path, but never says yes to anything else.
 */
public final class AsciiKeys {
  private static final String LOWER = "abcdefghijklmnopqrstuvwxyz0123456789";
  private static final String UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  private static final boolean[] LABEL = setOf(LOWER + "-_");
  private static final boolean[] LOCAL_PART = setOf(LOWER + ".!#$%&'*+-/=?^_`{|}~");
  private static final boolean[] PATH = setOf(LOWER + UPPER + "-._~:/?[]@!$&'()*+,;=");
  private static final byte[] HTTP = {'h', 't', 't', 'p', ':', '/', '/'};
  private static final byte[] HTTPS = {'h', 't', 't', 'p', 's', ':', '/', '/'};

  private AsciiKeys() {}

  public static boolean isWord(byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (text[i] < ' ' || (text[i] >= 'A' && text[i] <= 'Z')) {
        return false;
      }
    }
    return from < to && text[from] != ' ' && text[to - 1] != ' ';
  }

  public static boolean isDomain(byte[] text, int from, int to) {
    int label = from;
    for (int i = from; i < to; i++) {
      if (!LABEL[text[i] & 255]) {
        if (text[i] != '.' || i == label || i - label > Domains.MAX_LABEL_LENGTH) {
          return false;
        }
        label = i + 1;
      }
    }
    return to - from <= Domains.MAX_LENGTH
        && to - label <= Domains.MAX_LABEL_LENGTH
        && !isDigits(text, label, to);
  }

  public static boolean isEmail(byte[] text, int from, int to) {
    int at = from;
    while (at < to && LOCAL_PART[text[at] & 255]) {
      at++;
    }
    return at > from && at < to && text[at] == '@' && isDomain(text, at + 1, to);
  }

  /** Takes a web address with a path, and with no user, port, escape or segment like "..". */
  public static boolean isUrl(byte[] text, int from, int to) {
    byte[] scheme = to - from > HTTPS.length && text[from + 4] == 's' ? HTTPS : HTTP;
    int host = from + scheme.length;
    if (host > to || !Arrays.equals(text, from, host, scheme, 0, scheme.length)) {
      return false;
    }
    int path = host;
    while (path < to && text[path] != '/') {
      path++;
    }
    for (int i = path + 1; i < to; i++) {
      if (!PATH[text[i] & 255] || (text[i] == '.' && text[i - 1] == '/')) {
        return false;
      }
    }
    return path < to && isDomain(text, host, path);
  }

  /** Takes an IPv4 address with no padding. */
  public static boolean isAddress(byte[] text, int from, int to) {
    for (int i = from; i < to - 1; i++) {
      if (text[i] == '0' && text[i + 1] != '.' && (i == from || text[i - 1] == '.')) {
        return false;
      }
    }
    return AsciiAddresses.parseV4(text, from, to) >= 0;
  }

  /** Returns true for no characters too. */
  static boolean isDigits(byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (!Text.isDigit((char) text[i])) {
        return false;
      }
    }
    return true;
  }

  private static boolean[] setOf(String members) {
    boolean[] set = new boolean[256];
    members.chars().forEach(member -> set[member] = true);
    return set;
  }
}
