package dev.bloomery.cli.input.table;

import dev.bloomery.cli.input.table.TableSample.Row;
import java.util.List;
import java.util.Optional;

/**
 * The rows above a table's first. They are left out, so each must be a comment or part of a title,
 * and not something that could be a row of the table, as in a file that was sorted whole.
 */
final class TitleRows {
  /** The most rows of the table's own width that pass for a title. */
  private static final int LONGEST_TITLE = 8;

  private final TableLayout layout;
  private final TableSettings settings;
  private final Row header;
  private final List<Row> above;
  private final List<Row> below;
  private final int key;

  /** Takes the index of the key's first column. */
  TitleRows(TableLayout layout, TableSettings settings, int key) {
    this.layout = layout;
    this.settings = settings;
    this.header = layout.first();
    this.above =
        layout.sample().rows().stream().filter(row -> row.start() < header.start()).toList();
    this.below =
        layout.sample().rows().stream()
            .filter(row -> row.start() > header.start() && !row.isComment())
            .toList();
    this.key = key;
  }

  /** Returns the first row that may be data. */
  Optional<Row> firstDoubt() {
    List<Row> rows = above.stream().filter(row -> !isRemark(row)).toList();
    List<Row> fitting = rows.stream().filter(this::fits).toList();
    return fitting.size() > LONGEST_TITLE
        ? Optional.of(fitting.get(0))
        : rows.stream().filter(row -> !isTitle(row)).findFirst();
  }

  private boolean isRemark(Row row) {
    if (row.broken() || (row.line() == 1 && row.cells().get(0).startsWith("sep="))) {
      return true;
    } else if (settings.comments() != null) {
      return settings.comments() && row.isComment();
    }
    String cell = row.cells().get(0);
    return row.isProse()
        || cell.startsWith("##")
        || cell.startsWith("#\"")
        || (cell.equals("#") && row.filled() == 1);
  }

  /** Returns whether it is as wide as the header, or as a row with several cells below that. */
  private boolean fits(Row row) {
    return row.width() == header.width()
        || (row.width() > 1 && below.stream().anyMatch(other -> other.width() == row.width()));
  }

  private boolean isTitle(Row row) {
    boolean lone = row.filled() == 1;
    if (lone && row.hasDataAt(key) && below.stream().anyMatch(other -> other.hasDataAt(key))) {
      return false;
    } else if (!fits(row)) {
      // Where the header itself is in doubt, a narrow row may just lack its last cells.
      return !layout.doubtful() || row.width() <= key || row.isComment() || isSetOff(row);
    } else if (isSetOff(row)) {
      return lone || row.filled() < header.filled();
    }
    // A spreadsheet pads a title to the table's width, and in a table of one column it has that.
    boolean unlikeTheRows =
        (header.width() > 1 && below.stream().noneMatch(other -> other.filled() == 1))
            || (!below.isEmpty() && below.stream().allMatch(other -> other.hasDataAt(key)));
    return lone && unlikeTheRows;
  }

  /** Returns whether an empty row parts it from the header, in a file that is not double-spaced. */
  private boolean isSetOff(Row row) {
    long filledBytes =
        above.stream()
            .filter(other -> other.start() >= row.start())
            .mapToLong(other -> other.end() - other.start())
            .sum();
    boolean doubleSpaced =
        below.size() > 1
            && below.get(0).start() > header.end()
            && below.get(1).start() > below.get(0).end();
    return row.start() + filledBytes < header.start() && !doubleSpaced;
  }
}
