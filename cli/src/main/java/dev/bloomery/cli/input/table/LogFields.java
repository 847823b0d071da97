package dev.bloomery.cli.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.input.source.Lookahead;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What the directives of a Zeek log or a W3C extended log say about the rows below them.
 *
 * @param line the line of the directive that has the names
 * @param separator what parts the cells; in a W3C log, a space stands for spaces or tabs
 * @param types Zeek's type of each column, as far as it is given
 * @param noValue what a cell has in place of a value
 * @param setSeparator what parts the elements of Zeek's sets and vectors
 */
record LogFields(
    boolean zeek,
    long line,
    List<String> names,
    char separator,
    List<String> types,
    List<String> noValue,
    char setSeparator) {

  private static final String W3C_FIELDS = "#Fields:";

  /** Reads a run of directives that starts at a line, if one of them names the columns. */
  static Optional<LogFields> of(List<String> directives, long firstLine) {
    char separator = separatorOf(directives);
    for (int i = directives.size() - 1; i >= 0; i--) {
      String directive = directives.get(i);
      if (directive.regionMatches(true, 0, W3C_FIELDS, 0, W3C_FIELDS.length())) {
        return Optional.of(w3c(directive.substring(W3C_FIELDS.length()).strip(), firstLine + i));
      } else if (directive.startsWith("#fields" + separator)) {
        return Optional.of(zeek(directives, separator, firstLine + i));
      }
    }
    return Optional.empty();
  }

  private static LogFields w3c(String names, long line) {
    // Exchange writes commas. Where tabs part the names, a name may hold a space.
    char separator = names.contains(",") ? ',' : ' ';
    String between = separator == ',' ? " *, *" : names.contains("\t") ? " *\t *" : " +";
    return new LogFields(
        false, line, List.of(names.split(between)), separator, List.of(), List.of("-"), ',');
  }

  private static LogFields zeek(List<String> directives, char separator, long line) {
    return new LogFields(
        true,
        line,
        valuesOf(directives, "#fields", separator),
        separator,
        valuesOf(directives, "#types", separator),
        List.of(
            valueOf(directives, "#unset_field", separator, "-"),
            valueOf(directives, "#empty_field", separator, "(empty)")),
        valueOf(directives, "#set_separator", separator, ",").charAt(0));
  }

  private static char separatorOf(List<String> directives) {
    String given = valueOf(directives, "#separator", ' ', "\t");
    return given.matches("\\\\x[0-7]\\p{XDigit}")
        ? (char) Integer.parseInt(given.substring(2), 16)
        : given.charAt(0);
  }

  private static String valueOf(
      List<String> directives, String name, char separator, String usual) {
    return valuesOf(directives, name, separator).stream()
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElse(usual);
  }

  private static List<String> valuesOf(List<String> directives, String name, char separator) {
    return directives.stream()
        .filter(directive -> directive.startsWith(name + separator))
        .reduce((earlier, later) -> later)
        .map(last -> List.of(last.substring(name.length() + 1).split("\\Q" + separator + "\\E")))
        .orElse(List.of());
  }

  /** Returns the names as a table's header. */
  TableSample.Row header() {
    return new TableSample.Row(0, 0, line, 1, names, false);
  }

  boolean isSet(int column) {
    return column < types.size() && types.get(column).matches("(set|vector|table)\\[.*");
  }

  /** Tells a W3C log by its first row from a table with a comment that starts the same. */
  boolean describes(String row, List<String> columns) {
    return zeek || columns.stream().allMatch(column -> namesAlone(column, row)) || fits(row);
  }

  /** Returns whether a column is named here, and the row cannot be a header that names it. */
  private boolean namesAlone(String column, String row) {
    return names.stream().anyMatch(column::equalsIgnoreCase)
        && !row.toLowerCase(Locale.ROOT).contains(column.toLowerCase(Locale.ROOT));
  }

  /** Returns whether a row has a cell for each name, and does not just repeat the names. */
  private boolean fits(String row) {
    byte[] text = (row + "\n".repeat(Lookahead.SLACK)).getBytes(UTF_8);
    LogCells cells = new LogCells(this);
    cells.split(text, 0, text.length - Lookahead.SLACK);
    return cells.width() == names.size()
        && IntStream.range(0, names.size())
            .anyMatch(i -> !names.get(i).equalsIgnoreCase(cells.textOf(text, i)));
  }
}
