package dev.bloomery.spring;

import static dev.bloomery.redis.testing.RedisServer.HOST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.AddableFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisCluster;
import dev.bloomery.redis.testing.RedisServer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class InRedisTest extends Fixture {
  private static final String CONFIRMING =
      IDS + "ids.home=redis ids.guard.grace=100ms ids.guard.timeout=5s ids.guard.write-timeout=5s ";
  private static final String SHARED = CONFIRMING + "ids.guard.confirm=false ";
  private static final String HASTY = SHARED + "ids.guard.write-timeout=500ms ";

  enum Client {
    LETTUCE,
    JEDIS;

    RedisConnectionFactory factory(RedisConfiguration redis) {
      if (this == LETTUCE) {
        return new LettuceConnectionFactory(redis);
      } else if (redis instanceof RedisClusterConfiguration cluster) {
        return new JedisConnectionFactory(cluster);
      }
      return redis instanceof RedisSentinelConfiguration sentinel
          ? new JedisConnectionFactory(sentinel)
          : new JedisConnectionFactory((RedisStandaloneConfiguration) redis);
    }
  }

  @AutoClose private final RedisServer server = RedisServer.start();

  private ConfigurableApplicationContext start(
      String properties, Client client, RedisConfiguration redis) {
    return start(
        properties,
        beans -> beans.registerBean(RedisConnectionFactory.class, () -> client.factory(redis)),
        Items.class);
  }

  private ConfigurableApplicationContext start(String properties, Client client) {
    return start(properties, client, new RedisStandaloneConfiguration(HOST, server.port()));
  }

  private static Items items(ApplicationContext context) {
    return context.getBean(Items.class);
  }

  private void shareAGuard(RedisConfiguration redis) {
    try (var first = loaded(start(SHARED, Client.LETTUCE, redis));
        var second = start(SHARED, Client.JEDIS, redis)) {
      awaitRejecting(first);
      awaitRejecting(second);
      assertThat(items(second).find(items(first).generate(() -> {}))).isPresent();
      assertThat(items(first).find(items(second).generate(() -> {}))).isPresent();
      assertThat(kept(second).rebuilds).hasValue(0);
    }
  }

  @Test
  void sharesAGuardWithTheFactorysPasswordAndDatabase() {
    try (Jedis admin = server.connect()) {
      admin.configSet("requirepass", "secret");
      RedisStandaloneConfiguration redis = new RedisStandaloneConfiguration(HOST, server.port());
      redis.setPassword("secret");
      redis.setDatabase(3);
      shareAGuard(redis);
      admin.select(3);
      assertThat(admin.exists("bloomery:ids")).isTrue();
    }
  }

  @Test
  void sharesAGuardThroughSentinel() {
    try (RedisServer sentinel = RedisServer.startSentinel("main", server)) {
      shareAGuard(new RedisSentinelConfiguration("main", Set.of(HOST + ":" + sentinel.port())));
    }
  }

  @Test
  void sharesAGuardInACluster() {
    try (RedisCluster cluster = RedisCluster.start()) {
      shareAGuard(new RedisClusterConfiguration(List.of(HOST + ":" + cluster.port())));
    }
  }

  @ParameterizedTest
  @EnumSource
  @SuppressWarnings("unchecked")
  void startsWhileRedisIsDown(Client client) throws Exception {
    server.kill();
    try (var context = start(HASTY + "f.home=redis f.kind=counting f.capacity=1k", client)) {
      assertThat(items(context).find(1)).isPresent();
      assertThatThrownBy(() -> items(context).generate(() -> {}))
          .isInstanceOf(RedisFilterException.class);
      assertThat(sql.queryForList("select id from item")).hasSize(2);

      server.restart();
      awaitRejecting(context);
      RemovableFilter<String> filter = context.getBean(RemovableFilter.class);
      assertThat(filter.add("a")).isTrue();
      assertThat(filter.remove("a")).isTrue();

      context.stop();
      context.start();
      awaitRejecting(context);
    }
  }

  @Test
  @SuppressWarnings("unchecked")
  void failsAPlainFilterAfterARollbackUnlessToldToGoOn() throws Exception {
    String plain = IDS + "f.home=redis f.capacity=1k";
    try (var strict = start(plain, Client.JEDIS);
        var tolerant = start(plain + " f.tolerate-loss=true", Client.JEDIS)) {
      AddableFilter<String> filter = strict.getBean(AddableFilter.class);
      filter.add("saved");
      try (Jedis admin = server.connect()) {
        admin.save();
      }
      filter.add("lost");
      server.kill();
      server.restart();
      assertThatThrownBy(() -> filter.mightContain("lost")).isInstanceOf(FilterLostException.class);
      assertThat(tolerant.getBean(AddableFilter.class).mightContain("saved")).isTrue();
    }
  }

  @Test
  void startsWhileAnotherInstanceIsRebuilding() throws Exception {
    CountDownLatch scanned = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    KeySource<Long> slow =
        keys -> {
          sql.queryForList("select id from item", Long.class).forEach(keys);
          scanned.countDown();
          finish.await();
        };
    RedisConfiguration redis = new RedisStandaloneConfiguration(HOST, server.port());
    try (var first =
        start(
            SHARED.replace("query=select~id~from~item", "source=slow"),
            beans -> {
              beans.registerBean(RedisConnectionFactory.class, () -> Client.JEDIS.factory(redis));
              beans.registerBean("slow", KeySource.class, () -> slow);
            })) {
      scanned.await();
      try (var second = start(SHARED, Client.LETTUCE)) {
        assertThat(items(second).find(1)).isPresent();
        long unscanned = items(second).generate(() -> {});
        finish.countDown();
        awaitRejecting(second);
        assertThat(items(second).find(unscanned)).isPresent();
        assertThat(kept(second).rebuilds).hasValue(0);
      }
    }
  }

  @Test
  void rebuildsForAnotherCapacityAndRefusesOtherKeys() {
    try (var old = loaded(start(SHARED, Client.JEDIS));
        var larger = start(SHARED + "ids.capacity=5k", Client.JEDIS)) {
      Await.until("it has grown", () -> guard(old).fill().orElseThrow().capacity() == 5_000);
      awaitRejecting(larger);
      assertThatThrownBy(() -> start(SHARED + "ids.keys=int", Client.JEDIS))
          .hasStackTraceContaining("bloomery.filters.ids.redis-name");
    }
  }

  @Test
  void confirmsAndSoTakesWritesWhileRedisIsDown() {
    try (RedisServer dead = RedisServer.start();
        var connected = start(CONFIRMING, Client.LETTUCE)) {
      dead.kill();
      try (var cutOff =
          start(CONFIRMING, Client.JEDIS, new RedisStandaloneConfiguration(HOST, dead.port()))) {
        awaitRejecting(connected);
        for (int i = 0; i < 20; i++) {
          assertThat(items(connected).find(items(cutOff).generate(() -> {}))).isPresent();
        }
      }
    }
  }

  /** Lettuce stays with the old primary, which takes writes until Sentinel gets round to it. */
  @Test
  void hidesNoRowThroughAFailoverThatOneInstanceLearnsOfLate() {
    try (RedisServer replica = RedisServer.start("--replicaof", HOST, "" + server.port());
        Jedis heir = replica.connect()) {
      Await.until("it replicates", () -> heir.info("replication").contains("link_status:up"));
      try (RedisServer sentinel = RedisServer.startSentinel("main", server);
          Jedis watcher = sentinel.connect()) {
        var redis = new RedisSentinelConfiguration("main", Set.of(HOST + ":" + sentinel.port()));
        try (var late = start(SHARED, Client.LETTUCE, redis);
            var prompt = start(SHARED, Client.JEDIS, redis)) {
          awaitRejecting(late);
          awaitRejecting(prompt);
          Await.until(
              "Sentinel knows the replica",
              () ->
                  watcher.sentinelReplicas("main").stream()
                      .anyMatch(state -> "ok".equals(state.get("master-link-status"))));
          watcher.sentinelFailover("main");
          Await.until(
              "the old primary is a replica",
              () -> {
                writeAndFind(late, prompt);
                writeAndFind(prompt, late);
                Thread.sleep(50);
                return isReplica(server);
              });
          for (var instance : List.of(late, prompt)) {
            awaitRejecting(instance);
            assertThat(sql.queryForList("select id from item", Long.class))
                .hasSizeGreaterThan(10)
                .allMatch(id -> items(instance).find(id).isPresent());
            assertThat(guard(instance).trustsFilter()).isTrue();
          }
        }
      }
    }
  }

  private static boolean isReplica(RedisServer redis) {
    try (Jedis admin = redis.connect()) {
      return admin.info("replication").contains("role:slave");
    } catch (JedisConnectionException cutOffBySentinel) {
      return false;
    }
  }

  private static void writeAndFind(ApplicationContext writer, ApplicationContext reader) {
    try {
      assertThat(items(reader).find(items(writer).generate(() -> {}))).isPresent();
    } catch (RedisFilterException refused) {
      // The row was not committed.
    }
  }
}
