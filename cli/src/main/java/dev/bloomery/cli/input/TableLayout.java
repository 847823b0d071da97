package dev.bloomery.cli.input;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import dev.bloomery.cli.input.TableSample.Row;
import dev.bloomery.cli.keys.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Where a table starts and how it is written.
 *
 * <p>If a column is named, the header is the first row that has the names under any delimiter. With
 * numbers alone there is less to go on: the delimiter is the one under which most rows agree on
 * their width, and the first row of the table is a header unless it looks like data.
 *
 * @param first the header, or without one the first row; what lies above it is a title
 * @param doubtful whether the header looks like every other row, and so may be data
 */
record TableLayout(Csv csv, Row first, boolean hasHeader, boolean doubtful) {

  /** Returns the layout that has the user's columns, given a sample for each delimiter. */
  static Optional<TableLayout> find(List<TableSample> samples, TableSettings settings) {
    if (!settings.columns().stream().allMatch(TableLayout::isNumber)) {
      return byNames(samples, settings.columns());
    }
    TableLayout layout = byShape(samples, settings).orElse(null);
    if (layout == null || !has(layout.first, settings.columns())) {
      return Optional.empty();
    }
    boolean named = settings.columns().stream().anyMatch(column -> isName(column, layout.first));
    return Optional.of(named ? new TableLayout(layout.csv, layout.first, true, false) : layout);
  }

  /** Says what the table has instead of the user's columns. */
  static String describeMiss(List<TableSample> samples, TableSettings settings) {
    Row first = byShape(samples, settings).map(TableLayout::first).orElse(null);
    if (first == null) {
      return "no table in the first " + TableSample.MAX_ROWS + " rows";
    }
    String missing =
        settings.columns().stream()
            .filter(column -> !has(first, List.of(column)))
            .map(column -> isNumber(column) ? column : Quote.of(column))
            .collect(joining(" or "));
    return "no column "
        + missing
        + "; line "
        + first.line()
        + " has "
        + first.cells().stream().limit(30).map(Quote::of).collect(joining(", "))
        + (first.width() > 30 ? " and more" : "");
  }

  static boolean isNumber(String column) {
    return column.matches("\\d{1,9}");
  }

  /** Returns the index of a column, given by name or number. */
  int indexOf(String column, Source source) throws InputException {
    int[] found = indexesOf(first, column);
    if (found.length > 1) {
      throw new InputException(
          source.place(first.line()),
          "columns %s and %s are both named %s; choose one by its number"
              .formatted(found[0] + 1, found[1] + 1, Quote.of(column)));
    }
    return found[0];
  }

  private static Optional<TableLayout> byNames(List<TableSample> samples, List<String> columns) {
    Predicate<Row> isHeader = row -> has(row, columns);
    record Match(int start, TableLayout layout) {}
    List<Match> matches = new ArrayList<>();
    for (TableSample sample : samples) {
      List<Row> rows = sample.rows().stream().dropWhile(isHeader.negate()).toList();
      if (!rows.isEmpty()) {
        // A title can be just the name of a column.
        boolean title =
            rows.size() > 1
                && rows.get(0).filled() == 1
                && rows.get(1).filled() > 1
                && isHeader.test(rows.get(1));
        Row header = rows.get(title ? 1 : 0);
        matches.add(
            new Match(rows.get(0).start(), new TableLayout(sample.csv(), header, true, false)));
      }
    }
    return matches.stream()
        .min(comparingInt(Match::start).thenComparingInt(match -> -match.layout.first.width()))
        .map(Match::layout);
  }

  private static Optional<TableLayout> byShape(List<TableSample> samples, TableSettings settings) {
    TableSample sample =
        samples.stream()
            .filter(candidate -> candidate.usualWidth() > 1)
            .max(comparingLong(TableSample::agreeing).thenComparingInt(TableSample::usualWidth))
            .orElse(samples.get(0));
    int width = sample.usualWidth();
    List<Row> rows =
        sample.rows().stream().dropWhile(row -> row.isComment() && row.width() != width).toList();
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    Boolean header = settings.header();
    Row first = Boolean.FALSE.equals(header) ? rows.get(0) : belowTitle(rows, width);
    boolean doubtful = header == null && rows.stream().noneMatch(Row::hasData);
    return Optional.of(
        new TableLayout(sample.csv(), first, header == null ? !first.hasData() : header, doubtful));
  }

  /** Passes over narrow rows, but only on the way to something that looks like a header. */
  private static Row belowTitle(List<Row> rows, int width) {
    boolean singleCells = true;
    for (Row row : rows) {
      if (row.width() >= width && row.filled() >= Math.min(2, width)) {
        return !row.hasData() && (singleCells || row.filled() == width) ? row : rows.get(0);
      }
      singleCells &= row.filled() == 1;
    }
    return rows.get(0);
  }

  private static boolean has(Row row, List<String> columns) {
    return columns.stream().allMatch(column -> indexesOf(row, column).length > 0);
  }

  /** A large number past the last column is a heading, such as a year. */
  private static boolean isName(String column, Row row) {
    return !isNumber(column) || Integer.parseInt(column) > Math.max(row.width(), 999);
  }

  private static int[] indexesOf(Row row, String column) {
    if (!isName(column, row)) {
      return IntStream.of(Integer.parseInt(column) - 1).filter(i -> i < row.width()).toArray();
    }
    String name = column.strip();
    Predicate<String> named = row.cells().contains(name) ? name::equals : name::equalsIgnoreCase;
    return IntStream.range(0, row.width()).filter(i -> named.test(row.cells().get(i))).toArray();
  }
}
