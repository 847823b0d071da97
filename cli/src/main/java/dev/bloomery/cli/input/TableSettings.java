package dev.bloomery.cli.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about a table. What is null is found out from the table itself.
 *
 * @param columns the names or numbers of the key's columns; none for input that is not a table
 * @param delimiter what separates the cells
 * @param header whether there is a header
 * @param quotes whether double quotes enclose cells
 * @param optional whether a source that is no such table is read as lines
 */
record TableSettings(
    List<String> columns,
    @Nullable Character delimiter,
    @Nullable Boolean header,
    boolean quotes,
    boolean optional) {

  /** Returns the settings for another table, which need not be laid out like this one. */
  TableSettings forAnother(List<String> itsColumns, boolean mayBeLines) {
    return new TableSettings(itsColumns, null, null, quotes, mayBeLines);
  }
}
