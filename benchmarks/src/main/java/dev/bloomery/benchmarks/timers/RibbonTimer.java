package dev.bloomery.benchmarks.timers;

import static dev.bloomery.benchmarks.timers.Stopwatch.CHUNK;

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
import java.util.Map;
import java.util.function.Function;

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
    FuseFilter<Long> fuse = timer.build("fuse", all -> FuseFilter.buildFromHashes(KEYS, all, rate));
    RibbonFilter<Long> ribbon =
        timer.build("ribbon", all -> RibbonFilter.buildFromHashes(KEYS, all, rate));
    Stopwatch.repeat(
        Map.of("fuse-batch", timer.inBatches(fuse), "ribbon-batch", timer.inBatches(ribbon)));
    Stopwatch.repeat(
        Map.of("fuse-single", timer.singly(fuse), "ribbon-single", timer.singly(ribbon)));

    Path file = Files.createTempFile("ribbon", ".bloom");
    try {
      ribbon.save(file);
      try (MappedFilter<Long> mapped = Filters.map(file, KEYS)) {
        Stopwatch.repeat("mapped-batch", timer.inBatches(mapped));
        Stopwatch.repeat("mapped-single", timer.singly(mapped));
      }
    } finally {
      Files.delete(file);
    }
  }

  private <F extends NativeFilter<Long>> F build(String name, Function<long[], F> builder) {
    System.gc();
    long start = System.nanoTime();
    F filter = builder.apply(members);
    Stopwatch.print(name + "-build", (double) (System.nanoTime() - start) / members.length);
    Stopwatch.print(name + "-bits", 8.0 * Filters.toBytes(filter).length / members.length);
    return filter;
  }

  private Runnable inBatches(HashedFilter<Long> filter) {
    return () -> {
      int at = nextChunk();
      filter.mightContainEach(queries, at, at + CHUNK, answers);
    };
  }

  private Runnable singly(HashedFilter<Long> filter) {
    return () -> {
      for (int i = nextChunk(), end = i + CHUNK; i < end; i++) {
        answers[i] = filter.mightContainHash(KEYS.hashLong(queries[i]));
      }
    };
  }

  private int nextChunk() {
    asked = (asked + CHUNK) % QUERIES;
    return asked;
  }
}
