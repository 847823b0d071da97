package dev.bloomery.benchmarks.timers;

import static dev.bloomery.benchmarks.timers.Stopwatch.CHUNK;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.CountView;
import dev.bloomery.CountableFilter;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.benchmarks.subjects.Kind;
import dev.bloomery.benchmarks.subjects.Workload;
import dev.bloomery.fuse.FuseFilter;
import java.util.Arrays;
import java.util.function.Consumer;

/** Fills one kind to its capacity at 1%, and then asks it. Usage: KIND KEYS. */
public final class KindTimer {
  private static final double RATE = 0.01;
  private static final int STRETCHES = 20;
  private static final Keys<Long> KEYS = Keys.LONG;

  private final long count;
  private final long[] queries;
  private final long[] hashes = new long[CHUNK];
  private final long[] counts = new long[CHUNK];
  private final boolean[] answers = new boolean[CHUNK];
  private int asked;

  private KindTimer(long count) {
    this.count = count;
    this.queries = Arrays.stream(Workload.halfPresent(count, 1 << 22)).map(Workload::key).toArray();
  }

  public static void main(String[] arguments) {
    Kind kind = Kind.valueOf(arguments[0]);
    KindTimer timer = new KindTimer(Long.parseLong(arguments[1]));
    timer.ask(kind == Kind.FUSE ? timer.build() : timer.fill(kind.empty(timer.count, RATE)));
  }

  /** Adds get dearer as some kinds fill, so every stretch of the fill has some single ones. */
  private HashedFilter<Long> fill(AddableHashedFilter<Long> filter) {
    Consumer<long[]> batch =
        keys -> {
          KEYS.hashLongs(keys, keys.length);
          filter.addEachHash(keys, 0, keys.length, answers);
        };
    Consumer<long[]> singly =
        keys -> {
          for (int i = 0; i < keys.length; i++) {
            answers[i] = filter.addHash(KEYS.hashLong(keys[i]));
          }
        };
    double batches = 0;
    double singles = 0;
    long stretch = count / STRETCHES;
    for (long start = 0; start < count; start += stretch) {
      long middle = start + stretch / 2;
      long after = middle + stretch / 25;
      batches += Stopwatch.feed(start, middle, batch);
      singles += Stopwatch.feed(middle, after, singly);
      batches += Stopwatch.feed(after, start + stretch, batch);
    }
    Stopwatch.print("batch-add", batches / 2 / STRETCHES);
    Stopwatch.print("single-add", singles / STRETCHES);
    return filter;
  }

  private HashedFilter<Long> build() {
    long[] all = new long[Math.toIntExact(count)];
    Workload.keysFrom(0, all);
    long start = System.nanoTime();
    KEYS.hashLongs(all, all.length);
    HashedFilter<Long> filter = FuseFilter.buildFromHashes(KEYS, all, RATE);
    Stopwatch.print("batch-add", (double) (System.nanoTime() - start) / count);
    return filter;
  }

  private void ask(HashedFilter<Long> filter) {
    Stopwatch.repeat(
        "batch-lookup", () -> filter.mightContainEachHash(nextHashes(), 0, CHUNK, answers));
    Stopwatch.repeat(
        "single-lookup",
        () -> {
          for (int i = 0, at = nextChunk(); i < CHUNK; i++) {
            answers[i] = filter.mightContainHash(KEYS.hashLong(queries[at + i]));
          }
        });
    if (filter instanceof CountableFilter<?>) {
      @SuppressWarnings("unchecked")
      CountableFilter<Long> counting = (CountableFilter<Long>) filter;
      Stopwatch.repeat(
          "single-count",
          () -> {
            for (int i = 0, at = nextChunk(); i < CHUNK; i++) {
              counts[i] = counting.count(queries[at + i]);
            }
          });
      CountView<?> view = (CountView<?>) filter;
      Stopwatch.repeat("batch-count", () -> view.countEachHash(nextHashes(), 0, CHUNK, counts));
    }
  }

  private int nextChunk() {
    asked = (asked + CHUNK) % queries.length;
    return asked;
  }

  private long[] nextHashes() {
    System.arraycopy(queries, nextChunk(), hashes, 0, CHUNK);
    KEYS.hashLongs(hashes, CHUNK);
    return hashes;
  }
}
