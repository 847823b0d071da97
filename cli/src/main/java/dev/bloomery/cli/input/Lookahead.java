package dev.bloomery.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A stream whose first bytes can be examined without waiting for more of them than it takes. */
final class Lookahead extends PushbackInputStream {
  private static final int MAX_BYTES = 16;

  private final StringBuilder start = new StringBuilder();
  private boolean ended;

  Lookahead(InputStream in) {
    super(in, MAX_BYTES);
  }

  /** Returns whether the stream starts with a pattern, in which a character stands for a byte. */
  boolean startsWith(Pattern pattern) throws IOException {
    Matcher matcher = pattern.matcher(start);
    while (!matcher.reset().lookingAt()) {
      if (!matcher.hitEnd() || ended) {
        return false;
      }
      int next = in.read();
      ended = next < 0;
      if (!ended) {
        start.append((char) next);
      }
    }
    return true;
  }

  /** Returns whether the stream has ended in the middle of a pattern. */
  boolean endedInside(Pattern pattern) {
    Matcher matcher = pattern.matcher(start);
    return ended && !matcher.lookingAt() && matcher.hitEnd();
  }

  /** Returns the bytes that have been examined, a character for each. */
  String examined() {
    return start.toString();
  }

  /** Ends the examination, and returns the stream from a position among the bytes examined. */
  InputStream from(int position) throws IOException {
    for (int i = start.length() - 1; i >= position; i--) {
      unread(start.charAt(i));
    }
    return this;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int held = buf.length - pos;
    if (held > 0) {
      // Asking for more would wait on a slow pipe while holding bytes back.
      return super.read(bytes, offset, Math.min(length, held));
    }
    return in.read(bytes, offset, length);
  }
}
