package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.testing.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A filter in Redis is the heap's filter in another place. */
class SameBitsTest extends OnOneServer {
  private static final Keys<String> SEEDED = Keys.STRING.withSeed(42);

  static List<BloomPlan> plans() {
    return List.of(
        BloomPlan.of(3, 0.01),
        BloomPlan.of(2_000, 0.01),
        BloomPlan.of(100_000, 1e-9),
        BloomPlan.of(4_000_000, 0.01),
        BloomPlan.classic(5_000_000, 0.02),
        BloomPlan.exact(10_007, 3),
        new BloomPlan(BloomPlan.Layout.BLOCKED, 7, 4_096, 16, 1_000, 0.1));
  }

  @ParameterizedTest
  @MethodSource("plans")
  void answersAndStoresAsTheHeapDoes(BloomPlan plan) {
    BloomFilter<String> local = BloomFilter.create(SEEDED, plan);
    local.metadata().put("source", "żółć");
    RedisBloomFilter<String> shared = redis.create("f", SEEDED, plan, local.metadata());
    List<String> added = keys("key", 2_000);
    List<String> asked = keys("key", 4_000);
    boolean[] expected = new boolean[asked.size()];
    boolean[] answers = new boolean[asked.size()];

    for (int i = 0; i < added.size(); i++) {
      expected[i] = local.add(added.get(i));
    }
    shared.addEach(added, answers);
    assertThat(answers).isEqualTo(expected);
    local.mightContainEach(asked, expected);
    shared.mightContainEach(asked, answers);
    assertThat(answers).isEqualTo(expected);
    for (int i = 1_980; i < 2_020; i++) {
      assertThat(shared.mightContain(asked.get(i))).isEqualTo(expected[i]);
    }
    assertThat(shared.stats()).isEqualTo(local.stats());
    assertThat(Arrays.mismatch(bytesOf(shared), bytesOf(local))).isEqualTo(-1);
  }

  @ParameterizedTest
  @MethodSource("plans")
  void uploadsAndDownloadsBitForBit(BloomPlan plan) {
    BloomFilter<String> local = BloomFilter.create(SEEDED, plan);
    local.addAll(keys("in", 2_000));
    local.metadata().put("source", "nightly");

    redis.create("f", local);

    RedisBloomFilter<String> shared = redis.open("f", Keys.STRING);
    assertThat(hits(shared, keys("in", 2_000))).isEqualTo(2_000);
    assertThat(Arrays.mismatch(bytesOf(shared.download()), bytesOf(local))).isEqualTo(-1);
  }

  @Test
  void mergesIntoBitsThatAreAlreadySet() {
    BloomPlan plan = BloomPlan.exact(64 * 5_001, 3);
    Random random = new Random(1);
    BloomFilter<String> first =
        Samples.fromWords(SEEDED, plan, word -> random.nextInt(3) == 0 ? 0 : random.nextLong());
    BloomFilter<String> second = Samples.fromWords(SEEDED, plan, word -> random.nextLong());
    RedisBloomFilter<String> shared = redis.create("f", SEEDED, plan);
    try (RedisRebuild<String> rebuild = shared.rebuild()) {
      rebuild.merge(first);
      rebuild.merge(second);
      rebuild.commit();
    }
    first.merge(second);
    assertThat(Arrays.mismatch(bytesOf(shared), bytesOf(first))).isEqualTo(-1);
  }

  @Test
  void answersOnlyForTheRangeGiven() {
    RedisBloomFilter<String> shared = redis.create("f", SEEDED, 10_000, 1e-9);
    long[] hashes = new Random(2).longs(4).toArray();
    boolean[] answers = new boolean[4];
    shared.addEachHash(hashes, 1, 3, answers);
    assertThat(answers).containsExactly(false, true, true, false);
    answers[0] = true;
    answers[3] = true;
    shared.mightContainEachHash(hashes, 2, 4, answers);
    assertThat(answers).containsExactly(true, true, true, false);
  }

  @Test
  void refusesOneSegmentThatIsTooLargeForAKey() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> redis.create("f", SEEDED, BloomPlan.exact(1L << 33, 7)))
        .withMessageContainingAll("8589934592", "capacity and rate");
    assertThat(allKeys()).isEmpty();
  }
}
