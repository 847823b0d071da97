package dev.bloomery.redis;

import static dev.bloomery.redis.testing.RedisServer.HOST;

import dev.bloomery.redis.internal.client.JedisTransport;
import dev.bloomery.redis.internal.client.LettuceTransport;
import dev.bloomery.redis.internal.layout.Settings;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Transport;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.UnifiedJedis;

/** The two client libraries, with timeouts that a busy test machine can meet. */
enum Client {
  JEDIS {
    @Override
    Link standalone(int port) {
      return link(JedisClients.standalone(port, PATIENT));
    }

    @Override
    Link standalone(int port, String user, String password) {
      var config = DefaultJedisClientConfig.builder().timeoutMillis(60_000);
      return link(JedisClients.standalone(port, config.user(user).password(password).build()));
    }

    @Override
    Link cluster(int port) {
      return link(JedisClients.cluster(port, PATIENT));
    }

    @Override
    Link sentinel(int port, String name) {
      return link(JedisClients.sentinel(port, name, PATIENT));
    }
  },

  LETTUCE {
    @Override
    Link standalone(int port) {
      return connect(RedisURI.create(HOST, port));
    }

    @Override
    Link standalone(int port, String user, String password) {
      return connect(RedisURI.Builder.redis(HOST, port).withAuthentication(user, password).build());
    }

    @Override
    Link cluster(int port) {
      var client =
          io.lettuce.core.cluster.RedisClusterClient.create(THREADS, RedisURI.create(HOST, port));
      return link(client.connect(), client.connect(), client::shutdown);
    }

    @Override
    Link sentinel(int port, String name) {
      return connect(RedisURI.Builder.sentinel(HOST, port, name).build());
    }
  };

  static final JedisClientConfig PATIENT =
      DefaultJedisClientConfig.builder().timeoutMillis(60_000).build();
  static final ClientResources THREADS =
      ClientResources.builder().reconnectDelay(Delay.constant(Duration.ofMillis(10))).build();

  /**
   * One host's client.
   *
   * @param loseHope stops it from waiting for a server that is gone
   */
  record Link(RedisFilters filters, Transport transport, Runnable loseHope, Runnable closer)
      implements AutoCloseable {
    RedisFilters filters(Settings settings) {
      return new RedisFilters(new Dispatcher(transport), settings);
    }

    /** Returns filters that show each round trip's requests to an observer before they are sent. */
    RedisFilters filters(Settings settings, Consumer<List<? extends Request>> beforeTrip) {
      return new RedisFilters(new Dispatcher(new Observed(transport, beforeTrip)), settings);
    }

    @Override
    public void close() {
      closer.run();
    }
  }

  private record Observed(Transport real, Consumer<List<? extends Request>> beforeTrip)
      implements Transport {
    @Override
    public void exchange(List<? extends Request> requests) {
      beforeTrip.accept(requests);
      real.exchange(requests);
    }

    @Override
    public CompletableFuture<?> exchangeAsync(List<? extends Request> requests) {
      return CompletableFuture.runAsync(() -> exchange(requests), task -> new Thread(task).start());
    }

    @Override
    public boolean isCluster() {
      return real.isCluster();
    }

    @Override
    public boolean canWait() {
      return real.canWait();
    }

    @Override
    public List<Scanner> scanners() {
      return real.scanners();
    }
  }

  // Lettuce logs each disconnect, and these tests cause many; Bloomery logs each rollback.
  private static final List<Logger> LOGS =
      List.of(
          Logger.getLogger("io.lettuce"),
          Logger.getLogger("io.netty"),
          Logger.getLogger("dev.bloomery.redis"));

  static {
    LOGS.forEach(log -> log.setLevel(Level.OFF));
  }

  abstract Link standalone(int port);

  abstract Link standalone(int port, String user, String password);

  abstract Link cluster(int port);

  abstract Link sentinel(int port, String name);

  private static Link connect(RedisURI uri) {
    var client = io.lettuce.core.RedisClient.create(THREADS, uri);
    return link(client.connect(), client.connect(), client::shutdown);
  }

  private static Link link(UnifiedJedis client) {
    return new Link(
        JedisFilters.using(client), JedisTransport.ofClient(client), () -> {}, client::close);
  }

  private static Link link(
      StatefulConnection<?, ?> connection, StatefulConnection<?, ?> forWaiting, Runnable closer) {
    return new Link(
        LettuceFilters.using(connection, forWaiting),
        new LettuceTransport(connection, forWaiting),
        () -> connection.setTimeout(Duration.ofSeconds(1)),
        closer);
  }
}
