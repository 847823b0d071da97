package dev.bloomery.cli.input;

import java.io.IOException;

/** Cuts a source into lines without copying them. */
final class LineSplitter {
  /** The longest line, with its end. */
  static final int MAX_LINE_BYTES = 64 << 20;

  private static final byte LF = '\n';
  private static final byte CR = '\r';

  /** How much text with CR and no LF shows that its lines end in CR, as on old Macs. */
  private static final int EVIDENCE_BYTES = 1 << 20;

  /** How much is searched for line ends at a time. */
  private static final int STRIDE = 8 << 10;

  private final int[] ends = new int[STRIDE + 1];
  private final Source source;
  private final ReadBuffer buffer;
  private final Batcher batcher;
  private long line = 1;

  /** Starts with whatever the buffer already holds of the source. */
  LineSplitter(Source source, ReadBuffer buffer, Batcher batcher) {
    this.source = source;
    this.buffer = buffer;
    this.batcher = batcher;
  }

  void split() throws IOException {
    byte lineEnd = findLineEnd();
    int searched = 0;
    do {
      takeLines(lineEnd, searched);
      searched = buffer.length();
      if (searched == MAX_LINE_BYTES) {
        throw new InputException(
            source.place(line), "longer than the limit of " + (MAX_LINE_BYTES >> 20) + " MiB");
      }
    } while (buffer.fill(source, MAX_LINE_BYTES));
    buffer.endLastLine(lineEnd);
    takeLines(lineEnd, searched);
  }

  private byte findLineEnd() throws IOException {
    int searched = 0;
    while (buffer.find(LF, searched) == buffer.length()) {
      searched = buffer.length();
      if (searched >= EVIDENCE_BYTES || !buffer.fill(source, EVIDENCE_BYTES)) {
        return buffer.find(CR, 0) < buffer.length() - 1 ? CR : LF;
      }
    }
    return LF;
  }

  /** Hands over the whole lines, and leaves the rest in the buffer. */
  private void takeLines(byte lineEnd, int searched) throws IOException {
    batcher.setText(buffer.bytes());
    int start = 0;
    for (int from = searched; from < buffer.length(); from += STRIDE) {
      int to = Math.min(from + STRIDE, buffer.length());
      start = takeLinesAt(start, buffer.findAll(lineEnd, from, to, ends));
    }
    batcher.flush();
    buffer.discard(start);
  }

  /**
   * Hands over the lines that stop at the first {@link #ends}, and returns the next one's start.
   */
  private int takeLinesAt(int start, int count) throws IOException {
    byte[] bytes = buffer.bytes();
    for (int i = 0; i < count; i++) {
      int end = ends[i];
      // Files that were joined by cat have byte-order marks in the middle.
      boolean marked =
          bytes[start] == (byte) 0xEF
              && bytes[start + 1] == (byte) 0xBB
              && bytes[start + 2] == (byte) 0xBF;
      int valueEnd = end > start && bytes[end - 1] == CR ? end - 1 : end;
      batcher.line(marked ? start + 3 : start, valueEnd, end + 1, line + i);
      start = end + 1;
    }
    line += count;
    return start;
  }
}
