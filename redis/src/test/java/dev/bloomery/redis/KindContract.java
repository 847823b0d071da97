package dev.bloomery.redis;

import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.AddableContract;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/**
 * The contract of a filter in Redis, with as few races as a round trip for each call allows. A
 * client only carries requests, so the kinds share the two clients out between them.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class KindContract implements AddableContract {
  private final Client client;
  private RedisServer server;
  private Client.Link link;
  RedisFilters redis;

  KindContract(Client client) {
    this.client = client;
  }

  @BeforeAll
  void connect() {
    server = RedisServer.start();
    link = client.standalone(server.port());
    redis = link.filters();
  }

  @AfterAll
  void disconnect() {
    if (server != null) {
      link.close();
      server.close();
    }
  }

  static String name() {
    return UUID.randomUUID().toString();
  }

  @Override
  public int raceRounds() {
    return 1;
  }

  @Override
  public int racers() {
    return 2;
  }
}
