package dev.bloomery.example;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.LettuceFilters;
import dev.bloomery.redis.testing.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The time that monitoring takes to learn how full a guard of 1 GB is. */
public final class FillBenchmark {
  private static final FilterPlan PLAN = FilterPlan.of(FilterKind.BLOOM, 500_000_000, 0.001);
  private static final int KEYS = 2_000_000;
  private static final LookupGuard.Scan<Long, RuntimeException> SCAN =
      keys -> LongStream.range(0, KEYS).forEach(keys::accept);

  private FillBenchmark() {}

  public static void main(String[] arguments) throws InterruptedException {
    System.out.printf(Locale.ROOT, "| A filter with %,d keys | GB | µs | Estimated keys |%n", KEYS);
    System.out.println("|---|--:|--:|--:|");
    scan();
    sample("`guard.fill()`, heap", LookupGuard.create(Keys.LONG, PLAN));
    try (RedisServer redis = RedisServer.start();
        RedisClient client = RedisClient.create(RedisURI.create(RedisServer.HOST, redis.port()))) {
      sample(
          "`guard.fill()`, Redis on loopback",
          LookupGuard.over(
              LettuceFilters.using(client.connect())
                  .generations("f", Keys.LONG, PLAN, Duration.ZERO, Duration.ofSeconds(5))));
    }
  }

  private static void scan() {
    BloomFilter<Long> filter = BloomFilter.create(Keys.LONG, PLAN.capacity(), PLAN.rate());
    SCAN.forEachKey(filter::add);
    print("`filter.stats()`, heap", 1, filter::stats);
  }

  private static void sample(String name, LookupGuard<Long> guard) throws InterruptedException {
    guard.rebuild(SCAN);
    print(name, 200, () -> guard.fill().orElseThrow());
  }

  private static void print(String name, int calls, Supplier<FilterStats> figure) {
    Samples micros = new Samples();
    FilterStats stats = null;
    for (int round = -3; round < 5; round++) {
      long start = System.nanoTime();
      for (int i = 0; i < calls; i++) {
        stats = figure.get();
      }
      if (round >= 0) {
        micros.add((System.nanoTime() - start) / 1e3 / calls);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f | %s | %,d |%n",
        name,
        stats.bits() / 8e9,
        micros,
        stats.estimatedKeys());
  }
}
