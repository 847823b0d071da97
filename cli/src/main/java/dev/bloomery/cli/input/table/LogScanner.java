package dev.bloomery.cli.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.lines.LineScanner;
import dev.bloomery.cli.input.pipeline.BadRecordException;
import dev.bloomery.cli.input.pipeline.BatchBuilder;
import dev.bloomery.cli.input.pipeline.ByteSearch;
import dev.bloomery.cli.input.pipeline.RowProblem;
import java.util.Arrays;
import java.util.HexFormat;

/** Takes the rows below a log's directives. Rows of another width fare as they do in a table. */
final class LogScanner implements LineScanner.Taker {
  private final LogFields fields;
  private final LogCells cells;
  private final int[] columns;
  private final int leastWidth;
  private final byte[][] noValue;

  /** Whether the key is a set, which gives a key for each element as a JSON array does. */
  private final boolean set;

  private byte[] unescaped = {};

  LogScanner(LogFields fields, int[] columns) {
    this.fields = fields;
    this.cells = new LogCells(fields);
    this.columns = columns;
    this.leastWidth = Arrays.stream(columns).max().orElseThrow() + 1;
    this.noValue =
        fields.noValue().stream().map(mark -> mark.getBytes(UTF_8)).toArray(byte[][]::new);
    this.set = columns.length == 1 && fields.isSet(columns[0]);
  }

  @Override
  public void take(byte[] text, int from, int valueEnd, int to, BatchBuilder rows)
      throws BadRecordException {
    if (ByteSearch.isBlank(text, from, valueEnd)) {
      rows.blank(from, to);
      return;
    }
    cells.split(text, from, valueEnd);
    int named = fields.names().size();
    if (cells.width() < leastWidth) {
      rows.refuse("the row is short: " + compareWidths());
    } else if (cells.width() > named && leastWidth > 1) {
      rows.refuse("the key's cell is in doubt: " + compareWidths());
    } else {
      if (cells.width() != named) {
        rows.note(RowProblem.UNEVEN, this::compareWidths);
      }
      giveKey(text, rows);
    }
    rows.endRow(from, to);
  }

  private String compareWidths() {
    return TableScanner.compare(cells.width(), fields.header());
  }

  private void giveKey(byte[] text, BatchBuilder rows) throws BadRecordException {
    for (int column : columns) {
      if (isEmpty(text, cells.start(column), cells.end(column))) {
        rows.note(RowProblem.EMPTY, () -> "the key's cell is empty");
        return;
      }
    }
    if (set) {
      giveElements(text, cells.start(columns[0]), cells.end(columns[0]), rows);
      return;
    }
    for (int field = 0; field < columns.length; field++) {
      int cell = columns[field];
      if (!give(field, text, cells.start(cell), cells.end(cell), rows)) {
        return;
      }
    }
  }

  private void giveElements(byte[] text, int from, int to, BatchBuilder rows)
      throws BadRecordException {
    for (int start = from; start < to; ) {
      int end = ByteSearch.find(text, start, to, fields.setSeparator());
      if (!isEmpty(text, start, end)) {
        give(0, text, start, end, rows);
      }
      start = end + 1;
    }
  }

  private boolean isEmpty(byte[] text, int from, int to) {
    for (byte[] mark : noValue) {
      if (mark.length == to - from && Arrays.equals(mark, 0, mark.length, text, from, to)) {
        return true;
      }
    }
    return ByteSearch.isBlank(text, from, to);
  }

  private boolean give(int field, byte[] text, int from, int to, BatchBuilder rows)
      throws BadRecordException {
    char escape = fields.zeek() ? '\\' : '"';
    boolean mayEscape = fields.zeek() || cells.isQuoted(columns[field]);
    if (!mayEscape || ByteSearch.find(text, from, to, escape) == to) {
      return rows.value(field, text, from, to);
    }
    int length = unescape(text, from, to, escape);
    return rows.value(field, unescaped, 0, length);
  }

  /**
   * An escape character stands for itself if it is doubled, and Zeek's also starts {@code \xHH}.
   */
  private int unescape(byte[] text, int from, int to, char escape) {
    if (unescaped.length < to - from) {
      unescaped = new byte[2 * (to - from)];
    }
    int length = 0;
    for (int i = from; i < to; i++) {
      byte next = text[i];
      if (next == escape && i + 1 < to && text[i + 1] == escape) {
        i++;
      } else if (next == escape && i + 3 < to && text[i + 1] == 'x' && isHex(text, i + 2)) {
        next =
            (byte) (HexFormat.fromHexDigit(text[i + 2]) << 4 | HexFormat.fromHexDigit(text[i + 3]));
        i += 3;
      }
      unescaped[length++] = next;
    }
    return length;
  }

  private static boolean isHex(byte[] text, int at) {
    return HexFormat.isHexDigit(text[at]) && HexFormat.isHexDigit(text[at + 1]);
  }
}
