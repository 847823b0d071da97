package dev.bloomery.cli.command;

import dev.bloomery.redis.testing.RedisServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Gives each class of tests a Redis server of its own. */
abstract class RedisFixture extends CommandFixture {
  static RedisServer server;

  @BeforeAll
  static void startServer() {
    server = RedisServer.start();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  static String url(String name) {
    return "redis://" + RedisServer.HOST + ":" + server.port() + "/" + name;
  }
}
