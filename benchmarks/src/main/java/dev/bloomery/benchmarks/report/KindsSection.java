package dev.bloomery.benchmarks.report;

import dev.bloomery.benchmarks.subjects.Kind;
import dev.bloomery.benchmarks.timers.BlocklistTimer;
import dev.bloomery.benchmarks.timers.KindTimer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every kind at 1e8 keys, and the blocklists; on request, beside the last release's jars. */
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

  /** Returns the table for the manual, and prints the comparison if one is asked for. */
  static String measure(boolean besideRelease) throws IOException {
    Table table =
        new Table(
            "ns per key",
            "Add, batch",
            "single",
            "Lookup, batch",
            "single",
            "Count, batch",
            "single");
    Table leads =
        new Table(
            "Against the last release",
            "Figure",
            "Then",
            "Now",
            "Speed",
            "Against its single calls");
    Map<String, List<String>> programs = new LinkedHashMap<>();
    // The ribbon filter has a section of its own.
    for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.RIBBON))) {
      programs.put(kind.label(), List.of(KindTimer.class.getName(), kind.name(), "100000000"));
    }
    programs.put("domain blocklist", List.of(BlocklistTimer.class.getName(), "DOMAIN", "100000"));
    programs.put("IPv4 blocklist", List.of(BlocklistTimer.class.getName(), "IP", "100000"));
    for (Map.Entry<String, List<String>> program : programs.entrySet()) {
      Map<String, Timing> now = run(program.getValue(), false);
      List<Object> row = new ArrayList<>(List.of(program.getKey()));
      FIGURES.forEach(name -> row.add(show(now.get(name))));
      table.row(row.toArray());
      if (besideRelease) {
        Map<String, Timing> then = run(program.getValue(), true);
        now.forEach(
            (name, time) ->
                leads.row(
                    program.getKey(),
                    name,
                    show(then.get(name)),
                    show(time),
                    lead(time, then.get(name)),
                    lead(time, then.get(name.replace("batch", "single")))));
      }
    }
    if (besideRelease) {
      System.out.println(leads);
    }
    return table.toString();
  }

  /** A figure from one pass has no spread. */
  private static String show(@Nullable Timing time) {
    return time == null ? "" : time.spread() == 0 ? Table.number(time.nanos()) : time.toString();
  }

  private static String lead(Timing now, @Nullable Timing then) {
    return then == null ? "" : Table.times(now.lead(then));
  }

  /** Runs one of the timers, on this code or on the last release's. */
  static Map<String, Timing> run(List<String> program, boolean released) throws IOException {
    StringJoiner classPath = new StringJoiner(File.pathSeparator);
    try (Stream<Path> files = Files.list(Path.of("baseline"))) {
      files
          .map(Path::toString)
          .filter(file -> released && file.endsWith(".jar"))
          .forEach(classPath::add);
    }
    classPath.add(System.getProperty("java.class.path"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Xmx6g",
                "-Xmn64m",
                "--add-modules=jdk.incubator.vector",
                "-Dreleased=" + released,
                "-cp",
                classPath.toString()));
    command.addAll(program);
    return Timing.printedBy(command);
  }
}
