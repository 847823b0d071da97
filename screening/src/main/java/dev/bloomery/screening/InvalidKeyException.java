package dev.bloomery.screening;

/** A value, or a line of a list, is not what its rule accepts. The message says which and why. */
public final class InvalidKeyException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;
  private static final int MAX_SHOWN = 80;

  /** What is wrong, without the value. */
  private final String problem;

  /** Quotes the start of a value, followed by what is wrong with it. */
  public InvalidKeyException(String value, String problem) {
    super('"' + shown(value) + "\" " + problem);
    this.problem = problem;
  }

  InvalidKeyException(String place, InvalidKeyException cause) {
    super(place + cause.getMessage(), cause);
    this.problem = cause.problem;
  }

  /** Returns the same complaint about the whole entry, of which this quotes a piece. */
  InvalidKeyException about(String entry) {
    return new InvalidKeyException(entry, problem);
  }

  /** Keeps the message to one short line that is safe to print on a terminal. */
  private static String shown(String value) {
    StringBuilder shown = new StringBuilder();
    value
        .codePoints()
        .limit(MAX_SHOWN)
        .forEach(c -> shown.appendCodePoint(c == '\t' || !Character.isISOControl(c) ? c : '?'));
    return shown.length() < value.length() ? shown + "..." : shown.toString();
  }
}
