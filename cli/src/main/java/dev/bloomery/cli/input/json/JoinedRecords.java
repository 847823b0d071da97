package dev.bloomery.cli.input.json;

import dev.bloomery.cli.input.source.Lookahead;
import dev.bloomery.cli.input.source.Sources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Puts line ends between objects or arrays that follow each other on one line. Stream delivery
 * services write them so, and so does {@code cat} of files that lack their last line end.
 *
 * <p>It follows only strings and brackets, and leaves all else for the parser to check. Its state
 * carries over from one piece of a text to the next.
 */
final class JoinedRecords {
  /** Follows a line end that was put in, so that it is not counted. UTF-8 has no such byte. */
  static final byte SAME_LINE = (byte) 0xFF;

  private static final int PIECE_BYTES = 64 << 10;

  private final byte lineEnd;
  private byte[] out = new byte[256];
  private int length;
  private int depth;
  private boolean inString;
  private boolean escaped;
  private boolean afterRecord;

  /** The spaces after a record, which are dropped if another follows. */
  private int spaces;

  private boolean parted;

  private JoinedRecords(byte lineEnd) {
    this.lineEnd = lineEnd;
  }

  /** Returns whether a text's first line has a second record, and waits no longer than it must. */
  static boolean areOnFirstLine(Lookahead text, byte lineEnd) throws IOException {
    JoinedRecords records = new JoinedRecords(lineEnd);
    boolean begun = false;
    for (int i = 0; i < JsonSyntax.MAX_BYTES && !records.parted; i++) {
      while (i == text.held()) {
        if (!text.more(Sources.SAMPLE_BYTES)) {
          return false;
        }
      }
      byte next = text.bytes()[text.start() + i];
      boolean space = JsonLineParser.isSpace(next);
      if (begun ? next == lineEnd || next == '\n' || next == '\r' : !space && !opens(next)) {
        return false;
      }
      begun |= !space;
      records.length = 0;
      records.take(next);
    }
    return records.parted;
  }

  /** Returns whole lines, with their records parted. */
  static byte[] part(byte[] text, int from, int to, byte lineEnd) {
    JoinedRecords records = new JoinedRecords(lineEnd);
    records.take(text, from, to);
    return Arrays.copyOf(records.out, records.length);
  }

  /** Returns a stream with its records parted, however long its lines are. */
  static InputStream part(InputStream in, byte lineEnd) {
    JoinedRecords records = new JoinedRecords(lineEnd);
    byte[] piece = new byte[PIECE_BYTES];
    return new InputStream() {
      private InputStream ready = nullInputStream();

      @Override
      public int read() throws IOException {
        return refill() ? ready.read() : -1;
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return refill() ? ready.read(bytes, offset, length) : -1;
      }

      private boolean refill() throws IOException {
        while (ready.available() == 0) {
          int count = in.read(piece);
          if (count < 0) {
            return false;
          }
          records.length = 0;
          records.take(piece, 0, count);
          ready = new ByteArrayInputStream(records.out, 0, records.length);
        }
        return true;
      }
    };
  }

  static boolean opens(byte b) {
    return b == '{' || b == '[';
  }

  private void take(byte[] text, int from, int to) {
    for (int i = from; i < to; i++) {
      take(text[i]);
    }
  }

  private void take(byte next) {
    if (afterRecord && next == ' ') {
      spaces++;
      return;
    } else if (afterRecord) {
      leaveGap(next);
    }
    put(next);
    if (next == lineEnd) {
      depth = 0;
      inString = false;
      escaped = false;
    } else if (inString) {
      inString = escaped || next != '"';
      escaped = !escaped && next == '\\';
    } else if (next == '"') {
      inString = true;
    } else if (opens(next)) {
      depth++;
    } else if (next == '}' || next == ']') {
      afterRecord = --depth == 0;
    }
  }

  private void leaveGap(byte next) {
    if (opens(next)) {
      put(lineEnd);
      put(SAME_LINE);
      parted = true;
      spaces = 0;
    }
    for (; spaces > 0; spaces--) {
      put((byte) ' ');
    }
    afterRecord = next != lineEnd && JsonLineParser.isSpace(next);
  }

  private void put(byte b) {
    if (length == out.length) {
      out = Arrays.copyOf(out, 2 * length);
    }
    out[length++] = b;
  }
}
