package dev.bloomery.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows of equal length, printed in columns. */
public final class Table {
  private final List<List<String>> rows = new ArrayList<>();

  public void row(List<String> cells) {
    rows.add(cells);
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(widths, i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0));
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length - 1; i++) {
        text.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      text.append(row.get(widths.length - 1)).append('\n');
    }
    return text.toString();
  }
}
