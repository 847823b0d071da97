package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomPlan.Layout;
import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.internal.layout.Settings;
import dev.bloomery.redis.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

/** Runs each test on both clients, against an empty server. */
@ParameterizedClass
@EnumSource(Client.class)
abstract class OnOneServer {
  /** Small shards, and handles that hear of a change only from the shards themselves. */
  static final Settings DEAF = new Settings(1, Duration.ofMinutes(5), Duration.ofDays(1));

  /** Handles that read the manifest at every call, as they would after a pause. */
  static final Settings ALERT = new Settings(1, Duration.ofMinutes(5), Duration.ZERO);

  /** Four small segments, in which tests see no false positive. */
  static final BloomPlan SMALL = new BloomPlan(Layout.BLOCKED, 4, 1 << 16, 16, 2_000, 1e-9);

  static RedisServer server;
  static Jedis admin;

  @Parameter Client client;
  Link link;
  RedisFilters redis;

  @BeforeAll
  static void startServer() {
    server = RedisServer.start();
    admin = server.connect();
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      admin.close();
      server.close();
    }
  }

  @BeforeEach
  void connect() {
    admin.flushAll();
    link = client.standalone(server.port());
    redis = link.filters();
  }

  @AfterEach
  void disconnect() {
    link.close();
  }

  /** Creates the filter "f", of four shards. */
  RedisBloomFilter<String> createSmall() {
    return link.filters(DEAF).create("f", Keys.STRING, SMALL);
  }

  /** Opens "f" with a handle of its own. */
  RedisBloomFilter<String> open(Settings settings) {
    return link.filters(settings).open("f", Keys.STRING);
  }

  static List<String> allKeys() {
    return admin.keys("*").stream().sorted().toList();
  }

  static List<String> shardKeys() {
    return allKeys().stream().filter(key -> key.matches(".*#.*\\.\\d+")).toList();
  }
}
