package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomPlan.Layout;
import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.testing.RedisCluster;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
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
