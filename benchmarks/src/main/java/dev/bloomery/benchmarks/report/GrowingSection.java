package dev.bloomery.benchmarks.report;

import dev.bloomery.benchmarks.timers.GrowingTimer;
import dev.bloomery.benchmarks.timers.GrowthMeter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleFunction;

/** The growing filter's memory and rate up to 1e8 keys, and its speed beside the scalable one. */
final class GrowingSection {
  private final Table table = new Table("Growing filter", "At 1%", "At 1e-9");
  private final List<Map<String, Timing>> runs;

  private GrowingSection(Class<?> program, long keys) throws IOException {
    runs =
        List.of(
            KindsSection.run(List.of(program.getName(), Long.toString(keys), "0.01")),
            KindsSection.run(List.of(program.getName(), Long.toString(keys), "1e-9")));
  }

  static String measure() throws IOException {
    return new GrowingSection(GrowthMeter.class, 100_000_000).growth()
        + "\n"
        + new GrowingSection(GrowingTimer.class, 30_000_000).speed();
  }

  private Table growth() {
    DoubleFunction<String> rate = value -> value == 0 ? "0" : "%.2g".formatted(value);
    row("Bytes when empty", "empty-bytes", Table::number);
    row("Bits per key, the most from 1e6 to 1e8 keys", "most-bits", Table::number);
    row("At 1e8 keys", "last-bits", Table::number);
    row("The same, by the heap in use", "heap-bits", Table::number);
    row("Rate at 1e8 keys, from its prefixes", "grown-rate", rate);
    row("The same, measured", "grown-measured", rate);
    row("Rate after 20 turnovers of 1e6 keys, from its prefixes", "turned-rate", rate);
    row("The same, measured", "turned-measured", rate);
    row("Keys lost in those", "turned-lost", Table::number);
    row("Processor time of the slowest 100 adds in a row, µs", "longest-add", Table::number);
    row("Most bytes that an add allocated", "most-allocated", Table::number);
    return table;
  }

  private Table speed() {
    compare("Lookup at 3e7 keys, batch, ns", "batch-lookup");
    compare("Lookup, single", "single-lookup");
    compare("Add, batch", "batch-add");
    compare("Add, single", "single-add");
    compare("Bits per key", "bits");
    return table;
  }

  private void row(String label, String name, DoubleFunction<String> show) {
    table.row(label, show.apply(figure(0, name)), show.apply(figure(1, name)));
  }

  private void compare(String label, String name) {
    table.row(label, besideScalable(0, name), besideScalable(1, name));
  }

  private String besideScalable(int run, String name) {
    double growing = figure(run, "growing-" + name);
    double scalable = figure(run, "scalable-" + name);
    return "%s, %s scalable's".formatted(Table.number(growing), Table.times(growing / scalable));
  }

  private double figure(int run, String name) {
    return Objects.requireNonNull(runs.get(run).get(name), name).nanos();
  }
}
