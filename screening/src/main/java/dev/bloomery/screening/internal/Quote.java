package dev.bloomery.screening.internal;

/** Shows a value in a message. */
public final class Quote {
  private static final int MAX_LENGTH = 80;

  private Quote() {}

  /** Returns the value in quotes, on one short line that is safe to print on a terminal. */
  public static String of(String value) {
    StringBuilder shown = new StringBuilder("\"");
    for (int i = 0; i < Math.min(value.length(), MAX_LENGTH); i++) {
      shown.append(Character.isISOControl(value.charAt(i)) ? '?' : value.charAt(i));
    }
    return shown.append(value.length() > MAX_LENGTH ? "...\"" : "\"").toString();
  }
}
