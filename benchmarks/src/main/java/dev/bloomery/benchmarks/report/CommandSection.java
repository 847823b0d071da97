package dev.bloomery.benchmarks.report;

import dev.bloomery.benchmarks.subjects.Workload;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** The command beside the tools that it replaces, as whole processes on generated files. */
final class CommandSection {
  private record Cost(double seconds, double megabytes) {}

  private final Path folder;
  private final Table table = new Table("Command", "Seconds", "Peak resident MB");

  private CommandSection(Path folder) {
    this.folder = folder;
  }

  static String measure() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("bloomery");
    try {
      return new CommandSection(folder).compare();
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(folder);
    }
  }

  private String compare() throws IOException, InterruptedException {
    writeInputs();
    run("bloomery build -o list.bloom list && bloomery build -o small.bloom small");
    Cost sort = time("sort -u urls", 3);
    Cost sized = time("bloomery dedupe -n 12M urls", 5);
    Cost growing = time("bloomery dedupe urls", 5);
    Cost grep = time("grep -Fxf list urls", 1);
    Cost check = time("bloomery check list.bloom urls", 5);
    Cost parser = time("java " + ParseCsv.class.getName() + " rows.csv", 3);
    Cost csv = time("bloomery check list.bloom --column url rows.csv", 3);
    Cost bare = time("java -cp $CLASSES " + Idle.class.getName(), 21);
    Cost one = time("bloomery check small.bloom -k key7", 21);
    Targets targets = new Targets();
    targets.atLeast("`dedupe -n 12M` against `sort -u`", sort.seconds / sized.seconds, 6);
    targets.atMost("`dedupe -n 12M`, resident memory", sized.megabytes, 250, " MB");
    targets.atLeast("`dedupe` against `sort -u`", sort.seconds / growing.seconds, 3);
    targets.atLeast("`check` against `grep -Fxf`", grep.seconds / check.seconds, 20);
    targets.atMost("CSV screening time over the parser's", csv.seconds / parser.seconds, 1.3, "×");
    targets.atMost("`check -k` time over a bare JVM's", one.seconds / bare.seconds, 3, "×");
    return table.toString() + targets;
  }

  private void writeInputs() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    // Every other line repeats one of the lines before it.
    write("urls", 20_000_000, i -> Workload.url(i % 2 == 0 ? i / 2 : random.nextLong(i / 2 + 1)));
    write("list", 2_000_000, i -> Workload.url(5 * i));
    write("small", 1_000, i -> "key" + i);
    write(
        "rows.csv",
        10_000_001,
        i -> i == 0 ? "id,url,note" : i + "," + Workload.url(i) + ",\"seen, once\"");
  }

  private void write(String name, long lines, LongFunction<String> line) throws IOException {
    try (Writer out = Files.newBufferedWriter(folder.resolve(name))) {
      for (long i = 0; i < lines; i++) {
        out.append(line.apply(i)).append('\n');
      }
    }
  }

  /** Takes the median of some runs, each writing to a file: grep stops early on /dev/null. */
  private Cost time(String command, int runs) throws IOException, InterruptedException {
    List<Cost> costs = new ArrayList<>();
    for (int i = 0; i < runs; i++) {
      Files.deleteIfExists(folder.resolve("output"));
      long start = System.nanoTime();
      run("exec /usr/bin/time -f %M -o resident " + command + " > output");
      double seconds = (System.nanoTime() - start) / 1e9;
      long kibibytes = Long.parseLong(Files.readString(folder.resolve("resident")).strip());
      costs.add(new Cost(seconds, kibibytes * 1024 / 1e6));
    }
    costs.sort(Comparator.comparingDouble(Cost::seconds));
    Cost median = costs.get(runs / 2);
    String shown = command.replaceFirst("java .*\\.report\\.", "java ");
    table.row("`" + shown + "`", median.seconds, median.megabytes);
    return median;
  }

  private void run(String command) throws IOException, InterruptedException {
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", command).directory(folder.toFile());
    Path root = Path.of("").toAbsolutePath();
    String classes = root.resolve("benchmarks/target/classes").toString();
    shell.environment().put("LC_ALL", "C");
    shell.environment().put("PATH", root + ":" + System.getenv("PATH"));
    shell.environment().put("CLASSES", classes);
    shell.environment().put("CLASSPATH", classes + ":" + System.getProperty("java.class.path"));
    int status = shell.inheritIO().start().waitFor();
    if (status != 0) {
      throw new IOException(command + " exited with " + status);
    }
  }
}
