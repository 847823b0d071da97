package dev.bloomery.benchmarks.report;

import dev.bloomery.benchmarks.subjects.Workload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * The command beside the tools that it replaces, as whole processes on generated files.
 *
 * <p>It needs {@code duckdb} and {@code qsv}. The variable {@code ROWS} sets the size.
 */
final class CommandSection {
  private record Cost(double seconds, double megabytes, long lines) {}

  private static final long ROWS = Long.parseLong(Shell.setting("ROWS", "10000000"));

  /** The list is read as a table of one column. */
  private static final String IN_LIST =
      " where url in (select column0 from read_csv('list', header = false))) to '/dev/stdout'";

  private final Shell shell;
  private final Table table = new Table("Command", "Seconds", "Peak resident MB");
  private final Ratios ratios = new Ratios();

  private CommandSection(Shell shell) {
    this.shell = shell;
  }

  static String measure() throws IOException, InterruptedException {
    try (Shell shell = new Shell()) {
      return new CommandSection(shell).compare();
    }
  }

  private String compare() throws IOException, InterruptedException {
    shell.run("duckdb --version >&2 && qsv --version >&2");
    writeInputs();
    shell.run("bloomery build -o list.bloom list && bloomery build -o small.bloom small");
    compareLines();
    compareRecords();
    Cost bare = time("java -cp $CLASSES " + Idle.class.getName(), 21);
    Cost one = time("bloomery check small.bloom -k key7", 21);
    ratios.times("`check -k` time over a bare JVM's", one.seconds / bare.seconds);
    return table.toString() + ratios;
  }

  private void compareLines() throws IOException, InterruptedException {
    Cost sort = time("sort -u urls", 3);
    Cost sized = time("bloomery dedupe -n " + ROWS * 6 / 10 + " urls", 5);
    Cost growing = time("bloomery dedupe urls", 5);
    race("`dedupe -n` against `sort -u`", sort, sized);
    race("`dedupe` against `sort -u`", sort, growing);
    race(
        "The same from a pipe",
        time("cat urls | sort -u", 3),
        time("cat urls | bloomery dedupe", 5));
    race(
        "`check` against `grep -Fxf`",
        time("grep -Fxf list urls", 1),
        time("bloomery check list.bloom urls", 5));
  }

  private void compareRecords() throws IOException, InterruptedException {
    race(
        "`check --column` against DuckDB",
        time("duckdb -f csv.sql", 5),
        time("bloomery check list.bloom --column url rows.csv", 5));
    race(
        "`check --field` against DuckDB",
        time("duckdb -f json.sql", 5),
        time("bloomery check list.bloom --field url rows.jsonl", 5));
    race(
        "`dedupe --column` against `qsv extdedup`",
        time("qsv extdedup --quiet --select url rows.csv", 3),
        time("bloomery dedupe --column url rows.csv", 5));
  }

  /** Records a race, which counts only if both did the same work. */
  private void race(String name, Cost peer, Cost ours) throws IOException {
    // At the default rate, a false positive in so many rows is rare but possible.
    if (Math.abs(peer.lines - ours.lines) > 2) {
      throw new IOException(name + ": printed " + ours.lines + " lines, against " + peer.lines);
    }
    ratios.times(name, peer.seconds / ours.seconds);
  }

  private void writeInputs() throws IOException {
    write("urls", ROWS, CommandSection::url);
    write("list", ROWS / 10, i -> Workload.url(5 * i));
    write("small", 1_000, i -> "key" + i);
    write(
        "rows.csv",
        ROWS + 1,
        i ->
            i == 0
                ? "id,day,url,status,note"
                : i + "," + day(i) + "," + url(i - 1) + "," + status(i) + ",\"seen, once\"");
    write(
        "rows.jsonl",
        ROWS,
        i ->
            "{\"id\":%s,\"day\":\"%s\",\"url\":\"%s\",\"status\":%s,\"note\":\"seen, once\"}"
                .formatted(i + 1, day(i), url(i), status(i)));
    write("csv.sql", 1, i -> "copy (from 'rows.csv'" + IN_LIST + " (format csv);");
    write("json.sql", 1, i -> "copy (from 'rows.jsonl'" + IN_LIST + " (format json);");
  }

  /** Every other row repeats one of the rows before it. */
  private static String url(long row) {
    return Workload.url(row % 2 == 0 ? row / 2 : new SplittableRandom(row).nextLong(row / 2 + 1));
  }

  private static LocalDate day(long row) {
    return LocalDate.ofYearDay(2026, 1 + (int) (row % 365));
  }

  private static int status(long row) {
    return row % 7 == 0 ? 404 : 200;
  }

  private void write(String name, long lines, LongFunction<String> line) throws IOException {
    try (Writer out = Files.newBufferedWriter(shell.file(name))) {
      for (long i = 0; i < lines; i++) {
        out.append(line.apply(i)).append('\n');
      }
    }
  }

  /** Takes the median of some runs, each writing to a file: grep stops early on /dev/null. */
  private Cost time(String command, int runs) throws IOException, InterruptedException {
    List<Cost> costs = new ArrayList<>();
    for (int i = 0; i < runs; i++) {
      Files.deleteIfExists(shell.file("output"));
      long start = System.nanoTime();
      shell.run(
          command.replaceFirst("^(.*\\| )?", "$1exec /usr/bin/time -f %M -o resident ")
              + " > output");
      double seconds = (System.nanoTime() - start) / 1e9;
      long kibibytes = Long.parseLong(Files.readString(shell.file("resident")).strip());
      costs.add(new Cost(seconds, kibibytes * 1024 / 1e6, linesOfOutput()));
    }
    costs.sort(Comparator.comparingDouble(Cost::seconds));
    Cost median = costs.get(runs / 2);
    Timing seconds = Timing.of(costs.stream().mapToDouble(Cost::seconds).toArray());
    String shown = command.replaceFirst("java .*\\.report\\.", "java ").replace("|", "\\|");
    table.row("`" + shown + "`", runs > 1 ? seconds : median.seconds, median.megabytes);
    return median;
  }

  private long linesOfOutput() throws IOException {
    try (Stream<String> lines = Files.lines(shell.file("output"))) {
      return lines.count();
    }
  }
}
