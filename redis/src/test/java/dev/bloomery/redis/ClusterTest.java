package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomPlan.Layout;
import dev.bloomery.internal.math.Mix;
import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.Settings;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.testing.RedisCluster;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.Threads;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

class ClusterTest {
  private static final Settings SMALL_SHARDS =
      new Settings(1, Settings.DEFAULT.lease(), Settings.DEFAULT.recheck());

  // With 48 shards, the chance that one of three nodes gets none is 1e-8.
  private static final BloomPlan PLAN =
      new BloomPlan(Layout.BLOCKED, 48, 1 << 19, 8, 100_000, 1e-6);

  private static RedisCluster cluster;

  @BeforeAll
  static void start() {
    cluster = RedisCluster.start();
  }

  @AfterAll
  static void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  private static List<Set<String>> keysByNode(String pattern) {
    List<Set<String>> keys = new ArrayList<>();
    for (RedisServer server : cluster.nodes()) {
      try (Jedis node = server.connect()) {
        keys.add(node.keys(pattern));
      }
    }
    return keys;
  }

  @Test
  void refusesAConnectionThatReadsFromReplicas() {
    RedisURI node = RedisURI.create(RedisServer.HOST, cluster.port());
    try (RedisClusterClient client = RedisClusterClient.create(Client.THREADS, node);
        var connection = client.connect()) {
      connection.setReadFrom(ReadFrom.UPSTREAM);
      assertThat(LettuceFilters.using(connection).exists("f")).isFalse();
      connection.setReadFrom(ReadFrom.REPLICA_PREFERRED);
      assertThatThrownBy(() -> LettuceFilters.using(connection)).hasMessageContaining("replicas");
    }
  }

  @AfterEach
  void checkThatDeletionLeftNothing() {
    assertThat(keysByNode("*")).allMatch(Set::isEmpty);
  }

  @ParameterizedTest
  @CsvSource({"JEDIS,a", "JEDIS,{a}b", "JEDIS,a{}b", "LETTUCE,a", "LETTUCE,{a}b", "LETTUCE,a{}b"})
  void spreadsOverTheNodesWhateverItsName(Client client, String name) {
    try (Link link = client.cluster(cluster.port())) {
      RedisFilters redis = link.filters(SMALL_SHARDS);
      RedisBloomFilter<String> filter = redis.openOrCreate(name, Keys.STRING, PLAN);
      filter.addAll(keys("in", 1_000));
      assertThat(keysByNode("*#*.*")).noneMatch(Set::isEmpty);
      assertThat(hits(redis.open(name, Keys.STRING), keys("in", 1_000))).isEqualTo(1_000);
      assertThat(redis.delete(name)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void doesNotNoticeSlotsMoving(Client client) {
    String name = "{a}b";
    try (Link link = client.cluster(cluster.port())) {
      RedisFilters redis = link.filters(SMALL_SHARDS);
      RedisBloomFilter<String> filter = redis.openOrCreate(name, Keys.STRING, PLAN);

      AtomicInteger added = new AtomicInteger();
      Runnable traffic =
          () -> {
            List<String> all = keys("in", added.addAndGet(2_000));
            List<String> half = all.subList(Math.max(0, all.size() - 4_000), all.size());
            boolean[] answers = new boolean[half.size()];
            filter.addEach(half, answers);
            assertThat(count(answers)).isEqualTo(2_000);
            assertThat(hits(filter, half)).isEqualTo(half.size());
          };
      cluster.moveSlotOf(keysByNode("*#*.*").get(0).iterator().next(), traffic);
      cluster.moveSlotOf(
          KeyNames.of(name).manifest(),
          () -> {
            try (RedisRebuild<String> rebuild = filter.rebuild()) {
              rebuild.merge(filter.download());
              traffic.run();
              rebuild.commit();
            }
          });
      assertThat(hits(filter, keys("in", added.get()))).isEqualTo(12_000);
      assertThat(redis.delete(name)).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void growsWhileTheSlotsOfTheManifestAndOfAStageMove(Client client) {
    try (Link link = client.cluster(cluster.port())) {
      RedisScalableFilter<String> filter =
          link.filters().openOrCreateScalable("grows", Keys.STRING, 2, 1e-9);
      AtomicInteger added = new AtomicInteger();
      Runnable traffic =
          () -> {
            int before = added.getAndUpdate(count -> 3 * count + 3);
            boolean[] answers = new boolean[added.get()];
            filter.addEach(keys("in", added.get()), answers);
            assertThat(count(answers)).isEqualTo(added.get() - before);
          };
      cluster.moveSlotOf(KeyNames.of("grows").manifest(), traffic);
      cluster.moveSlotOf(KeyNames.of("grows").shard(filter.current().last().id(), 0), traffic);
      assertThat(filter.stages()).isEqualTo(4);
      assertThat(hits(filter, keys("in", added.get()))).isEqualTo(added.get());
      link.filters().delete("grows");
    }
  }

  @ParameterizedTest
  @EnumSource
  void agesWindowsWhileTheirSlotsMove(Client client) {
    try (Link link = client.cluster(cluster.port())) {
      RedisFilters redis = link.filters();
      RedisWindowFilter<String> counted = redis.openOrCreateWindow("n", Keys.STRING, 100, 1e-9);
      AtomicInteger round = new AtomicInteger();
      cluster.moveSlotOf(
          KeyNames.of("n").shard(counted.current().id(), 0),
          () -> {
            List<String> earlier = keys("round" + round.get(), 150);
            List<String> batch = keys("round" + round.incrementAndGet(), 150);
            counted.addAll(batch);
            assertThat(hits(counted, batch.subList(50, 150))).isEqualTo(100);
            assertThat(hits(counted, earlier)).isZero();
          });

      RedisWindowFilter<String> timed =
          redis.openOrCreateWindow("t", Keys.STRING, 100, 1e-9, Duration.ofHours(1));
      Runnable moveHorizon =
          () -> {
            long soon = System.currentTimeMillis() + 600_000;
            Manifests.change(link, "t", old -> old.amending(old.live().readyUntil(soon)));
            assertThat(redis.openAny("t", Keys.STRING).add("key" + round.incrementAndGet()))
                .isTrue();
            assertThat(timed.current().horizon()).isGreaterThan(soon);
          };
      cluster.moveSlotOf(KeyNames.of("t").manifest(), moveHorizon);
      cluster.moveSlotOf(KeyNames.of("t").shard(timed.current().id(), 0), moveHorizon);
      assertThat(IntStream.rangeClosed(4, 9)).allMatch(i -> timed.mightContain("key" + i));
      redis.delete("n");
      redis.delete("t");
    }
  }

  @ParameterizedTest
  @EnumSource
  void findsOrphansOnEveryNode(Client client) {
    try (Link link = client.cluster(cluster.port())) {
      link.filters(SMALL_SHARDS).create("orphan", Keys.STRING, PLAN);
      Dispatcher dispatcher = new Dispatcher(link.transport());
      for (String key : List.of("bloomery:orphan", "bloomery:orphan#copy")) {
        dispatcher.run(dispatcher.send(Request.Run.of(Script.DELETE, key)));
      }
      assertThat(link.filters().deleteOrphans()).isEqualTo(48);
    }
  }

  /**
   * The filter is filled here and uploaded. Its members are hashes in rising order, so that one
   * segment at a time is in the processor's cache.
   */
  @Test
  @Tag("slow")
  void keepsItsRatePastHalfAGigabyte() {
    long capacity = 430_000_000;
    long stride = Long.divideUnsigned(-1, capacity);
    LongUnaryOperator member = i -> i * stride + Mix.reduce(Mix.avalanche(i), stride);
    BloomFilter<Long> local = BloomFilter.create(Keys.LONG, capacity, 0.01);
    long[] run = new long[100_000];
    boolean[] answers = new boolean[run.length];
    for (long from = 0; from < capacity; from += run.length) {
      long first = from;
      Arrays.setAll(run, i -> member.applyAsLong(first + i));
      local.addEachHash(run, 0, run.length, answers);
    }
    try (Link link = Client.JEDIS.cluster(cluster.port())) {
      RedisBloomFilter<Long> filter = link.filters().create("huge", local);
      assertThat(filter.plan().bytes()).isGreaterThan(512L << 20);
      assertThat(keysByNode("*#*.*")).noneMatch(Set::isEmpty);
      Arrays.setAll(run, i -> member.applyAsLong(i * (capacity / run.length)));
      filter.mightContainEachHash(run, 0, run.length, answers);
      assertThat(count(answers)).isEqualTo(run.length);
      int positives = hits(filter, LongStream.range(-500_000, 0).boxed().toList());
      System.out.println(filter.plan().bytes() + " bytes: " + positives + " false positives");
      assertRateAtMost(positives, 500_000, 0.01);
      link.filters().delete("huge");
    }
  }

  @ParameterizedTest
  @EnumSource
  void servesMoreThreadsThanAPoolHasConnections(Client client) throws Exception {
    try (Link link = client.cluster(cluster.port())) {
      RedisFilters redis = link.filters(SMALL_SHARDS);
      RedisBloomFilter<String> filter = redis.create("busy", Keys.STRING, PLAN);
      List<String> all = keys("in", 100_000);
      Threads.race(
          40,
          thread -> {
            for (int from = thread * 2_500; from < (thread + 1) * 2_500; from += 1_250) {
              filter.addAll(all.subList(from, from + 1_250));
            }
          });
      assertThat(hits(filter, all)).isEqualTo(all.size());
      redis.delete("busy");
    }
  }
}
