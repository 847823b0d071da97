package dev.bloomery.benchmarks.report;

import dev.bloomery.benchmarks.subjects.Kind;
import dev.bloomery.benchmarks.timers.BlocklistTimer;
import dev.bloomery.benchmarks.timers.KindTimer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every kind at 1e8 keys, and the blocklists. */
final class KindsSection {
  private static final List<String> FIGURES =
      List.of(
          "batch-add",
          "single-add",
          "batch-lookup",
          "single-lookup",
          "batch-count",
          "single-count");

  private KindsSection() {}

  static String measure() throws IOException {
    Table table =
        new Table(
            "ns per key",
            "Add, batch",
            "single",
            "Lookup, batch",
            "single",
            "Count, batch",
            "single");
    Map<String, List<String>> programs = new LinkedHashMap<>();
    // The growing and the ribbon filter have sections of their own.
    for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.GROWING, Kind.RIBBON))) {
      programs.put(kind.label(), List.of(KindTimer.class.getName(), kind.name(), "100000000"));
    }
    programs.put("domain blocklist", List.of(BlocklistTimer.class.getName(), "DOMAIN", "100000"));
    programs.put("IPv4 blocklist", List.of(BlocklistTimer.class.getName(), "IP", "100000"));
    for (Map.Entry<String, List<String>> program : programs.entrySet()) {
      Map<String, Timing> times = run(program.getValue());
      List<Object> row = new ArrayList<>(List.of(program.getKey()));
      FIGURES.forEach(name -> row.add(show(times.get(name))));
      table.row(row.toArray());
    }
    return table.toString();
  }

  /** A figure from one pass has no spread. */
  private static String show(@Nullable Timing time) {
    return time == null ? "" : time.spread() == 0 ? Table.number(time.nanos()) : time.toString();
  }

  /** Runs one of the timers in a JVM of its own. */
  static Map<String, Timing> run(List<String> program) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xmx6g",
                "-Xmn64m",
                "--add-modules=jdk.incubator.vector",
                "-Dbloomery.native=false",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(program);
    return Timing.printedBy(command);
  }
}
