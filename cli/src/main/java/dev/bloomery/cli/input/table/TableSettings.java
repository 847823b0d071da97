package dev.bloomery.cli.input.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about a table. What is null is found out from the table itself.
 *
 * @param columns the names or numbers of the key's columns; none for input that is not a table
 * @param delimiter what separates the cells
 * @param header whether there is a header
 * @param quotes whether double quotes enclose cells
 * @param backslashes whether a backslash escapes the next character
 * @param comments whether a row that starts with # is a comment
 */
public record TableSettings(
    List<String> columns,
    @Nullable Character delimiter,
    @Nullable Boolean header,
    boolean quotes,
    boolean backslashes,
    @Nullable Boolean comments) {

  /** Returns the settings for another table, which need not be laid out like this one. */
  public TableSettings forAnother(List<String> itsColumns) {
    return new TableSettings(itsColumns, null, null, quotes, backslashes, comments);
  }

  public Dialect dialect(char itsDelimiter) {
    return new Dialect(itsDelimiter, quotes, backslashes);
  }

  boolean hasName() {
    return !columns.stream().allMatch(TableLayout::isNumber);
  }
}
