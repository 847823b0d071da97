package dev.bloomery.screening.internal.canonical;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The spellings, such as hxxp and [.], by which threat reports keep an address from being clicked.
 */
public final class Defanged {
  private static final Pattern MARK =
      Pattern.compile(
          "(?i) ?(?:\\[(?:\\.|dot|@|at|:|://|/)]|\\((?:\\.|dot|@|at)\\)|\\{(?:\\.|dot|@|at)}) ?"
              + "|\\b(?:h(?:xx|\\*\\*|\\[tt])p|fxp)(?=s?\\[?:)");

  private Defanged() {}

  /** Returns whether a mark stands before any path, in which the same characters may be meant. */
  public static boolean isDefanged(String text) {
    int scheme = text.indexOf("://");
    if (scheme < 0 && text.indexOf('[') < 0 && text.indexOf('(') < 0 && text.indexOf('{') < 0) {
      return false;
    }
    int path = text.indexOf('/', scheme < 0 ? 0 : scheme + "://".length());
    return MARK.matcher(text)
        .region(0, path < 0 ? text.length() : Math.min(path + 2, text.length()))
        .find();
  }

  /** Returns the address that a text stands for, which is the text unless it is defanged. */
  public static String restore(String text) {
    return isDefanged(text)
        ? MARK.matcher(text).replaceAll(mark -> Matcher.quoteReplacement(meaning(mark.group())))
        : text;
  }

  private static String meaning(String mark) {
    String lower = mark.strip().toLowerCase(Locale.ROOT);
    if (lower.endsWith("p")) {
      return lower.startsWith("f") ? "ftp" : "http";
    }
    String inner = lower.substring(1, lower.length() - 1);
    return inner.equals("dot") ? "." : inner.equals("at") ? "@" : inner;
  }
}
