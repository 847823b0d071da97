package dev.bloomery.redis.internal.home;

import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.HomeContract;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class RedisHomeTest extends HomeContract {
  private static RedisServer server;

  private final String name = "filter-" + UUID.randomUUID();

  @BeforeAll
  static void startServer() {
    server = RedisServer.start();
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @Override
  protected FilterHome open() {
    RedisAddress address =
        new RedisAddress(false, RedisServer.HOST, server.port(), 0, name, null, null);
    return new RedisHome(address, "", new RedisHome.Listener() {});
  }
}
