package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.testing.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Merging into a live filter, and reading one as a view. */
class MergeTest extends OnOneServer {
  private final BloomFilter<String> extra = BloomFilter.create(Keys.STRING, SMALL);
  private RedisBloomFilter<String> filter;

  @BeforeEach
  void fill() {
    extra.addAll(keys("extra", 500));
    filter = createSmall();
  }

  @Test
  void keepsConcurrentAddsAndTheExpiry() throws Exception {
    filter.expireAfter(Duration.ofHours(1));
    Instant expiry = filter.expiry().orElseThrow();
    Threads.race(
        2,
        thread -> {
          RedisBloomFilter<String> own = open(DEAF);
          for (int i = 0; i < 5; i++) {
            if (thread == 0) {
              own.merge(extra);
            } else {
              own.addAll(keys("live" + i, 200));
            }
          }
        });
    assertThat(hits(filter, keys("extra", 500))).isEqualTo(500);
    for (int i = 0; i < 5; i++) {
      assertThat(hits(filter, keys("live" + i, 200))).isEqualTo(200);
    }
    assertThat(filter.expiry()).contains(expiry);
    assertThat(allKeys()).allMatch(key -> admin.pttl(key) > 0);
  }

  @Test
  void reachesARebuildInProgress() {
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      open(DEAF).merge(extra);
      rebuild.commit();
    }
    assertThat(hits(filter, keys("extra", 500))).isEqualTo(500);
  }

  @Test
  void refusesWhileARebuildToAnotherSizeRuns() {
    try (RedisRebuild<String> rebuild = filter.rebuild(50_000, 0.01)) {
      assertThatIllegalStateException()
          .isThrownBy(() -> filter.merge(extra))
          .withMessageContaining("another size");
    }
    assertThat(hits(filter, keys("extra", 500))).isZero();
  }

  @Test
  void failsIfTheSourceHasLostAShard() {
    List<String> ours = shardKeys();
    RedisBloomFilter<String> source = redis.create("source", extra);
    shardKeys().stream().filter(key -> !ours.contains(key)).forEach(admin::del);
    assertThatThrownBy(() -> filter.merge(source)).hasMessageContaining("filter lost: 'source'");
  }

  @Test
  void saysBeforehandWhetherFiltersMatch() {
    BloomFilter<String> other = BloomFilter.create(Keys.STRING, 77, 0.01);
    assertThat(filter.isCompatible(extra)).isTrue();
    assertThat(filter.isCompatible(other)).isFalse();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.merge(other))
        .withMessageContainingAll("capacity", "2000", "77");
  }

  @Test
  void copiesAndMergesFromOneRedisFilterToAnother() {
    filter.addAll(keys("in", 500));
    RedisBloomFilter<String> copy = redis.create("copy", filter);
    copy.merge(redis.create("extra", extra));
    assertThat(hits(copy, keys("in", 500)) + hits(copy, keys("extra", 500))).isEqualTo(1_000);
  }
}
