package dev.bloomery.cli.input.table;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.bloomery.cli.input.source.Lookahead;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The first rows of a table as one dialect reads them, without the empty ones.
 *
 * @param usualWidth the number of cells that most rows have
 * @param agreeing the number of rows that have it
 * @param full whether more input would add nothing to the sample
 */
record TableSample(Dialect dialect, List<Row> rows, int usualWidth, long agreeing, boolean full) {
  /** How far down a header may be. */
  static final int MAX_ROWS = 200;

  private static final Pattern DATA =
      Pattern.compile("[-+]?\\d[\\d.,:/-]*|.*(\\S@\\S|://).*|\\p{XDigit}[\\p{XDigit}:-]{15,}");

  /**
   * A row, at positions counted from the sample's start.
   *
   * @param broken whether its quotes are wrong, so that only its first line was taken
   */
  record Row(int start, int end, long line, int lines, List<String> cells, boolean broken) {
    int width() {
      return cells.size();
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    boolean isComment() {
      return cells.get(0).startsWith("#");
    }

    /** Returns whether it starts as only a comment does, and no colour or tag. */
    boolean isProse() {
      return cells.get(0).startsWith("# ");
    }

    /** Returns the cells as headings, of which the first may follow the mark of a comment. */
    List<String> uncommented() {
      List<String> names = new ArrayList<>(cells);
      names.set(0, cells.get(0).replaceFirst("^#+\\s*(?:\"(.*)\"$)?", "$1"));
      return names;
    }

    /** Returns whether a cell is a number, a date, an address or a hash, as no heading is. */
    boolean hasData() {
      return cells.stream().anyMatch(cell -> DATA.matcher(cell).matches());
    }

    /** Returns whether one cell is such a value, and no sentence around one. */
    boolean hasDataAt(int column) {
      return column < width()
          && !cells.get(column).contains(" ")
          && DATA.matcher(cells.get(column)).matches();
    }
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  /** Samples the first held bytes of a text, which end with a line end. */
  static TableSample of(Dialect dialect, Lookahead text, int length) {
    CellReader cells = new CellReader(dialect, Integer.MAX_VALUE);
    byte[] bytes = text.bytes();
    int base = text.start();
    List<Row> rows = new ArrayList<>();
    long line = 1;
    int seen = 0;
    for (int start = 0; start < length && seen < MAX_ROWS; seen++) {
      int end = cells.read(bytes, base + start, base + length);
      Row row;
      if (end < 0) {
        // A title may have a stray quote. In the table itself, the real scan will report it.
        end = CellReader.endOfLine(bytes, base + start, base + length);
        row =
            new Row(
                start, end - base, line, 1, List.of(bytes[base + start] == '#' ? "#" : "\""), true);
      } else {
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < cells.width(); i++) {
          texts.add(cells.textOf(bytes, i).strip());
        }
        row = new Row(start, end - base, line, cells.lines(), texts, false);
      }
      if (row.filled() > 0) {
        rows.add(row);
      }
      start = row.end();
      line += row.lines();
    }
    Map.Entry<Integer, Long> usual =
        rows.stream()
            .filter(row -> !row.isComment())
            .collect(groupingBy(Row::width, counting()))
            .entrySet()
            .stream()
            .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
            .orElse(Map.entry(1, 0L));
    return new TableSample(dialect, rows, usual.getKey(), usual.getValue(), seen == MAX_ROWS);
  }
}
