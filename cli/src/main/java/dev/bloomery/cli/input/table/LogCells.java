package dev.bloomery.cli.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.pipeline.ByteSearch;

/**
 * Finds the cells in a log's line. Zeek quotes nothing. W3C's format has quoted strings, but
 * servers differ: some part cells by tabs and leave spaces bare, and some log a client's stray
 * quote as it came. So a line is split in each of these ways until it has the named columns.
 */
final class LogCells {
  private static final long TABS = ByteSearch.spread('\t');

  private final boolean zeek;
  private final char separator;
  private final int[] starts;
  private final int[] ends;
  private final boolean[] quoted;
  private int width;

  LogCells(LogFields fields) {
    this.zeek = fields.zeek();
    this.separator = fields.separator();
    this.starts = new int[fields.names().size()];
    this.ends = new int[starts.length];
    this.quoted = new boolean[starts.length];
  }

  /** Splits a line, which ends at a control character. */
  void split(byte[] text, int from, int to) {
    if (zeek) {
      splitBy(separator, false, text, from, to);
      return;
    }
    boolean tabs = separator == ' ' && ByteSearch.find(text, from, to, TABS, TABS) < to;
    if (!(tabs && splitBy('\t', true, text, from, to))
        && !splitBy(separator, true, text, from, to)
        && !splitBy(separator, false, text, from, to)) {
      splitBy(tabs ? '\t' : separator, true, text, from, to);
    }
  }

  /** Returns whether that gives a cell for each name. */
  private boolean splitBy(char mark, boolean quotes, byte[] text, int from, int to) {
    boolean blanks = mark == ' ' && !zeek;
    long one = ByteSearch.spread(mark);
    long other = blanks ? TABS : one;
    width = 0;
    for (int i = from; i <= to; i++) {
      if (blanks && (i == to || isBlank(text[i]))) {
        continue;
      }
      int close = quotes && text[i] == '"' ? closingQuote(text, i + 1, to) : to;
      boolean enclosed =
          close < to
              && (close + 1 == to
                  || text[close + 1] == mark
                  || (blanks && isBlank(text[close + 1])));
      int end = enclosed ? close + 1 : ByteSearch.find(text, i, to, one, other);
      if (width < starts.length) {
        starts[width] = enclosed ? i + 1 : i;
        ends[width] = enclosed ? close : end;
        quoted[width] = enclosed;
      }
      width++;
      i = end;
    }
    return width == starts.length;
  }

  private static int closingQuote(byte[] text, int from, int to) {
    int i = ByteSearch.find(text, from, to, '"');
    while (i < to && text[i + 1] == '"') {
      i = ByteSearch.find(text, i + 2, to, '"');
    }
    return i;
  }

  private static boolean isBlank(byte b) {
    return b == ' ' || b == '\t';
  }

  int width() {
    return width;
  }

  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  boolean isQuoted(int cell) {
    return quoted[cell];
  }

  String textOf(byte[] text, int cell) {
    return new String(text, starts[cell], ends[cell] - starts[cell], UTF_8).strip();
  }
}
