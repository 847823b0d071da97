package dev.bloomery.benchmarks.timers;

import dev.bloomery.benchmarks.subjects.Ours;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Times 1, 2 and 64 threads that add different keys to one empty filter, by the wall clock: JMH
 * sums each thread's own rate, which flatters threads that take turns on a core. Usage:
 * NATIVE|BATCH|SINGLE KEYS.
 */
public final class SharedAddTimer {
  private static final int[] THREADS = {1, 2, 64};
  private static final int SAMPLES = 5;

  private SharedAddTimer() {}

  public static void main(String[] arguments) throws InterruptedException {
    boolean batches = !arguments[0].equals("SINGLE");
    long capacity = Long.parseLong(arguments[1]);
    LongBloomFilter filter =
        arguments[0].equals("NATIVE")
            ? Ours.inC(capacity, 0.01)
            : BloomFilter.ofLongs(capacity, 0.01);
    Consumer<long[]> singly =
        keys -> {
          for (long key : keys) {
            filter.add(key);
          }
        };
    double[][] samples = new double[THREADS.length][SAMPLES];
    for (int sample = -1; sample < SAMPLES; sample++) {
      for (int i = 0; i < THREADS.length; i++) {
        filter.clear();
        samples[i][Math.max(0, sample)] =
            race(THREADS[i], batches ? 48_000_000 : 9_600_000, batches ? filter::addAll : singly);
      }
    }
    for (int i = 0; i < THREADS.length; i++) {
      Stopwatch.print(Integer.toString(THREADS[i]), samples[i]);
    }
  }

  private static double race(int count, long keys, Consumer<long[]> adder)
      throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long from = keys / count * i;
      threads.add(new Thread(() -> Stopwatch.feed(from, from + keys / count, adder)));
    }
    long start = System.nanoTime();
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    return (double) (System.nanoTime() - start) / keys;
  }
}
