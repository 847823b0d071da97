package dev.bloomery.benchmarks.timers;

import com.sun.management.ThreadMXBean;
import dev.bloomery.Keys;
import dev.bloomery.benchmarks.subjects.Workload;
import dev.bloomery.growing.GrowingFilter;
import java.lang.management.ManagementFactory;
import java.util.stream.LongStream;

/**
 * Follows a growing filter's size, rate and longest add from empty, and then through turnovers of
 * its keys. Usage: KEYS RATE.
 */
public final class GrowthMeter {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int SMALLEST = 1_000_000;
  private static final int STEP = 10_000;
  private static final int TIMED_ADDS = 100;
  private static final int TURNOVERS = 20;
  private static final int QUERIES = 5_000_000;

  private final GrowingFilter<Long> filter;
  private long longestNanos;
  private long mostAllocated;

  private GrowthMeter(double rate) {
    filter = GrowingFilter.create(Keys.LONG, rate);
  }

  public static void main(String[] arguments) {
    double rate = Double.parseDouble(arguments[1]);
    turnOver(GrowingFilter.create(Keys.LONG, rate));
    long before = THREADS.getCurrentThreadAllocatedBytes();
    GrowthMeter meter = new GrowthMeter(rate);
    Stopwatch.print("empty-bytes", (double) (THREADS.getCurrentThreadAllocatedBytes() - before));
    meter.grow(Long.parseLong(arguments[0]));
  }

  private void grow(long count) {
    long heapBefore = usedHeap();
    double mostBits = 0;
    for (long keys = STEP; keys <= count; keys += STEP) {
      addSingly(keys - STEP, keys);
      if (keys >= SMALLEST) {
        mostBits = Math.max(mostBits, (double) filter.stats().bits() / keys);
      }
    }
    Stopwatch.print("most-bits", mostBits);
    Stopwatch.print("last-bits", (double) filter.stats().bits() / count);
    Stopwatch.print("heap-bits", (double) (usedHeap() - heapBefore) * Byte.SIZE / count);
    Stopwatch.print("longest-add", longestNanos / 1e3);
    Stopwatch.print("most-allocated", (double) mostAllocated);
    printRates("grown", filter, count);
  }

  /** The thread's own clock leaves out collections, but is too slow to read for every add. */
  private void addSingly(long from, long to) {
    for (long first = from; first < to; first += TIMED_ADDS) {
      long start = THREADS.getCurrentThreadCpuTime();
      for (long number = first; number < first + TIMED_ADDS; number++) {
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        filter.addHash(Keys.LONG.hashLong(Workload.key(number)));
        mostAllocated =
            Math.max(mostAllocated, THREADS.getCurrentThreadAllocatedBytes() - allocated);
      }
      longestNanos = Math.max(longestNanos, THREADS.getCurrentThreadCpuTime() - start);
    }
  }

  private static void turnOver(GrowingFilter<Long> filter) {
    long end = (TURNOVERS + 1L) * SMALLEST;
    long[] hashes = new long[STEP];
    boolean[] answers = new boolean[STEP];
    for (long at = 0; at < end; at += STEP) {
      if (at >= SMALLEST) {
        filter.removeEachHash(hashesFrom(at - SMALLEST, hashes), 0, STEP, answers);
      }
      filter.addEachHash(hashesFrom(at, hashes), 0, STEP, answers);
    }
    Stopwatch.print("turned-lost", (double) (SMALLEST - hits(filter, end - SMALLEST, SMALLEST)));
    printRates("turned", filter, end);
  }

  private static void printRates(String name, GrowingFilter<Long> filter, long firstAbsent) {
    Stopwatch.print(name + "-rate", filter.stats().currentRate());
    Stopwatch.print(name + "-measured", (double) hits(filter, firstAbsent, QUERIES) / QUERIES);
  }

  private static long[] hashesFrom(long first, long[] hashes) {
    Workload.keysFrom(first, hashes);
    Keys.LONG.hashLongs(hashes, hashes.length);
    return hashes;
  }

  private static long hits(GrowingFilter<Long> filter, long first, long count) {
    return LongStream.range(first, first + count)
        .map(Workload::key)
        .filter(filter::mightContain)
        .count();
  }

  private static long usedHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
