package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class SentinelTest {
  private static final String SERVICE = "filters";

  @Test
  void followsAFailoverOnBothClients() {
    try (RedisServer primary = RedisServer.start();
        RedisServer replica = startReplicaOf(primary);
        RedisServer sentinel = RedisServer.startSentinel(SERVICE, primary);
        Link jedis = Client.JEDIS.sentinel(sentinel.port(), SERVICE);
        Link lettuce = Client.LETTUCE.sentinel(sentinel.port(), SERVICE)) {
      List<RedisBloomFilter<String>> handles =
          List.of(
              jedis.filters().openOrCreate("f", Keys.STRING, 10_000, 1e-9),
              lettuce.filters().openOrCreate("f", Keys.STRING, 10_000, 1e-9));
      handles.get(0).addAll(keys("before", 500));
      handles.get(1).addAll(keys("before", 1_000));

      failOver(primary, replica, sentinel);

      for (RedisBloomFilter<String> handle : handles) {
        Await.until("the client has found the new primary", () -> answers(handle));
        assertThat(hits(handle, keys("before", 1_000))).isEqualTo(1_000);
      }
      assertThat(handles.get(0).add("after")).isTrue();
      assertThat(handles.get(1).add("after")).isFalse();
      assertThat(handles.get(1).add("later")).isTrue();
    }
  }

  private static RedisServer startReplicaOf(RedisServer primary) {
    RedisServer replica = RedisServer.start("--replicaof", RedisServer.HOST, "" + primary.port());
    try (Jedis admin = replica.connect()) {
      Await.until("it replicates", () -> admin.info("replication").contains("link_status:up"));
    }
    return replica;
  }

  private static void failOver(RedisServer primary, RedisServer replica, RedisServer sentinel) {
    try (Jedis old = primary.connect();
        Jedis heir = replica.connect();
        Jedis watcher = sentinel.connect()) {
      old.set("caught up", "yes");
      Await.until("the replica has every add", () -> heir.exists("caught up"));
      Await.until(
          "Sentinel knows the replica",
          () ->
              watcher.sentinelReplicas(SERVICE).stream()
                  .anyMatch(state -> "ok".equals(state.get("master-link-status"))));
      watcher.sentinelFailover(SERVICE);
      Await.until(
          "Sentinel has switched",
          () -> watcher.sentinelMaster(SERVICE).get("port").equals("" + replica.port()));
    }
    primary.close();
  }

  private static boolean answers(RedisBloomFilter<String> handle) {
    try {
      return handle.stats().estimatedKeys() > 0;
    } catch (RedisFilterException notYet) {
      return false;
    }
  }
}
