package dev.bloomery.cli.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.RowProblem;
import java.util.Arrays;

/**
 * Finds the cells of one row at a time, without copying them. It reads RFC 4180 as Commons CSV does
 * when told to ignore the spaces around cells, and is tested against it.
 */
public final class CellReader {
  /** What {@link #read} returns if the text ends within the row. */
  static final int UNFINISHED = -1;

  /** What {@link #read} returns if no more text could mend the row's quotes. */
  static final int BROKEN = -2;

  private static final long QUOTES = ByteSearch.spread('"');

  private final byte delimiter;
  private final boolean quotes;
  private final boolean backslashes;
  private final long delimiters;
  private final long plainEscapes;
  private final long quotedEscapes;
  private final int kept;
  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private boolean[] escapes = new boolean[16];
  private byte[] unescaped = {};
  private int width;
  private int filled;
  private int lines;
  private boolean escaped;
  private boolean multiline;

  /** Makes a reader that keeps the places of so many first cells, and only counts the others. */
  public CellReader(Dialect dialect, int kept) {
    this.delimiter = (byte) dialect.delimiter();
    this.quotes = dialect.quotes();
    this.backslashes = dialect.backslashes();
    this.delimiters = ByteSearch.spread(delimiter);
    this.plainEscapes = backslashes ? ByteSearch.spread('\\') : delimiters;
    this.quotedEscapes = backslashes ? ByteSearch.spread('\\') : QUOTES;
    this.kept = kept;
  }

  /** Reads the row at a position of a text that ends with a line end, and returns the row's end. */
  public int read(byte[] text, int from, int to) {
    int cell = 0;
    boolean afterBackslashQuote = false;
    filled = 0;
    multiline = false;
    int i = from;
    for (; ; i++) {
      int start = skipSpaces(text, i);
      int end;
      escaped = false;
      if (text[start] == '"' && quotes) {
        end = closingQuote(text, ++start, to);
        if (end >= to) {
          return UNFINISHED;
        }
        afterBackslashQuote |= text[end - 1] == '\\';
        i = skipSpaces(text, end + 1);
      } else {
        i = endOfPlain(text, start, to);
        if (i >= to) {
          return UNFINISHED;
        }
        for (end = i; end > start && isSpace(text[end - 1]); ) {
          end--;
        }
        if (afterBackslashQuote && !backslashes && end > start && text[end - 1] == '"') {
          // In "a\",b" this is the true closing quote, and the cells were cut in the wrong place.
          return BROKEN;
        }
      }
      if (cell < kept) {
        keep(cell, start, end);
      }
      cell++;
      filled = end > start ? cell : filled;
      if (text[i] != delimiter) {
        break;
      }
    }
    if (!isLineEnd(text[i])) {
      return BROKEN;
    }
    int end = afterLineEnd(text, i, to);
    width = cell;
    lines = multiline ? countLines(text, from, end) : 1;
    return end;
  }

  /** Returns the position after the line that a position is in. */
  static int endOfLine(byte[] text, int from, int to) {
    return afterLineEnd(
        text,
        ByteSearch.find(text, from, to, ByteSearch.spread('\n'), ByteSearch.spread('\r')),
        to);
  }

  /** Returns the number of cells in the row. */
  public int width() {
    return width;
  }

  /** Returns the number of cells up to the last that is not empty. */
  int filled() {
    return filled;
  }

  int lines() {
    return lines;
  }

  /** Gives the next row its key, which is made of these cells. An empty one leaves it without. */
  public void give(byte[] text, int[] columns, BatchBuilder rows) throws BadRecordException {
    for (int column : columns) {
      if (ByteSearch.isBlank(text, starts[column], ends[column])) {
        rows.note(RowProblem.EMPTY, () -> "the key's cell is empty");
        return;
      }
    }
    int field = 0;
    while (field < columns.length && give(text, columns[field], field, rows)) {
      field++;
    }
  }

  private boolean give(byte[] text, int cell, int field, BatchBuilder rows)
      throws BadRecordException {
    if (!escapes[cell]) {
      return rows.value(field, text, starts[cell], ends[cell]);
    }
    int length = unescape(text, cell);
    return rows.value(field, unescaped, 0, length);
  }

  String textOf(byte[] text, int cell) {
    int length = unescape(text, cell);
    return new String(unescaped, 0, length, UTF_8);
  }

  private int closingQuote(byte[] text, int from, int to) {
    int i = ByteSearch.findOrControl(text, from, QUOTES, quotedEscapes);
    return text[i] == '"' && text[i + 1] != '"' ? i : farClosingQuote(text, i, to);
  }

  private int farClosingQuote(byte[] text, int from, int to) {
    for (int i = from; i < to; ) {
      if (isLineEnd(text[i]) || text[i] == '\t') {
        multiline = true;
        i = ByteSearch.find(text, i, to, QUOTES, quotedEscapes);
      } else if (text[i] == '"' && text[i + 1] != '"') {
        return i;
      } else {
        i = pass(text, i);
        i = i < to ? ByteSearch.findOrControl(text, i, QUOTES, quotedEscapes) : to;
      }
    }
    return to;
  }

  private int endOfPlain(byte[] text, int from, int to) {
    for (int i = from; i < to; i = pass(text, i)) {
      i = ByteSearch.findOrControl(text, i, delimiters, plainEscapes);
      if (text[i] == delimiter || isLineEnd(text[i])) {
        return i;
      }
    }
    return to;
  }

  /** Passes what a search stopped at: an escape and its subject, or a control character. */
  private int pass(byte[] text, int at) {
    if (text[at] < ' ') {
      return at + 1;
    }
    escaped = true;
    multiline |= isLineEnd(text[at + 1]);
    return at + 2;
  }

  private void keep(int cell, int start, int end) {
    if (cell == starts.length) {
      starts = Arrays.copyOf(starts, 2 * cell);
      ends = Arrays.copyOf(ends, 2 * cell);
      escapes = Arrays.copyOf(escapes, 2 * cell);
    }
    starts[cell] = start;
    ends[cell] = end;
    escapes[cell] = escaped;
  }

  private int unescape(byte[] text, int cell) {
    int end = ends[cell];
    if (unescaped.length < end - starts[cell]) {
      unescaped = new byte[2 * (end - starts[cell])];
    }
    boolean quoted = text[end] == '"';
    int length = 0;
    for (int i = starts[cell]; i < end; i++) {
      boolean escape =
          text[i] == '\\' ? backslashes && isEscapable(text[i + 1]) : text[i] == '"' && quoted;
      unescaped[length++] = text[escape ? ++i : i];
    }
    return length;
  }

  private boolean isEscapable(byte b) {
    return b == '"' || b == '\\' || b == delimiter || isLineEnd(b);
  }

  private int skipSpaces(byte[] text, int from) {
    int i = from;
    while (isSpace(text[i])) {
      i++;
    }
    return i;
  }

  private boolean isSpace(byte b) {
    return (b & 0xFF) <= ' ' && b != delimiter && !isLineEnd(b) && Character.isWhitespace(b);
  }

  private static boolean isLineEnd(byte b) {
    return b == '\n' || b == '\r';
  }

  private static int afterLineEnd(byte[] text, int at, int to) {
    return text[at] == '\r' && at + 1 < to && text[at + 1] == '\n' ? at + 2 : at + 1;
  }

  private static int countLines(byte[] text, int from, int to) {
    int count = 0;
    for (int i = from; i < to; i = endOfLine(text, i, to)) {
      count++;
    }
    return count;
  }
}
