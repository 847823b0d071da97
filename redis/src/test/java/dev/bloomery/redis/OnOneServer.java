package dev.bloomery.redis;

import dev.bloomery.redis.Client.Link;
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

  static List<String> allKeys() {
    return admin.keys("*").stream().sorted().toList();
  }

  static List<String> shardKeys() {
    return allKeys().stream().filter(key -> key.matches(".*#.*\\.\\d+")).toList();
  }
}
