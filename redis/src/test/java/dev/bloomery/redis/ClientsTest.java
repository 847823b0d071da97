package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.redis.internal.client.ClientVersions;
import dev.bloomery.redis.testing.RedisServer;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;

/** Each way in, with whichever versions of the clients are on the class path. */
@SuppressWarnings("deprecation") // JedisPool is what most applications have.
class ClientsTest {
  private static RedisServer server;

  @BeforeAll
  static void start() {
    server = RedisServer.start();
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  private static void exercise(RedisFilters redis) {
    RedisScalableFilter<String> filter = redis.openOrCreateScalable("f", Keys.STRING, 10, 1e-9);
    assertThat(filter.add("in/0")).isTrue();
    assertThat(count(filter.async().addEach(keys("in", 500)).join())).isEqualTo(499);
    assertThat(hits(filter, keys("in", 600))).isEqualTo(500);
    assertThat(redis.delete("f")).isTrue();
    assertThat(redis.deleteOrphans()).isZero();
  }

  private static void exerciseWaiting(RedisFilters redis) {
    RedisBloomFilter<String> filter =
        redis.waitingForReplicas(1, Duration.ofMillis(1)).openOrCreate("w", Keys.STRING, 10, 0.01);
    assertThatThrownBy(() -> filter.add("a")).hasMessageContaining("0 of 1 replicas");
  }

  @ParameterizedTest
  @EnumSource
  void worksOnAPooledClient(Client client) {
    try (Client.Link link = client.standalone(server.port())) {
      exercise(link.filters());
      exerciseWaiting(link.filters());
    }
  }

  @Test
  void worksOnAJedisPoolAndOnLoansFromIt() {
    try (JedisPool pool = new JedisPool(JedisClients.at(server.port()), Client.PATIENT)) {
      exercise(JedisFilters.using(pool));
      exerciseWaiting(JedisFilters.borrowing(pool::getResource, loan -> loan));
      assertThat(pool.getNumActive()).isZero();
    }
  }

  @Test
  void worksOnOneConnectionButDoesNotBlockItForReplicas() {
    try (Jedis jedis = server.connect();
        var lettuce =
            io.lettuce.core.RedisClient.create(
                Client.THREADS, io.lettuce.core.RedisURI.create(RedisServer.HOST, server.port()))) {
      for (RedisFilters redis :
          List.of(JedisFilters.using(jedis), LettuceFilters.using(lettuce.connect()))) {
        exercise(redis);
        assertThatIllegalStateException()
            .isThrownBy(() -> redis.waitingForReplicas(1, Duration.ofSeconds(1)))
            .withMessageContaining("second connection");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"checkJedis, Jedis 5.0 to 8", "checkLettuce, Lettuce 6.3 to 7"})
  void namesTheVersionsWhereTheClientLacksWhatTheyBrought(String check, String versions)
      throws Exception {
    URL[] ours = {ClientVersions.class.getProtectionDomain().getCodeSource().getLocation()};
    try (URLClassLoader bare = new URLClassLoader(ours, ClassLoader.getPlatformClassLoader())) {
      Method method = bare.loadClass(ClientVersions.class.getName()).getDeclaredMethod(check);
      method.setAccessible(true);
      assertThatThrownBy(() -> method.invoke(null)).cause().hasMessageContaining(versions);
    }
  }
}
