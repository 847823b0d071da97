package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.redis.internal.layout.Settings;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.testing.Threads;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** New contents under traffic. */
class RebuildTest extends OnOneServer {
  private RedisBloomFilter<String> filter;

  @BeforeEach
  void create() {
    filter = createSmall();
    filter.add("old");
  }

  @Test
  void keepsWhatIsScannedOrAddedMeanwhileAndDropsTheRest() {
    RedisBloomFilter<String> adder = open(DEAF);
    RedisBloomFilter<String> sleeper = open(DEAF);
    try (RedisRebuild<String> rebuild = filter.rebuild(50_000, 1e-9)) {
      rebuild.addAll(keys("scanned", 3_000));
      assertThat(adder.add("meanwhile")).isTrue();
      assertThat(adder.add("meanwhile")).isFalse();
      assertThat(adder.mightContain("old")).isTrue();
      assertThat(hits(adder, keys("scanned", 3_000))).isZero();
      rebuild.commit();
      assertThatIllegalStateException().isThrownBy(() -> rebuild.addAll(List.of("late")));
    }
    assertThat(sleeper.mightContain("old")).isFalse();
    assertThat(sleeper.mightContain("meanwhile")).isTrue();
    assertThat(hits(adder, keys("scanned", 3_000))).isEqualTo(3_000);
    assertThat(sleeper.plan()).isEqualTo(BloomPlan.of(50_000, 1e-9));
    assertThat(allKeys()).hasSize(3);
  }

  @Test
  void hidesNoKeyAndLosesNoAddThroughAHundredSwaps() throws Exception {
    List<String> constant = List.copyOf(keys("in", 500));
    Set<String> source = ConcurrentHashMap.newKeySet();
    source.addAll(constant);
    filter.addAll(constant);
    AtomicBoolean swapping = new AtomicBoolean(true);
    Threads.race(
        6,
        thread -> {
          RedisBloomFilter<String> own = open(DEAF);
          if (thread == 0) {
            try {
              IntStream.range(0, 100).forEach(swap -> rebuildFrom(own, source, swap));
            } finally {
              swapping.set(false);
            }
          }
          for (int i = 0; swapping.get(); i++) {
            if (thread == 1) {
              source.add("live" + i % 500);
              own.add("live" + i % 500);
              assertThat(own.mightContain("live" + i % 500)).isTrue();
            } else {
              assertThat(hits(own, constant)).isEqualTo(constant.size());
            }
            Thread.sleep(5);
          }
        });
    assertThat(hits(filter, List.copyOf(source))).isEqualTo(source.size());
  }

  private static void rebuildFrom(RedisBloomFilter<String> filter, Set<String> source, int swap) {
    try (RedisRebuild<String> rebuild = filter.rebuild(10_000 + 500L * swap, 0.01)) {
      rebuild.addAll(source);
      rebuild.commit();
    }
  }

  @Test
  void allowsOneAtATimeAndLeavesNothingOfAnAbandonedOne() {
    List<String> before = allKeys();
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      assertThatIllegalStateException()
          .isThrownBy(open(DEAF)::rebuild)
          .withMessageContaining("already running");
      filter.add("meanwhile");
    }
    assertThat(allKeys()).isEqualTo(before);
    assertThat(hits(filter, List.of("old", "meanwhile"))).isEqualTo(2);
    assertThat(shardKeys())
        .noneMatch(shard -> new ShardHeader(admin.getrange(Bytes.text(shard), 0, 71)).isMarked());
  }

  @Test
  void renewsItsLeaseWhileIdle() {
    Settings brief = new Settings(1, Duration.ofSeconds(3), Duration.ZERO);
    try (RedisRebuild<String> rebuild = open(brief).rebuild()) {
      String lease = admin.keys("*.lease").iterator().next();
      assertThat(admin.pttl(lease)).isBetween(1L, 3_000L);
      admin.persist(lease);
      Await.until("the lease is renewed", () -> admin.pttl(lease) > 0);
    }
  }

  @Test
  void refusesToCommitOnceAnotherHostHasCleanedUp() {
    List<String> before = allKeys();
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      admin.keys("*.lease").forEach(admin::del);
      open(DEAF).add("tidies");
      assertThat(allKeys()).isEqualTo(before);
      assertThatExceptionOfType(RedisFilterException.class)
          .isThrownBy(rebuild::commit)
          .withMessageContaining("were dropped");
    }
    assertThat(filter.mightContain("old")).isTrue();
  }

  @Test
  void refusesToCommitWithoutAShardButLetsAddsThrough() {
    List<String> old = shardKeys();
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      admin.del(shardKeys().stream().filter(key -> !old.contains(key)).findFirst().orElseThrow());
      filter.addAll(keys("meanwhile", 100));
      assertThatThrownBy(rebuild::commit).isInstanceOf(FilterLostException.class);
    }
    assertThat(hits(filter, keys("meanwhile", 100))).isEqualTo(100);
    assertThat(shardKeys()).isEqualTo(old);
  }

  @Test
  void yieldsToAReplacementOrADeletion() {
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      redis.replace("f", Keys.STRING, SMALL);
      assertThatThrownBy(rebuild::commit).hasMessageContaining("were dropped");
    }
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      redis.delete("f");
      assertThatThrownBy(rebuild::commit).hasMessageContaining("were dropped");
    }
    assertThat(allKeys()).isEmpty();
  }

  @Test
  void keepsTheKeysBeforeOneThatCannotBeEncoded() {
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      assertThatThrownBy(() -> rebuild.addAll(Arrays.asList("a", "b", null, "c")))
          .isInstanceOf(NullPointerException.class);
      rebuild.commit();
    }
    assertThat(List.of("a", "b", "c")).map(filter::mightContain).containsExactly(true, true, false);
  }

  @Test
  void mergesOnlyAFilterThatMatches() {
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> rebuild.merge(BloomFilter.create(Keys.STRING, 77, 0.01)))
          .withMessageContainingAll("capacity", "2000", "77");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> rebuild.merge(BloomFilter.create(Keys.STRING.withSeed(1), SMALL)))
          .withMessageContaining("seed");
    }
  }
}
