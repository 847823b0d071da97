package dev.bloomery;

import java.io.IOException;

/** Stored bytes are not the filter that was asked for: damaged, cut off, or of another kind. */
public final class FilterFormatException extends IOException {
  private static final long serialVersionUID = 1;

  /** Takes a message that names what is wrong. */
  public FilterFormatException(String message) {
    super(message);
  }

  /** Takes a message that names what is wrong, and the failure that showed it. */
  public FilterFormatException(String message, Throwable cause) {
    super(message, cause);
  }
}
