package dev.bloomery.cli.input;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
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
record TableSample(Csv csv, List<Row> rows, int usualWidth, long agreeing, boolean full) {
  /** How far down a header may be. */
  static final int MAX_ROWS = 200;

  private static final Pattern DATA =
      Pattern.compile("[-+]?\\d[\\d.,:/-]*|.*(\\S@\\S|://).*|\\p{XDigit}[\\p{XDigit}:-]{15,}");

  /** A row that starts at a position in the buffer and at a line of the source. */
  record Row(int start, long line, List<String> cells) {
    int width() {
      return cells.size();
    }

    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    boolean isComment() {
      return cells.get(0).startsWith("#");
    }

    /** Returns whether a cell is a number, a date, an address or a hash, as no heading is. */
    boolean hasData() {
      return cells.stream().anyMatch(cell -> DATA.matcher(cell).matches());
    }
  }

  /** Samples the buffer up to {@code end}, which follows a line end. */
  static TableSample of(Csv csv, ReadBuffer buffer, int end) throws IOException {
    List<Row> rows = new ArrayList<>();
    int start = 0;
    long line = 1;
    int seen = 0;
    for (; start < end && seen < MAX_ROWS; seen++) {
      // A title may have a stray quote. In the table itself, the real parse will report it.
      Csv.Row row = csv.firstRow(buffer.bytes(), start, end).orElse(new Csv.Row(List.of("\""), 1));
      Row sampled = new Row(start, line, row.cells().stream().map(Csv::textOf).toList());
      if (sampled.filled() > 0) {
        rows.add(sampled);
      }
      start = buffer.skipLines(start, row.lines());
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
    return new TableSample(csv, rows, usual.getKey(), usual.getValue(), seen == MAX_ROWS);
  }
}
