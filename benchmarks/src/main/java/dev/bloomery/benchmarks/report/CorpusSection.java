package dev.bloomery.benchmarks.report;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Deduplicating and decontaminating a {@link TextCorpus} by n-grams, beside {@code jq}. The
 * variable {@code SHARDS} sets its size, from 1 to 26.
 */
final class CorpusSection {
  /** What a whole process took, and its MB of plain input for each second of any core. */
  private record Cost(double seconds, double speed, double residentMegabytes) {}

  /** A command that is followed by the names of the first so many shards. */
  private record Run(String name, String command, int shards, String suffix) {}

  private static final int SHARDS = Integer.parseInt(Shell.setting("SHARDS", "16"));

  /** Lookups change nothing, so links to the same shards serve as a larger corpus. */
  private static final int LINKS = 4 * SHARDS;

  private static final int TEST_ITEMS = 400;
  private static final String DEDUPE = "bloomery dedupe --field text --ngrams 13 --output-dir out ";
  private static final String CHECK = "bloomery check -v --field text --output-dir out ";

  /** A filter of 1 GB at the rate of 1%. */
  private static final String SIZED = DEDUPE + "-n 760M ";

  /** The filter, and 256 MB. */
  private static final String SMALL_HEAP = "env BLOOMERY_OPTS=-Xmx1256000000 ";

  private final Shell shell;
  private final Table table =
      new Table("Run", "Shards", "Cores", "Seconds", "MB per CPU second", "Peak resident MB");
  private final Ratios ratios = new Ratios();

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
    // The slow programs get fewer shards.
    int half = (SHARDS + 1) / 2;
    writeInputs(half);
    Cost jq = time(new Run("`jq -c .`", "jq -c . > out/all ", (SHARDS + 7) / 8, ""), 1, 3);
    Run plain = new Run("`dedupe`", SIZED, SHARDS, "");
    race(plain, scale(plain, 3), jq);
    scale(new Run("`dedupe`, zstd in and out", SIZED, SHARDS, ".zst"), 1);
    scale(new Run("`dedupe`, gzip in and out", SIZED, half, ".gz"), 1);
    time(new Run("`dedupe` in the filter's heap and 256 MB", SMALL_HEAP + SIZED, SHARDS, ""), 2, 1);
    time(new Run("`dedupe` without `-n`", DEDUPE, SHARDS, ""), 2, 1);
    Run small = new Run("`check`", CHECK + "items.bloom ", SHARDS, "");
    race(small, time(small, 2, 3), jq);
    // Loading the filter is a fixed cost, so the ratio depends on the corpus.
    for (int shards : new int[] {SHARDS, LINKS}) {
      Run large = new Run("`check`, filter of 1 GB", CHECK + "large.bloom ", shards, ".link");
      race(large, time(large, 2, 1), jq);
    }
    return "A shard has " + Math.round(shardMegabytes()) + " MB.\n\n" + table + ratios;
  }

  private void writeInputs(int gzipped) throws IOException, InterruptedException {
    TextCorpus corpus = new TextCorpus();
    for (int i = 0; i < SHARDS; i++) {
      corpus.writeShard(shell.file(i + ".jsonl"), i);
    }
    for (int i = 0; i < LINKS; i++) {
      shell.run("ln -sf %s.jsonl %s.jsonl.link".formatted(i % SHARDS, i));
    }
    corpus.writeItems(shell.file("items"), TEST_ITEMS);
    shell.run("zstd -qf " + names(SHARDS, "") + " & gzip -1kf " + names(gzipped, "") + "; wait $!");
    String build = "bloomery build --force --field text --ngrams 13 items -o ";
    shell.run(build + "items.bloom && " + build + "large.bloom -n 168M");
  }

  private static String names(int shards, String suffix) {
    return IntStream.range(0, shards).mapToObj(i -> i + ".jsonl" + suffix).collect(joining(" "));
  }

  /** The shards differ by less than 0.1%. */
  private double shardMegabytes() throws IOException {
    return Files.size(shell.file("0.jsonl")) / 1e6;
  }

  private void race(Run run, Cost ours, Cost jq) {
    ratios.times(
        "%s, %s shards: against `jq`, per CPU second".formatted(run.name, run.shards),
        ours.speed / jq.speed);
  }

  /** Deduplicates on one core and on two, which must give the same bytes. */
  private Cost scale(Run run, int times) throws IOException, InterruptedException {
    Cost one = time(run, 1, times);
    shell.run("cksum out/* > sums");
    Cost two = time(run, 2, times);
    shell.run("cksum out/* | cmp - sums");
    ratios.times(run.name + ": two cores against one", one.seconds / two.seconds);
    return two;
  }

  /** Takes the median of some runs. */
  private Cost time(Run run, int cores, int times) throws IOException, InterruptedException {
    List<Cost> costs = new ArrayList<>();
    for (int i = 0; i < times; i++) {
      shell.run("rm -rf out && mkdir out && sync");
      shell.run(
          "/usr/bin/time -f '%%e %%U %%S %%M' -o cost taskset -c 0-%s %s%s"
              .formatted(cores - 1, run.command, names(run.shards, run.suffix)));
      double[] figures =
          Arrays.stream(Files.readString(shell.file("cost")).strip().split(" "))
              .mapToDouble(Double::parseDouble)
              .toArray();
      double speed = run.shards * shardMegabytes() / (figures[1] + figures[2]);
      costs.add(new Cost(figures[0], speed, figures[3] * 1024 / 1e6));
    }
    costs.sort(Comparator.comparingDouble(Cost::seconds));
    Cost median = costs.get(times / 2);
    Timing seconds = Timing.of(costs.stream().mapToDouble(Cost::seconds).toArray());
    table.row(
        run.name,
        run.shards,
        cores,
        times > 1 ? seconds : median.seconds,
        median.speed,
        median.residentMegabytes);
    return median;
  }
}
