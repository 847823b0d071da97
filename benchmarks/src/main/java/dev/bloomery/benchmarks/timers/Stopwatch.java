package dev.bloomery.benchmarks.timers;

import dev.bloomery.benchmarks.subjects.Workload;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Times work that is too long to repeat under JMH, in a JVM of its own, and prints each figure as a
 * name and its samples.
 */
final class Stopwatch {
  static final int CHUNK = 8192;

  private static final int SAMPLES = 5;
  private static final long SAMPLE_NANOS = 200_000_000;

  private Stopwatch() {}

  /** Does one chunk after another for five samples, after three to warm up. */
  static void repeat(String name, Runnable chunk) {
    repeat(Map.of(name, chunk));
  }

  /** Has rivals take turns at each sample, so that a slow spell of the machine hits them all. */
  static void repeat(Map<String, Runnable> rivals) {
    Map<String, double[]> samples = new TreeMap<>();
    for (int sample = -3; sample < SAMPLES; sample++) {
      int place = Math.max(0, sample);
      rivals.forEach(
          (name, chunk) ->
              samples.computeIfAbsent(name, unused -> new double[SAMPLES])[place] = time(chunk));
    }
    samples.forEach(Stopwatch::print);
  }

  private static double time(Runnable chunk) {
    long start = System.nanoTime();
    long keys = 0;
    for (; System.nanoTime() - start < SAMPLE_NANOS; keys += CHUNK) {
      chunk.run();
    }
    return (double) (System.nanoTime() - start) / keys;
  }

  /** Hands over a range of keys in chunks, and returns the time that the taker needed for each. */
  static double feed(long from, long to, Consumer<long[]> taker) {
    long spent = 0;
    long[] keys = new long[CHUNK];
    for (long at = from; at < to; at += CHUNK) {
      keys = to - at < CHUNK ? new long[(int) (to - at)] : keys;
      Workload.keysFrom(at, keys);
      long start = System.nanoTime();
      taker.accept(keys);
      spent += System.nanoTime() - start;
    }
    return (double) spent / (to - from);
  }

  static void print(String name, double... samples) {
    System.out.println(
        name
            + Arrays.stream(samples)
                .mapToObj(sample -> " " + sample)
                .collect(Collectors.joining()));
  }
}
