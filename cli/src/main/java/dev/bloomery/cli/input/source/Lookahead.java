package dev.bloomery.cli.input.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A stream whose next bytes can be examined without waiting for more of them than it takes. */
public final class Lookahead extends InputStream {
  /** Room past the held bytes for a missing line end, and for a search that reads whole words. */
  public static final int SLACK = 1 + Long.BYTES;

  /** The longest line that any reader holds, with its end. */
  public static final int LONGEST_LINE = 64 << 20;

  private static final int SIGNATURE_BYTES = 512;
  private static final int PIPE_BYTES = 64 << 10;

  private final InputStream in;
  private byte[] bytes = new byte[SLACK];
  private int start;
  private int end;
  private boolean ended;

  Lookahead(InputStream in) {
    this.in = in;
  }

  /** Returns the array that holds the bytes, which is good until more are asked for. */
  public byte[] bytes() {
    return bytes;
  }

  /** Returns where the held bytes start in {@link #bytes()}. */
  public int start() {
    return start;
  }

  /** Returns where the held bytes end in {@link #bytes()}. */
  public int end() {
    return end;
  }

  /** Returns the number of bytes that have been read ahead. */
  public int held() {
    return end - start;
  }

  /** Drops the first held bytes. That is allowed even while {@link #more} is under way. */
  public void drop(int count) {
    start += count;
  }

  /** Reads ahead once, by at most {@code most} bytes, and returns false at the stream's end. */
  public boolean more(int most) throws IOException {
    if (ended) {
      return false;
    }
    if (start > held() || end + most + SLACK > bytes.length) {
      int needed = held() + most + SLACK;
      byte[] room = needed <= bytes.length ? bytes : new byte[needed + spare()];
      System.arraycopy(bytes, start, room, 0, held());
      bytes = room;
      end -= start;
      start = 0;
    }
    int read = in.read(bytes, end, most);
    ended = read < 0;
    end += Math.max(read, 0);
    return !ended;
  }

  /**
   * Outgrown arrays stay in memory for a while, so a long line gets all that it can need at once.
   */
  private int spare() {
    return held() < LONGEST_LINE / 16 ? held() : Math.max(0, LONGEST_LINE - held());
  }

  /** Reads ahead until so many bytes are held, or the stream ends. */
  public void hold(int count) throws IOException {
    while (held() < count && !ended) {
      more(count - held());
    }
  }

  /** Drops the NULs at the start. A log has them if it was emptied under a running writer. */
  void dropNuls() throws IOException {
    do {
      while (start < end && bytes[start] == 0) {
        start++;
      }
    } while (held() == 0 && more(PIPE_BYTES));
  }

  /** Gives the last line of an ended stream an end if it has none, and returns whether it did. */
  public boolean endLastLine(byte lineEnd) {
    if (held() == 0 || bytes[end - 1] == lineEnd) {
      return false;
    }
    bytes[end++] = lineEnd;
    return true;
  }

  /** Returns whether the stream starts with a pattern, in which a character stands for a byte. */
  boolean startsWith(Pattern pattern) throws IOException {
    while (true) {
      Matcher matcher = pattern.matcher(head());
      if (matcher.lookingAt()) {
        return true;
      } else if (!matcher.hitEnd() || !more(PIPE_BYTES)) {
        return false;
      }
    }
  }

  /** Returns whether the stream has ended in the middle of a pattern. */
  boolean endedInside(Pattern pattern) {
    Matcher matcher = pattern.matcher(head());
    return ended && !matcher.lookingAt() && matcher.hitEnd();
  }

  /** Returns the first held bytes, a character for each. */
  String head() {
    return new String(bytes, start, Math.min(held(), SIGNATURE_BYTES), ISO_8859_1);
  }

  @Override
  public int read() throws IOException {
    return held() > 0 ? bytes[start++] & 0xFF : ended ? -1 : in.read();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (held() == 0) {
      return ended ? -1 : in.read(into, offset, length);
    }
    // Asking for more would wait on a slow pipe while holding bytes back.
    int count = Math.min(length, held());
    System.arraycopy(bytes, start, into, offset, count);
    start += count;
    return count;
  }

  @Override
  public int available() throws IOException {
    return (int) Math.min(Integer.MAX_VALUE, (long) held() + in.available());
  }
}
