package dev.bloomery.benchmarks.report;

import dev.bloomery.benchmarks.subjects.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/**
 * Times work on a Redis server, by the wall clock and by the server's own processor time.
 *
 * @param admin a connection that does nothing but ask for the latter
 */
record RedisMeter(Jedis admin, Executor threads) {
  static final int THREADS = 64;
  static final int BATCH = 1_000;

  private static final int WARM_UP_ROUNDS = 6;
  private static final int TIMED_ROUNDS = 9;
  static final int ROUNDS = WARM_UP_ROUNDS + TIMED_ROUNDS;

  /**
   * The medians of the timed rounds.
   *
   * @param speed thousands of keys per second
   * @param serverMicros the server's processor time for each key
   */
  record Cost(double speed, double serverMicros) {}

  /** Returns a round that hands its keys over in batches, from one thread. */
  Consumer<List<String>> inBatches(Consumer<List<String>> work) {
    return urls -> {
      for (int at = 0; at < urls.size(); at += BATCH) {
        work.accept(urls.subList(at, Math.min(urls.size(), at + BATCH)));
      }
    };
  }

  /** Returns a round that hands its keys over one by one, from many threads. */
  Consumer<List<String>> singly(Consumer<String> work) {
    return urls ->
        IntStream.range(0, THREADS)
            .mapToObj(thread -> CompletableFuture.runAsync(share(urls, thread, work), threads))
            .toList()
            .forEach(CompletableFuture::join);
  }

  private static Runnable share(List<String> urls, int thread, Consumer<String> work) {
    return () -> {
      for (int i = thread; i < urls.size(); i += THREADS) {
        work.accept(urls.get(i));
      }
    };
  }

  /** Has rivals take turns at each round, so that a slow spell of the machine hits them all. */
  List<Cost> measure(long[] numbers, List<Consumer<List<String>>> rivals) {
    int perRound = numbers.length / ROUNDS;
    double[][] speeds = new double[rivals.size()][ROUNDS];
    double[][] serverMicros = new double[rivals.size()][ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      List<String> urls =
          Arrays.stream(numbers, i * perRound, (i + 1) * perRound).mapToObj(Workload::url).toList();
      for (int rival = 0; rival < rivals.size(); rival++) {
        double secondsBefore = serverSeconds();
        long start = System.nanoTime();
        rivals.get(rival).accept(urls);
        speeds[rival][i] = perRound * 1e6 / (System.nanoTime() - start);
        serverMicros[rival][i] = (serverSeconds() - secondsBefore) * 1e6 / perRound;
      }
    }
    return IntStream.range(0, rivals.size())
        .mapToObj(rival -> new Cost(timedMedian(speeds[rival]), timedMedian(serverMicros[rival])))
        .toList();
  }

  private static double timedMedian(double[] rounds) {
    Arrays.sort(rounds, WARM_UP_ROUNDS, ROUNDS);
    return rounds[WARM_UP_ROUNDS + TIMED_ROUNDS / 2];
  }

  private double serverSeconds() {
    return admin
        .info("cpu")
        .lines()
        .filter(line -> line.startsWith("used_cpu_sys:") || line.startsWith("used_cpu_user:"))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(':') + 1)))
        .sum();
  }
}
