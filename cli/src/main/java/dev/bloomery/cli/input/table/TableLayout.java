package dev.bloomery.cli.input.table;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import dev.bloomery.cli.input.source.InputException;
import dev.bloomery.cli.input.source.Source;
import dev.bloomery.cli.input.table.TableSample.Row;
import dev.bloomery.screening.internal.Quote;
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
 * @param sample the first rows, under the delimiter that was chosen
 * @param first the header, or without one the first row; what lies above it is a title
 * @param basis how it is known whether that row is a header
 * @param commentAbove whether a comment stands above that row
 */
public record TableLayout(TableSample sample, Row first, Basis basis, boolean commentAbove) {
  /** Why the first row is a header, or that it is none. */
  enum Basis {
    NO_HEADER,
    /** The user named its columns, or said that there is one. */
    STATED,
    /** It has no number, date, address or hash, and other rows do. */
    GUESSED,
    /** It looks like every other row. */
    DOUBTFUL
  }

  /** Which of the rows that start with # are comments. */
  enum Comments {
    NONE,
    /** Those that cannot be rows of the table. */
    MISFITS,
    /** The same, and the user hears of the others. */
    LIKELY,
    /** Those that read as prose. Any other could be either, which is an error. */
    PROSE,
    ALL
  }

  Dialect dialect() {
    return sample.dialect();
  }

  TableLayout headless() {
    return new TableLayout(sample, first, Basis.NO_HEADER, commentAbove);
  }

  boolean hasHeader() {
    return basis != Basis.NO_HEADER;
  }

  /** Returns whether the header may be data after all. */
  boolean guessed() {
    return (basis == Basis.GUESSED || basis == Basis.DOUBTFUL) && !first.isProse();
  }

  boolean doubtful() {
    return basis == Basis.DOUBTFUL && guessed();
  }

  Comments comments(TableSettings settings) {
    if (settings.comments() != null) {
      return settings.comments() ? Comments.ALL : Comments.NONE;
    }
    return isCommentedHeader() ? Comments.PROSE : commentAbove ? Comments.LIKELY : Comments.MISFITS;
  }

  /** A lone # heads a column of numbers, and {@code #fff} without other signs is a colour. */
  private boolean isCommentedHeader() {
    String cell = first.cells().get(0);
    boolean signs =
        first.isProse() || basis == Basis.STATED || (commentAbove && basis == Basis.GUESSED);
    return hasHeader() && first.isComment() && cell.length() > 1 && signs;
  }

  private static TableLayout of(TableSample sample, Row first, Basis basis) {
    boolean commentAbove =
        sample.rows().stream().anyMatch(row -> row.start() < first.start() && row.isComment());
    return new TableLayout(sample, first, basis, commentAbove);
  }

  /** Returns the layout that has the user's columns, given a sample for each delimiter. */
  static Optional<TableLayout> find(List<TableSample> samples, TableSettings settings) {
    if (settings.hasName()) {
      return byNames(samples, settings.columns());
    }
    TableLayout layout = byShape(samples, settings).orElse(null);
    if (layout == null || !has(layout.first, settings.columns())) {
      return Optional.empty();
    }
    boolean named = settings.columns().stream().anyMatch(column -> isName(column, layout.first));
    return Optional.of(
        named
            ? new TableLayout(layout.sample, layout.first, Basis.STATED, layout.commentAbove)
            : layout);
  }

  /** Says what the table has instead of the user's columns. */
  static String describeMiss(List<TableSample> samples, TableSettings settings) {
    Row first = byShape(samples, settings).map(TableLayout::first).orElse(null);
    if (first == null) {
      return "no table in the first " + TableSample.MAX_ROWS + " rows";
    }
    return describeMiss(first, settings.columns());
  }

  private static String describeMiss(Row first, List<String> columns) {
    String missing =
        columns.stream()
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

  public static boolean isNumber(String column) {
    return column.matches("\\d{1,9}");
  }

  /** Returns the indexes of columns, given by name or number, under a table's first row. */
  static int[] indexesOf(Row first, List<String> columns, Source source) throws InputException {
    if (!has(first, columns)) {
      throw source.fault(0, describeMiss(first, columns));
    }
    int[] indexes = new int[columns.size()];
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = indexOf(first, columns.get(i), source);
    }
    return indexes;
  }

  private static int indexOf(Row first, String column, Source source) throws InputException {
    int[] found = indexesOf(first, column);
    if (found.length > 1) {
      throw source.fault(
          first.line(),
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
        Row header = lastHeader(rows, isHeader);
        matches.add(new Match(rows.get(0).start(), of(sample, header, Basis.STATED)));
      }
    }
    return matches.stream()
        .min(comparingInt(Match::start).thenComparingInt(match -> -match.layout.first.width()))
        .map(Match::layout);
  }

  /** A title can be just the name of a column, and a comment can name them all. */
  private static Row lastHeader(List<Row> rows, Predicate<Row> isHeader) {
    Row header = rows.get(0);
    for (int i = 1; i < rows.size(); i++) {
      Row above = rows.get(i - 1);
      Row row = rows.get(i);
      if (!above.isComment() && !(i == 1 && above.filled() == 1 && row.filled() > 1)) {
        break;
      } else if (isHeader.test(row) && row.filled() >= header.filled()) {
        header = row;
      }
    }
    return header;
  }

  private static Optional<TableLayout> byShape(List<TableSample> samples, TableSettings settings) {
    TableSample sample =
        samples.stream()
            .filter(candidate -> candidate.usualWidth() > 1)
            .max(comparingLong(TableSample::agreeing).thenComparingInt(TableSample::usualWidth))
            .orElse(samples.get(0));
    int width = sample.usualWidth();
    boolean allData =
        Boolean.FALSE.equals(settings.comments()) && Boolean.FALSE.equals(settings.header());
    List<Row> rows = allData ? sample.rows() : belowComments(sample.rows(), width);
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    Boolean header = settings.header();
    Row first = Boolean.FALSE.equals(header) ? rows.get(0) : belowTitle(rows, width);
    Basis basis;
    if (header == null ? first.hasData() : !header) {
      basis = Basis.NO_HEADER;
    } else if (header != null) {
      basis = Basis.STATED;
    } else {
      basis = rows.stream().anyMatch(Row::hasData) ? Basis.GUESSED : Basis.DOUBTFUL;
    }
    return Optional.of(of(sample, first, basis));
  }

  /** Passes over comments, but for the last if it is as wide as the table, and may head it. */
  private static List<Row> belowComments(List<Row> rows, int width) {
    int start = 0;
    while (start < rows.size() && rows.get(start).isComment()) {
      Row row = rows.get(start);
      boolean superseded = start + 1 < rows.size() && mayHead(rows.get(start + 1), width);
      if (row.width() == width && !(row.isProse() && superseded)) {
        break;
      }
      start++;
    }
    return rows.subList(start, rows.size());
  }

  private static boolean mayHead(Row comment, int width) {
    return comment.isProse() && comment.width() == width && !comment.hasData();
  }

  /** Passes over narrow rows, but only on the way to something that looks like a header. */
  private static Row belowTitle(List<Row> rows, int width) {
    // A spreadsheet pads a title of several cells too, and an empty row ends it.
    for (int i = 1; i < rows.size() && rows.get(i - 1).filled() < width; i++) {
      Row row = rows.get(i);
      if (row.filled() == width && row.start() > rows.get(i - 1).end() && !row.hasData()) {
        return row;
      }
    }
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
    List<String> cells = row.cells();
    List<String> names =
        row.isComment() && cells.stream().noneMatch(name::equalsIgnoreCase)
            ? row.uncommented()
            : cells;
    Predicate<String> named = names.contains(name) ? name::equals : name::equalsIgnoreCase;
    return IntStream.range(0, row.width()).filter(i -> named.test(names.get(i))).toArray();
  }
}
