package dev.bloomery.benchmarks.report;

/** A table of goals, each beside what was measured and whether that meets it. */
final class Targets {
  private final Table table = new Table("Comparison", "Measured", "Target", "Met");

  void atLeast(String comparison, double ratio, double target) {
    add(comparison, Table.number(ratio) + "×", Table.number(target) + "×", ratio >= target);
  }

  void atMost(String comparison, double value, double target, String unit) {
    String limit = "at most " + Table.number(target) + unit;
    add(comparison, Table.number(value) + unit, limit, value <= target);
  }

  private void add(String comparison, String measured, String target, boolean met) {
    table.row(comparison, measured, target, met ? "yes" : "**no**");
  }

  @Override
  public String toString() {
    return "\n" + table;
  }
}
