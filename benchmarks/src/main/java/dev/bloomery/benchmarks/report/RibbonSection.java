package dev.bloomery.benchmarks.report;

import dev.bloomery.benchmarks.timers.RibbonTimer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** The ribbon filter beside the fuse filter, at 1e8 keys. */
final class RibbonSection {
  /** At 0.4% a fuse filter's cells are plain bytes, and at 1e-9 a ribbon has the most to read. */
  private static final List<String> RATES = List.of("0.01", "0.004", "1e-9");

  private RibbonSection() {}

  static String measure() throws IOException {
    SizeChart.draw();
    Table table =
        new Table(
            "ns per key",
            "Rate",
            "Build",
            "Lookup, batch",
            "single",
            "Bits per key",
            "Over the bound");
    Ratios ratios = new Ratios();
    for (String rate : RATES) {
      Map<String, Timing> figures =
          KindsSection.run(List.of(RibbonTimer.class.getName(), "100000000", rate));
      Function<String, Timing> figure = name -> Objects.requireNonNull(figures.get(name), name);
      for (String kind : List.of("fuse", "ribbon")) {
        double bits = figure.apply(kind + "-bits").nanos();
        table.row(
            kind,
            rate,
            figure.apply(kind + "-build").nanos(),
            figure.apply(kind + "-batch"),
            figure.apply(kind + "-single"),
            bits,
            Table.percent(bits / SizeChart.bound(Double.parseDouble(rate)) - 1));
      }
      table.row(
          "ribbon, mapped",
          rate,
          "",
          figure.apply("mapped-batch"),
          figure.apply("mapped-single"),
          "",
          "");
      ratios.times(
          "Ribbon's speed against fuse's at " + rate + ": build",
          figure.apply("ribbon-build").lead(figure.apply("fuse-build")));
      ratios.times(
          "The same for batch lookups",
          figure.apply("ribbon-batch").lead(figure.apply("fuse-batch")));
    }
    return table.toString() + ratios;
  }
}
