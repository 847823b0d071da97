package dev.bloomery.redis;

import static dev.bloomery.redis.testing.RedisServer.HOST;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.UnifiedJedis;

/** The two client libraries, with timeouts that a busy test machine can meet. */
enum Client {
  JEDIS {
    @Override
    Link standalone(int port) {
      return link(RedisClient.builder().hostAndPort(HOST, port).clientConfig(PATIENT).build());
    }

    @Override
    Link cluster(int port) {
      return link(RedisClusterClient.builder().nodes(at(port)).clientConfig(PATIENT).build());
    }

    @Override
    Link sentinel(int port, String name) {
      return link(
          RedisSentinelClient.builder()
              .masterName(name)
              .sentinels(at(port))
              .clientConfig(PATIENT)
              .build());
    }
  },

  LETTUCE {
    @Override
    Link standalone(int port) {
      return connect(RedisURI.create(HOST, port));
    }

    @Override
    Link cluster(int port) {
      var client =
          io.lettuce.core.cluster.RedisClusterClient.create(THREADS, RedisURI.create(HOST, port));
      return link(client.connect(), client::shutdown);
    }

    @Override
    Link sentinel(int port, String name) {
      return connect(RedisURI.Builder.sentinel(HOST, port, name).build());
    }
  };

  private static final JedisClientConfig PATIENT =
      DefaultJedisClientConfig.builder().timeoutMillis(60_000).build();
  private static final ClientResources THREADS =
      ClientResources.builder().reconnectDelay(Delay.constant(Duration.ofMillis(10))).build();

  /**
   * One host's client.
   *
   * @param loseHope stops it from waiting for a server that is gone
   */
  record Link(RedisFilters filters, Transport transport, Runnable loseHope, Runnable closer)
      implements AutoCloseable {
    RedisFilters filters(Settings settings) {
      return new RedisFilters(transport, settings);
    }

    @Override
    public void close() {
      closer.run();
    }
  }

  // Lettuce logs each disconnect, and these tests cause many.
  private static final Logger LETTUCE_LOG = Logger.getLogger("io.lettuce");

  static {
    LETTUCE_LOG.setLevel(Level.SEVERE);
  }

  abstract Link standalone(int port);

  abstract Link cluster(int port);

  abstract Link sentinel(int port, String name);

  private static Set<HostAndPort> at(int port) {
    return Set.of(new HostAndPort(HOST, port));
  }

  private static Link connect(RedisURI uri) {
    var client = io.lettuce.core.RedisClient.create(THREADS, uri);
    return link(client.connect(), client::shutdown);
  }

  private static Link link(UnifiedJedis client) {
    return new Link(
        JedisFilters.using(client), new JedisTransport(client), () -> {}, client::close);
  }

  private static Link link(StatefulConnection<?, ?> connection, Runnable closer) {
    return new Link(
        LettuceFilters.using(connection),
        new LettuceTransport(connection),
        () -> connection.setTimeout(Duration.ofSeconds(1)),
        closer);
  }
}
