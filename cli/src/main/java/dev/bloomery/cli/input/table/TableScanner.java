package dev.bloomery.cli.input.table;

import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.Framing;
import dev.bloomery.cli.input.pipeline.RecordScanner;
import dev.bloomery.cli.input.pipeline.RowProblem;
import java.util.Arrays;

/** Takes the rows below a table's header. Each is a slice, so it goes out exactly as it came in. */
final class TableScanner implements RecordScanner {
  private final TableSample.Row first;
  private final TableLayout.Comments comments;
  private final int[] columns;
  private final int leastWidth;
  private final int usualWidth;
  private final boolean refusesWide;
  private final CellReader cells;

  TableScanner(TableLayout layout, TableLayout.Comments comments, int[] columns) {
    this.first = layout.first();
    this.comments = comments;
    this.columns = columns;
    this.leastWidth = Arrays.stream(columns).max().orElseThrow() + 1;
    this.usualWidth = first.width();
    // Under a real header a cell too many is a stray delimiter, which may have moved the key.
    this.refusesWide = layout.hasHeader() && !layout.guessed() && leastWidth > 1;
    this.cells = new CellReader(layout.dialect(), leastWidth);
  }

  @Override
  public int scan(byte[] text, int from, int to, BatchBuilder rows) throws BadRecordException {
    int start = from;
    while (start < to && !rows.isFull()) {
      int end = next(text, start, to, rows);
      if (end == CellReader.UNFINISHED) {
        break;
      }
      start = end;
    }
    return start;
  }

  private int next(byte[] text, int from, int to, BatchBuilder rows) throws BadRecordException {
    int start = text[from] == 0 ? ByteSearch.afterNuls(text, from) : from;
    if (text[start] == '#'
        ? isComment(text, start, to)
        : start > from && Framing.TABLE.isEnd(text[start])) {
      rows.pass(1);
      return CellReader.endOfLine(text, start, to);
    }
    int end = cells.read(text, start, to);
    if (end == CellReader.BROKEN) {
      throw new BadRecordException(Framing.BAD_QUOTES);
    } else if (end - start > Framing.TABLE.limit()) {
      throw new BadRecordException(Framing.TABLE.tooLong());
    } else if (end != CellReader.UNFINISHED) {
      take(text, start, end, rows);
      rows.pass(cells.lines());
    }
    return end;
  }

  /** A colour, a tag or a number can start with # too, so where in doubt the row is data. */
  private boolean isComment(byte[] text, int start, int to) {
    if (comments == TableLayout.Comments.ALL || comments == TableLayout.Comments.NONE) {
      return comments == TableLayout.Comments.ALL;
    }
    byte second = text[start + 1];
    boolean prose = second == ' ' || second == '#' || second == '\n' || second == '\r';
    if (prose && comments == TableLayout.Comments.PROSE) {
      return true;
    } else if (cells.read(text, start, CellReader.endOfLine(text, start, to)) < 0) {
      return prose || second == '"';
    }
    return second == '"' || cells.width() < leastWidth || (prose && cells.width() != usualWidth);
  }

  private void take(byte[] text, int from, int to, BatchBuilder rows) throws BadRecordException {
    int width = cells.width();
    if (cells.filled() == 0) {
      rows.blank(from, to);
      return;
    } else if (width < leastWidth) {
      rows.refuse("the row is short: " + compare(width, first));
    } else if (text[from] == '#' && comments == TableLayout.Comments.PROSE) {
      throw new BadRecordException(
          "the header is a comment, so this row with a leading # could be one or be data; give"
              + " --comments or --no-comments");
    } else if (refusesWide && cells.filled() > usualWidth) {
      rows.refuse(
          "the key's cell is in doubt: "
              + compare(width, first)
              + "; quote cells that hold the delimiter");
    } else {
      if (width != usualWidth && isUneven(width)) {
        rows.note(RowProblem.UNEVEN, () -> compare(width, first));
      }
      if (text[from] == '#' && comments == TableLayout.Comments.LIKELY) {
        rows.note(RowProblem.HASH_SIGN, () -> "there are comments above the table");
      }
      cells.give(text, columns, rows);
    }
    rows.endRow(from, to);
  }

  private boolean isUneven(int width) {
    return cells.filled() > usualWidth
        || (width < usualWidth && !first.cells().get(width).isEmpty());
  }

  static String compare(int width, TableSample.Row first) {
    return "it has %s cell%s where line %s has %s"
        .formatted(width, width == 1 ? "" : "s", first.line(), first.width());
  }
}
