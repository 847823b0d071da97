package dev.bloomery.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Deduplicating and decontaminating a {@link TextCorpus} by n-grams, beside {@code jq}. */
final class CorpusSection {
  /** What a whole process took. The CPU seconds are those of all its threads and of the system. */
  private record Cost(double seconds, double cpuSeconds, double residentMegabytes) {}

  private static final int SHARDS = 8;
  private static final int TEST_ITEMS = 400;
  private static final String DEDUPE = "bloomery dedupe --field text --ngrams 13 --output-dir out ";
  private static final String CHECK = "bloomery check -v --field text --output-dir out ";

  /** A filter of 1 GB at the rate of 1%. */
  private static final String SIZED = DEDUPE + "-n 760M ";

  /** The filter, and 256 MB. */
  private static final String SMALL_HEAP = "env BLOOMERY_OPTS=-Xmx1256000000 ";

  private final Shell shell;
  private final Table table =
      new Table("Run", "Cores", "Seconds", "MB per CPU second", "Peak resident MB");
  private final Ratios ratios = new Ratios();
  private double megabytes;

  private CorpusSection(Shell shell) {
    this.shell = shell;
  }

  static String measure() throws IOException, InterruptedException {
    try (Shell shell = new Shell()) {
      return new CorpusSection(shell).compare();
    }
  }

  private String compare() throws IOException, InterruptedException {
    shell.run("jq --version >&2 && zstd --version >&2");
    writeInputs();
    Cost jq = time("`jq -c .`", 1, 1, "jq -c . *.jsonl > out/all");
    race("`dedupe`", jq, scale("`dedupe`", 3, "*.jsonl"));
    scale("`dedupe`, zstd in and out", 3, "*.zst");
    scale("`dedupe`, gzip in and out", 1, "*.gz");
    time("`dedupe`, with 256 MB of heap beside the filter", 2, 1, SMALL_HEAP + SIZED + "*.jsonl");
    time("`dedupe` without `-n`", 2, 1, DEDUPE + "*.jsonl");
    race("`check`", jq, time("`check`", 2, 3, CHECK + "items.bloom *.jsonl"));
    String large = "`check`, filter of 1 GB";
    race(large, jq, time(large, 2, 3, CHECK + "large.bloom *.jsonl"));
    return "The corpus has " + Math.round(megabytes) + " MB.\n\n" + table + ratios;
  }

  private void writeInputs() throws IOException, InterruptedException {
    TextCorpus corpus = new TextCorpus();
    for (int i = 0; i < SHARDS; i++) {
      corpus.writeShard(shell.file(i + ".jsonl"), i);
      megabytes += Files.size(shell.file(i + ".jsonl")) / 1e6;
    }
    corpus.writeItems(shell.file("items"), TEST_ITEMS);
    shell.run("zstd -qf *.jsonl && ls *.jsonl | xargs -P2 -n1 gzip -kf");
    String build = "bloomery build --force --field text --ngrams 13 items -o ";
    shell.run(build + "items.bloom && " + build + "large.bloom -n 163M");
  }

  private void race(String name, Cost jq, Cost ours) {
    ratios.times(name + " against `jq`, per CPU second", jq.cpuSeconds / ours.cpuSeconds);
  }

  /** Deduplicates on one core and on two, which must give the same bytes. */
  private Cost scale(String name, int runs, String shards)
      throws IOException, InterruptedException {
    Cost one = time(name, 1, runs, SIZED + shards);
    shell.run("cksum out/* > sums");
    Cost two = time(name, 2, runs, SIZED + shards);
    shell.run("cksum out/* | cmp - sums");
    ratios.times(name + ": two cores against one", one.seconds / two.seconds);
    return two;
  }

  /** Takes the median of some runs. */
  private Cost time(String name, int cores, int runs, String command)
      throws IOException, InterruptedException {
    List<Cost> costs = new ArrayList<>();
    for (int i = 0; i < runs; i++) {
      shell.run("rm -rf out && mkdir out && sync");
      shell.run(
          "/usr/bin/time -f '%e %U %S %M' -o cost taskset -c 0-" + (cores - 1) + " " + command);
      double[] figures =
          Arrays.stream(Files.readString(shell.file("cost")).strip().split(" "))
              .mapToDouble(Double::parseDouble)
              .toArray();
      costs.add(new Cost(figures[0], figures[1] + figures[2], figures[3] * 1024 / 1e6));
    }
    costs.sort(Comparator.comparingDouble(Cost::seconds));
    Cost median = costs.get(runs / 2);
    Timing seconds = Timing.of(costs.stream().mapToDouble(Cost::seconds).toArray());
    table.row(
        name,
        cores,
        runs > 1 ? seconds : median.seconds,
        megabytes / median.cpuSeconds,
        median.residentMegabytes);
    return median;
  }
}
