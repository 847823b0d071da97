package dev.bloomery.cli.input.lines;

import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.RecordScanner;

/** Cuts a chunk into lines, for the syntaxes that have a record on each. */
public final class LineScanner implements RecordScanner {
  /** Finds the values in a line, and adds its row. */
  public interface Taker {
    /** Takes a line whose content stops at {@code valueEnd}, where a control character stands. */
    void take(byte[] text, int from, int valueEnd, int to, BatchBuilder rows)
        throws BadRecordException;
  }

  /** How much is searched for line ends at a time. */
  private static final int STRIDE = 8 << 10;

  private final int[] ends = new int[STRIDE + 1];
  private final byte lineEnd;
  private final Taker taker;

  public LineScanner(byte lineEnd, Taker taker) {
    this.lineEnd = lineEnd;
    this.taker = taker;
  }

  @Override
  public int scan(byte[] text, int from, int to, BatchBuilder rows) throws BadRecordException {
    int start = from;
    for (int at = from; at < to && !rows.isFull(); at += STRIDE) {
      start =
          take(
              text,
              start,
              ByteSearch.findAll(text, at, Math.min(at + STRIDE, to), lineEnd, ends),
              rows);
    }
    return start;
  }

  /** Takes the lines that stop at the first {@link #ends}, and returns the next one's start. */
  private int take(byte[] text, int start, int count, BatchBuilder rows) throws BadRecordException {
    boolean lines = lineEnd != 0;
    for (int i = 0; i < count && !rows.isFull(); i++) {
      int end = ends[i];
      int from = text[start] <= 0 && lines ? afterPadding(text, start) : start;
      int valueEnd = end > start && text[end - 1] == '\r' && lines ? end - 1 : end;
      if (from < valueEnd || from == start || text[start] != 0) {
        taker.take(text, from, valueEnd, end + 1, rows);
      }
      rows.pass(1);
      start = end + 1;
    }
    return start;
  }

  /** Passes NULs, and a byte-order mark, which files joined by cat have in the middle. */
  private static int afterPadding(byte[] text, int start) {
    int i = ByteSearch.afterNuls(text, start);
    boolean marked =
        text[i] == (byte) 0xEF && text[i + 1] == (byte) 0xBB && text[i + 2] == (byte) 0xBF;
    return marked ? i + 3 : i;
  }
}
