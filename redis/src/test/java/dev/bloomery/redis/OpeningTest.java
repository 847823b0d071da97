package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.store.RollbackDetector;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.testing.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Creating, opening, replacing, expiring and deleting. */
class OpeningTest extends OnOneServer {
  @Test
  void opensWithoutKnowingTheKeys() {
    Metadata notes = Metadata.of(Map.of("source", "orders"));
    redis.create("f", Keys.LONG.withSeed(7), SMALL, notes).add(42L);

    RedisBloomFilter<byte[]> filter = redis.open("f");

    assertThat(filter.name()).isEqualTo("f");
    assertThat(filter.keys().id()).isEqualTo(Keys.LONG.id());
    assertThat(filter.keys().seed()).isEqualTo(7);
    assertThat(filter.plan()).isEqualTo(SMALL);
    assertThat(filter.metadata().asMap()).isEqualTo(notes.asMap());
    assertThat(filter.mightContain(Keys.LONG.encode(42L))).isTrue();
    assertThat(filter.mightContain(Keys.LONG.encode(43L))).isFalse();
    assertThatIllegalStateException().isThrownBy(() -> filter.metadata().put("a", "b"));
  }

  @Test
  void opensOnlyWhatExistsAndCreatesOnlyWhatDoesNot() {
    assertThat(redis.exists("f")).isFalse();
    assertThatThrownBy(() -> redis.open("f")).isInstanceOf(NoSuchFilterException.class);
    assertThat(allKeys()).isEmpty();

    createSmall().add("kept");
    List<String> before = allKeys();
    assertThatThrownBy(this::createSmall).isInstanceOf(FilterExistsException.class);
    assertThat(redis.exists("f")).isTrue();
    assertThat(allKeys()).isEqualTo(before);
    assertThat(open(DEAF).mightContain("kept")).isTrue();
  }

  @Test
  void takesAStoredShapeThatThePlannerWouldNotGive() {
    for (BloomPlan stored : List.of(SMALL, BloomPlan.classic(100_000, 0.01))) {
      redis.replace("f", Keys.STRING, stored).add("kept");
      assertThat(BloomPlan.of(stored.capacity(), stored.rate())).isNotEqualTo(stored);
      RedisBloomFilter<String> found =
          redis.openOrCreate("f", Keys.STRING, stored.capacity(), stored.rate());
      assertThat(found.plan()).isEqualTo(stored);
      assertThat(found.mightContain("kept")).isTrue();
    }
  }

  @Test
  void showsBothValuesOfASettingThatDiffers() {
    redis.openOrCreate("f", Keys.STRING.withSeed(123_456), 100_000, 0.01);
    assertRefused(() -> redis.openOrCreate("f", Keys.STRING, 300_000, 0.01), "100000", "300000");
    assertRefused(() -> redis.openOrCreate("f", Keys.STRING, 100_000, 0.02), "0.01", "0.02");
    assertRefused(() -> redis.openOrCreate("f", Keys.LONG, 100_000, 0.01), "bytes/1", "long/1");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> redis.open("f", Keys.STRING.withSeed(9)))
        .withMessageContaining("seed")
        .withMessageNotContaining("123456");
  }

  @Test
  void givesRacingHostsOneFilterAndEachKeyToOneOfThem() throws Exception {
    race(5, 2_000);
  }

  @Test
  @Tag("slow")
  void givesEachKeyToOneHostInAHundredRaces() throws Exception {
    race(100, 10_000);
  }

  private void race(int rounds, int keyCount) throws Exception {
    List<String> keys = keys("race", keyCount);
    List<Link> hosts =
        IntStream.range(0, 4).mapToObj(i -> client.standalone(server.port())).toList();
    for (int round = 0; round < rounds; round++) {
      admin.flushAll();
      AtomicIntegerArray wins = new AtomicIntegerArray(keyCount);
      Threads.race(
          hosts.size(),
          host -> {
            boolean[] answers = new boolean[keyCount];
            RedisFilters own = hosts.get(host).filters();
            own.openOrCreate("f", Keys.STRING, keyCount, 1e-9).addEach(keys, answers);
            IntStream.range(0, keyCount).filter(i -> answers[i]).forEach(wins::incrementAndGet);
          });
      assertThat(IntStream.range(0, keyCount).filter(i -> wins.get(i) != 1)).isEmpty();
      assertThat(allKeys()).hasSize(3);
    }
    hosts.forEach(Link::close);
  }

  @Test
  void replacesAFilterUnderItsHandles() {
    RedisBloomFilter<String> handle = createSmall();
    handle.add("old");
    handle.expireAfter(Duration.ofHours(1));
    BloomFilter<String> local = BloomFilter.create(Keys.STRING, 100, 1e-9);
    local.add("new");

    redis.replace("f", local);

    assertThat(handle.mightContain("old")).isFalse();
    assertThat(handle.mightContain("new")).isTrue();
    assertThat(handle.plan()).isEqualTo(local.plan());
    assertThat(handle.expiry()).isEmpty();
    assertThat(allKeys()).hasSize(3).allMatch(key -> admin.pttl(key) == -1);
  }

  @Test
  void stopsHandlesWhoseHashesNoLongerFit() {
    RedisBloomFilter<String> handle = createSmall();
    redis.replace("f", Keys.STRING.withSeed(5), SMALL).add("a");
    assertThatExceptionOfType(FilterLostException.class)
        .isThrownBy(() -> handle.mightContain("a"))
        .withMessageContaining("open it again");
    assertThat(open(DEAF).mightContain("a")).isTrue();
  }

  @Test
  void leavesTheClientAndOtherFiltersAlone() {
    RedisBloomFilter<String> kept = redis.create("a", Keys.STRING, SMALL);
    kept.addAll(keys("in", 100));
    List<String> before = allKeys();
    // Were names not escaped, this one's manifest would be a key of the other.
    RedisBloomFilter<String> dropped = redis.create("a#copy", Keys.STRING, SMALL);

    assertThat(redis.delete("a#copy")).isTrue();
    assertThat(redis.delete("a#copy")).isFalse();
    dropped.close();
    assertThat(hits(kept, keys("in", 100))).isEqualTo(100);

    kept.close();
    assertThatIllegalStateException().isThrownBy(() -> kept.add("x"));
    assertThat(allKeys()).isEqualTo(before);
    assertThat(hits(redis.open("a", Keys.STRING), keys("in", 100))).isEqualTo(100);
  }

  @Test
  void expiresAsAWhole() {
    RedisBloomFilter<String> filter = createSmall();
    filter.expireAfter(Duration.ofHours(1));
    filter.addAll(keys("in", 1_000));
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      rebuild.commit();
    }
    Instant deadline = filter.expiry().orElseThrow();
    assertThat(deadline)
        .isBetween(Instant.now().plusSeconds(3_000), Instant.now().plusSeconds(3_600));
    assertThat(allKeys()).hasSize(6).allSatisfy(key -> assertExpiresAt(key, deadline));

    filter.persist();
    assertThat(filter.expiry()).isEmpty();
    assertThat(allKeys()).allMatch(key -> admin.pttl(key) == -1);

    filter.expireAfter(Duration.ofMillis(200));
    Await.until("no key is left", () -> allKeys().isEmpty());
    assertThatThrownBy(() -> filter.add("a")).isInstanceOf(FilterLostException.class);
    assertThat(allKeys()).isEmpty();
  }

  // Redis 6.2 cannot show a deadline, only the time that is left.
  private static void assertExpiresAt(String key, Instant deadline) {
    long before = System.currentTimeMillis();
    long left = admin.pttl(key);
    assertThat(deadline.toEpochMilli()).isBetween(before + left, System.currentTimeMillis() + left);
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MAX_VALUE - 1, Integer.MAX_VALUE, Integer.MIN_VALUE})
  void sendsAddsToARebuildWhenTheRevisionIsUsedUp(int revision) {
    createSmall();
    admin.setrange(Bytes.text("bloomery:f"), 24, Bytes.of(4, out -> out.putInt(revision)));
    RedisBloomFilter<String> filter = open(DEAF);
    for (int round = 0; round < 3; round++) {
      RedisBloomFilter<String> adder = open(DEAF);
      try (RedisRebuild<String> rebuild = filter.rebuild()) {
        adder.add("meanwhile" + round);
        rebuild.commit();
      }
      assertThat(filter.mightContain("meanwhile" + round)).isTrue();
      assertThat(filter.rolledBack()).isFalse();
    }
  }

  @Test
  void spendsNoRevisionOnADeadline() {
    RedisBloomFilter<String> filter = createSmall();
    int before = filter.manifest().revision();
    filter.expireAfter(Duration.ofHours(1));
    assertThat(filter.manifest().revision()).isEqualTo(before);
  }

  @Test
  void refusesBadNamesAndLifetimes() {
    assertRefused(() -> redis.open(""), "name", "0");
    assertRefused(() -> redis.open("x".repeat(201)), "name", "201");
    RedisBloomFilter<String> filter = createSmall();
    assertRefused(() -> filter.expireAfter(Duration.ZERO), "lifetime");
    assertRefused(() -> filter.expireAfter(Duration.ofSeconds(Long.MAX_VALUE)), "lifetime");
  }

  @Test
  void neverOverwritesAKeyThatIsNoFilter() {
    admin.set("bloomery:f", "a value of some other program, which is to stay as it is");
    assertThatExceptionOfType(RedisFilterException.class)
        .isThrownBy(() -> redis.replace("f", Keys.STRING, SMALL))
        .withMessageContaining("bloomery:f holds something other than a filter");
    assertThat(allKeys()).containsExactly("bloomery:f");
  }

  @Test
  void refusesANewerOrDamagedManifest() {
    createSmall();
    admin.setrange("bloomery:f", 100, "?");
    assertThatThrownBy(() -> redis.open("f")).hasMessageContaining("damaged");
    admin.setrange("bloomery:f", 4, "\4");
    assertThatThrownBy(() -> redis.open("f")).hasMessageContaining("layout version 4");
  }

  @Test
  void leavesNothingWhenTheServerRunsOutOfMemory() {
    admin.configSet("maxmemory", "16mb");
    try {
      assertThatExceptionOfType(RedisFilterException.class)
          .isThrownBy(() -> redis.create("f", Keys.STRING, 100_000_000, 0.01))
          .withMessageContaining("OOM");
      assertThat(allKeys()).isEmpty();
    } finally {
      admin.configSet("maxmemory", "0");
    }
  }

  @Test
  void deletesAFilterFromAServerThatIsOutOfMemory() {
    RedisBloomFilter<String> filter = createSmall();
    filter.add("a");
    admin.configSet("maxmemory", "1");
    try {
      assertThat(filter.mightContain("a")).isTrue();
      assertThatThrownBy(() -> filter.add("b")).hasMessageContaining("OOM");
      assertThat(redis.delete("f")).isTrue();
      assertThat(allKeys()).isEmpty();
    } finally {
      admin.configSet("maxmemory", "0");
    }
  }

  @Test
  void opensAndLooksUpWithoutAScriptOrAWrite() {
    try (RedisRebuild<String> rebuild = createSmall().rebuild()) {
      admin.configResetStat();
      assertThat(hits(open(ALERT), keys("out", 100))).isZero();
      assertThat(admin.info("commandstats").lines().filter(line -> line.startsWith("cmdstat")))
          .allMatch(line -> line.matches("cmdstat_(getrange|config).*"));
    }
  }

  @Test
  void plansKeysOfAtMostFourMebibytesPastTheLimitOfOne() {
    BloomPlan plan = BloomPlan.of(800_000_000, 0.01);
    Stage stage = Stage.of(plan, KindLayout.BLOCK_BYTES, 1_000);
    List<Shard> shards =
        new RollbackDetector(KeyNames.of("f"))
            .shards(new Dispatcher(link.transport()), stage)
            .all();
    assertThat(plan.bytes()).isGreaterThan(512L << 20);
    assertThat(shards).allMatch(shard -> shard.dataAt + shard.size < 4 << 20);
    assertThat(shards.stream().mapToLong(shard -> shard.size).sum()).isEqualTo(plan.bytes());
  }

  @Test
  void keepsItsRateOverManyShards() {
    BloomPlan plan = BloomPlan.of(50_000, 0.01);
    long segmentBits = (plan.bits() / 8 / 256 + 1) * 256;
    fillToCapacity(new BloomPlan(plan.layout(), 8, segmentBits, plan.probes(), 50_000, 0.01));
  }

  @Test
  @Tag("slow")
  void keepsItsRateWithFiveMillionKeys() {
    fillToCapacity(BloomPlan.of(5_000_000, 0.01));
  }

  private void fillToCapacity(BloomPlan plan) {
    int count = (int) plan.capacity();
    RedisBloomFilter<String> filter = link.filters(DEAF).create("f", Keys.STRING, plan);
    filter.addAll(keys("in", count));
    assertThat(shardKeys()).hasSize(plan.segments());
    assertThat(hits(filter, keys("in", count))).isEqualTo(count);
    assertRateAtMost(hits(filter, keys("out", count)), count, plan.rate());
  }

  private static void assertRefused(ThrowingCallable call, String... shown) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(shown);
  }
}
