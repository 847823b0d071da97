package dev.bloomery.cli.keys;

/** Says why some text is not a key. It has no stack trace, since input may hold millions. */
public final class BadKeyException extends Exception {
  private static final long serialVersionUID = 1;

  BadKeyException(String message) {
    super(message, null, false, false);
  }
}
