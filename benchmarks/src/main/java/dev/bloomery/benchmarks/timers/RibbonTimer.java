package dev.bloomery.benchmarks.timers;

import static dev.bloomery.benchmarks.timers.Stopwatch.CHUNK;

import dev.bloomery.FilterKind;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.benchmarks.subjects.Workload;
import dev.bloomery.filters.Filters;
import dev.bloomery.fuse.FuseFilter;
import dev.bloomery.ribbon.RibbonFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Builds a fuse and a ribbon filter of the same keys, and then asks them. Usage: KEYS RATE. */
public final class RibbonTimer {
  private static final Keys<Long> KEYS = Keys.LONG;
  private static final int QUERIES = 1 << 22;

  private final long[] members;
  private final long[] queries;
  private final boolean[] answers = new boolean[QUERIES];
  private int asked;

  private RibbonTimer(int count) {
    members = new long[count];
    Workload.keysFrom(0, members);
    KEYS.hashLongs(members, count);
    queries = Arrays.stream(Workload.halfPresent(count, QUERIES)).map(Workload::key).toArray();
  }

  public static void main(String[] arguments) throws IOException {
    RibbonTimer timer = new RibbonTimer(Integer.parseInt(arguments[0]));
    double rate = Double.parseDouble(arguments[1]);
    NativeFilter<Long> fuse = timer.build(FilterKind.FUSE, rate);
    NativeFilter<Long> ribbon = timer.build(FilterKind.RIBBON, rate);
    timer.ask("fuse", (HashedFilter<Long>) fuse);
    timer.ask("ribbon", (HashedFilter<Long>) ribbon);

    Path file = Files.createTempFile("ribbon", ".bloom");
    try {
      ribbon.save(file);
      try (MappedFilter<Long> mapped = Filters.map(file, KEYS)) {
        timer.ask("mapped", mapped);
      }
    } finally {
      Files.delete(file);
    }
  }

  private NativeFilter<Long> build(FilterKind kind, double rate) {
    String name = kind == FilterKind.FUSE ? "fuse" : "ribbon";
    System.gc();
    long start = System.nanoTime();
    NativeFilter<Long> filter =
        kind == FilterKind.FUSE
            ? FuseFilter.buildFromHashes(KEYS, members, rate)
            : RibbonFilter.buildFromHashes(KEYS, members, rate);
    Stopwatch.print(name + "-build", (double) (System.nanoTime() - start) / members.length);
    Stopwatch.print(name + "-bits", 8.0 * Filters.toBytes(filter).length / members.length);
    return filter;
  }

  private void ask(String name, HashedFilter<Long> filter) {
    Stopwatch.repeat(
        name + "-batch",
        () -> {
          int at = nextChunk();
          filter.mightContainEach(queries, at, at + CHUNK, answers);
        });
    Stopwatch.repeat(
        name + "-single",
        () -> {
          for (int i = nextChunk(), end = i + CHUNK; i < end; i++) {
            answers[i] = filter.mightContainHash(KEYS.hashLong(queries[i]));
          }
        });
  }

  private int nextChunk() {
    asked = (asked + CHUNK) % QUERIES;
    return asked;
  }
}
