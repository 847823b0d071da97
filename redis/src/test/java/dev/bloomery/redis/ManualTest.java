package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.Manual;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.UnifiedJedis;

/** Runs the Java blocks of the Redis page on a real server. */
public class ManualTest {
  private static RedisServer server;
  private static UnifiedJedis jedisClient;
  private static RedisClient lettuceClient;

  @BeforeAll
  static void start() {
    server = RedisServer.start();
    jedisClient = JedisClients.standalone(server.port(), Client.PATIENT);
    lettuceClient = RedisClient.create(Client.THREADS, RedisURI.create("127.0.0.1", server.port()));
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      jedisClient.close();
      lettuceClient.shutdown();
      server.close();
    }
  }

  @TestFactory
  List<DynamicTest> blocks(@TempDir Path work) throws IOException {
    return Manual.tests("redis", new Given(), work);
  }

  /** The names that the blocks take as given. */
  public static class Given extends Manual.Scope {
    public final UnifiedJedis jedis = jedisClient;
    public final StatefulRedisConnection<String, String> connection = lettuceClient.connect();
    public final StatefulRedisConnection<String, String> another = lettuceClient.connect();
    public final RedisFilters redis = JedisFilters.using(jedis);
    public final String url = "https://example.com/b";
    public final List<String> urls = List.of(url);
    public final List<String> everyKey = urls;
    public final boolean[] answers = new boolean[urls.size()];
    public RedisBloomFilter<String> seen;

    public void route(boolean answer) {}

    @Override
    public void prepare(String block) {
      jedis.flushAll();
      seen = redis.create("given", Keys.STRING, 1_000, 1e-6);
    }
  }
}
