package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.AddableFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.cuckoo.CuckooFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.redis.internal.protocol.KeyCells;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.testing.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The kinds that grow, forget and remove answer as those on the heap do. */
class KindsTest extends OnOneServer {
  private static final Keys<String> SEEDED = Keys.STRING.withSeed(42);
  private static final Duration HOUR = Duration.ofHours(1);

  static List<BloomPlan> plans() {
    return List.of(
        BloomPlan.of(3, 0.01),
        BloomPlan.exact(1_007, 5),
        new BloomPlan(BloomPlan.Layout.BLOCKED, 3, 1_024, 24, 100, 0.1));
  }

  static List<FilterPlan> kinds() {
    return List.of(
        FilterPlan.of(FilterKind.SCALABLE, 50, 1e-6),
        FilterPlan.of(FilterKind.WINDOW, 1_000, 1e-6),
        FilterPlan.of(FilterKind.WINDOW, 1_000, 1e-6).withWindow(HOUR),
        FilterPlan.of(FilterKind.WINDOW, 20_000, 0.01).withWindow(HOUR),
        FilterPlan.of(FilterKind.COUNTING, 1_000, 1e-6));
  }

  @ParameterizedTest
  @MethodSource("plans")
  void countsAsTheHeapDoes(BloomPlan plan) {
    CountingBloomFilter<String> local = CountingBloomFilter.create(SEEDED, plan);
    var shared = (RedisCountingFilter<String>) link.filters(DEAF).create("f", local);
    Random random = new Random(1);
    for (int round = 0; round < 6; round++) {
      List<String> batch = random.ints(200, 0, 60).mapToObj(i -> "key" + i * i % 97).toList();
      boolean[] expected = new boolean[batch.size()];
      boolean[] answers = new boolean[batch.size()];
      if (round % 3 == 0) {
        local.addEach(batch, expected);
        shared.addEach(batch, answers);
      } else {
        local.removeEach(batch, expected);
        shared.removeEach(batch, answers);
      }
      assertThat(answers).isEqualTo(expected);
      assertThat(bytesOf(shared)).isEqualTo(bytesOf(local));
      assertThat(hits(shared, batch)).isEqualTo(hits(local, batch));
    }
    assertThat(shared.stats()).isEqualTo(local.stats());
  }

  @Test
  void countsUntilItsCountersStick() {
    RedisCountingFilter<String> filter = redis.openOrCreateCounting("f", SEEDED, 100, 1e-9);
    filter.addAll(Collections.nCopies(14, "often"));
    filter.addAll(Collections.nCopies(20, "stuck"));
    assertThat(List.of("often", "stuck", "never"))
        .map(filter::remove)
        .containsExactly(true, true, false);
    long[] counts = new long[3];
    filter.countEach(List.of("often", "stuck", "never"), counts);
    assertThat(counts).containsExactly(13, Long.MAX_VALUE, 0);
  }

  @ParameterizedTest
  @CsvSource({"10, 0.1", "300, 1e-6", "5000, 0.01"})
  void forgetsByCountAsTheHeapDoes(int capacity, double rate) {
    WindowFilter<String> local = WindowFilter.create(SEEDED, capacity, rate);
    RedisWindowFilter<String> shared = redis.openOrCreateWindow("f", SEEDED, capacity, rate);
    Random random = new Random(2);
    List<String> all = keys("key", capacity);
    for (int round = 0; round < 3; round++) {
      List<String> batch = random.ints(capacity * 3 / 5, 0, capacity).mapToObj(all::get).toList();
      boolean[] expected = new boolean[capacity];
      boolean[] answers = new boolean[capacity];
      local.addEach(batch, expected);
      shared.addEach(batch, answers);
      assertThat(answers).isEqualTo(expected);
      local.mightContainEach(all, expected);
      shared.mightContainEach(all, answers);
      assertThat(answers).isEqualTo(expected);
    }
    assertThat(shared.stats().estimatedKeys()).isEqualTo(local.stats().estimatedKeys());
    assertThat(hits(shared.download(), all)).isEqualTo(hits(local, all));
  }

  @Test
  void remembersForItsDurationThenFreesItsMemoryAndStartsAgain() {
    Duration window = Duration.ofMillis(300);
    RedisWindowFilter<String> filter = redis.openOrCreateWindow("f", SEEDED, 100, 1e-9, window);
    RedisFilter<String> sleeper = link.filters(DEAF).openAny("f", SEEDED);
    long start = System.nanoTime();
    assertThat(filter.add("a")).isTrue();
    Await.until("the key is forgotten", () -> !filter.mightContain("a"));
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(window);

    Await.until("the shards have expired", () -> shardKeys().isEmpty());
    assertThat(filter.mightContain("a")).isFalse();
    assertThat(filter.stats().estimatedKeys()).isZero();
    assertThat(filter.download().mightContain("a")).isFalse();
    start = System.nanoTime();
    assertThat(filter.add("a")).isTrue();
    boolean remembered = sleeper.mightContain("a");
    assertThat(remembered || System.nanoTime() - start > window.toNanos()).isTrue();
    assertThat(filter.duration()).contains(window);
  }

  @Test
  void keepsATimedWindowWithinTheFiltersDeadline() {
    RedisWindowFilter<String> filter = redis.openOrCreateWindow("f", SEEDED, 100, 1e-9, HOUR);
    filter.expireAfter(Duration.ofMinutes(10));
    filter.add("a");
    assertThat(allKeys()).allMatch(key -> admin.pttl(key) > 0 && admin.pttl(key) <= 600_000);
    filter.persist();
    assertThat(admin.pttl(shardKeys().get(0))).isBetween(3_500_000L, 5_500_000L);
  }

  @Test
  void growsOnceAmongRacersAndGivesEachKeyToOneOfThem() throws Exception {
    List<String> keys = keys("race", 4_000);
    AtomicIntegerArray wins = new AtomicIntegerArray(keys.size());
    RedisScalableFilter<String> sleeper =
        link.filters(DEAF).openOrCreateScalable("f", SEEDED, 10, 1e-9);
    Threads.race(
        4,
        host -> {
          RedisFilter<String> own = link.filters(DEAF).openAny("f", SEEDED);
          int length = host == 0 ? 50 : 500;
          for (int from = 0; from < keys.size(); from += length) {
            boolean[] answers = new boolean[length];
            own.addEach(keys.subList(from, from + length), answers);
            for (int i = 0; i < length; i++) {
              wins.addAndGet(from + i, answers[i] ? 1 : 0);
            }
          }
        });
    assertThat(IntStream.range(0, keys.size()).filter(i -> wins.get(i) != 1)).isEmpty();
    assertThat(hits(sleeper, keys)).isEqualTo(keys.size());
    assertThat(sleeper.stages()).isEqualTo(4);
    assertThat(shardKeys()).hasSize(4);
  }

  @Test
  void keepsItsRateWithEveryStageFullAndLooksUpInOneRoundTrip() {
    List<Integer> trips = new ArrayList<>();
    RedisScalableFilter<String> filter =
        link.filters(DEAF, requests -> trips.add(requests.size()))
            .openOrCreateScalable("f", SEEDED, 50, 0.05);
    int count = 50 + 800 + 12_500;
    filter.addAll(keys("in", count));
    assertThat(filter.stages()).isEqualTo(3);
    assertThat(hits(filter, keys("in", count))).isEqualTo(count);
    assertRateAtMost(hits(filter, keys("out", 30_000)), 30_000, 0.05);
    trips.clear();
    filter.mightContain("one");
    // Three headers and the last stage's cells: the full stages are copied by now.
    int cells = KeyCells.cellsPerKey(filter.tracker().known().live().last());
    assertThat(trips).singleElement().matches(reads -> reads <= 3 + cells);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void goesFromAFileToRedisAndBackAndOn(FilterPlan plan, @TempDir Path folder) throws IOException {
    NativeFilter<String> local = Filters.create(SEEDED, plan);
    ((AddableFilter<String>) local).addAll(keys("heap", 400));
    local.metadata().put("source", "żółć");
    local.save(folder.resolve("up"));

    assertThat(redis.create("f", folder.resolve("up")).kind()).isEqualTo(plan.kind());
    RedisFilter<String> shared = redis.openOrCreate("f", Keys.STRING, plan, new Metadata());
    assertThat(hits(shared, keys("heap", 400))).isEqualTo(400);
    assertThat(shared.filterPlan()).isEqualTo(plan);
    assertThat(shared.add("heap/7")).isFalse();
    shared.addAll(keys("redis", 500));
    shared.save(folder.resolve("down"));

    NativeFilter<String> back = Filters.load(folder.resolve("down"), Keys.STRING);
    assertThat(hits(back, keys("heap", 400)) + hits(back, keys("redis", 500))).isEqualTo(900);
    assertThat(hits(back, keys("out", 2_000)))
        .isEqualTo(hits(shared, keys("out", 2_000)))
        .isLessThan(3);
    assertThat(back.metadata().get("source")).contains("żółć");
    assertThat(back.stats().estimatedKeys()).isEqualTo(shared.stats().estimatedKeys());

    redis.replace("f", local);
    assertThat(hits(shared, keys("heap", 400)) + hits(shared, keys("redis", 500))).isEqualTo(400);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void neverReadsALostShardAsAbsent(FilterPlan plan) {
    RedisFilter<String> filter = redis.create("f", SEEDED, plan, new Metadata());
    filter.addAll(keys("in", 200));
    String shard = shardKeys().get(0);
    admin.del(shard);
    assertThatThrownBy(() -> filter.mightContain("in/0")).isInstanceOf(FilterLostException.class);
    assertThatThrownBy(() -> filter.add("new")).isInstanceOf(FilterLostException.class);
    assertThatThrownBy(filter::stats).isInstanceOf(FilterLostException.class);
    assertThatThrownBy(() -> bytesOf(filter)).isInstanceOf(FilterLostException.class);
    assertThat(admin.exists(shard)).isFalse();
    assertThat(redis.delete("f")).isTrue();
    assertThat(allKeys()).isEmpty();
  }

  @Test
  void refusesAnotherKindOrWindowByName() {
    RedisFilter<String> window = redis.openOrCreateWindow("f", SEEDED, 100, 0.01, HOUR);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> redis.open("f"))
        .withMessageContainingAll("window", "openAny");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> redis.openOrCreateCounting("f", SEEDED, 100, 0.01))
        .withMessageContainingAll("window", "counting");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> redis.openOrCreateWindow("f", SEEDED, 100, 0.01))
        .withMessageContainingAll("PT1H", "by count");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> redis.create("g", CuckooFilter.create(SEEDED, 100, 0.01)))
        .withMessageContainingAll("cuckoo", "scalable");
    redis.replace("f", SEEDED, SMALL);
    assertThatThrownBy(() -> window.add("a")).hasMessageContaining("another kind");
  }

  @Test
  void keepsSmallFiltersWithinFourKibibytesAndOpensOneInOneRoundTrip() {
    checkSmallFilters(100);
  }

  @Test
  @Tag("slow")
  void keepsTenThousandSmallFiltersWithinFourKibibytesEach() {
    checkSmallFilters(10_000);
  }

  private void checkSmallFilters(int count) {
    BloomPlan plan = BloomPlan.of(1_000, 0.01);
    redis.create("warms up", SEEDED, plan).add("a");
    long before = usedMemory();
    for (int i = 0; i < count; i++) {
      redis.openOrCreate("tenant:" + i, SEEDED, plan).add("a");
    }
    assertThat((usedMemory() - before) / count).isLessThanOrEqualTo(4_096);

    AtomicInteger trips = new AtomicInteger();
    RedisFilters counted = link.filters(DEAF, requests -> trips.incrementAndGet());
    assertThat(counted.openOrCreate("tenant:7", SEEDED, 1_000, 0.01).mightContain("a")).isTrue();
    assertThat(trips).hasValue(2);
  }

  private static long usedMemory() {
    return Long.parseLong(admin.info("memory").replaceAll("(?s).*?used_memory:(\\d+).*", "$1"));
  }
}
