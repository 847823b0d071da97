package dev.bloomery.spring;

import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.LettuceFilters;
import dev.bloomery.redis.RedisFilters;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.Lifecycle;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;

/** Connects through a connection factory in the background, and again until that has worked. */
final class RedisLink implements Supplier<CompletableFuture<RedisFilters>> {
  /** One try, and the client that it used: a factory that is restarted makes another. */
  private record Attempt(Object client, CompletableFuture<RedisFilters> filters) {}

  private final RedisConnectionFactory factory;
  private volatile @Nullable Attempt latest;

  private RedisLink(RedisConnectionFactory factory) {
    this.factory = factory;
  }

  static Supplier<CompletableFuture<RedisFilters>> of(BeanFactory beans, Declaration declared) {
    RedisConnectionFactory factory =
        beans.getBeanProvider(RedisConnectionFactory.class).getIfUnique();
    if (factory instanceof LettuceConnectionFactory || factory instanceof JedisConnectionFactory) {
      return new RedisLink(factory);
    }
    throw declared.wrong(
        "home",
        "redis needs one RedisConnectionFactory of Lettuce or Jedis",
        "Define one, or mark one of several as @Primary.");
  }

  @Override
  public CompletableFuture<RedisFilters> get() {
    if (!((Lifecycle) factory).isRunning()) {
      latest = null;
      return CompletableFuture.failedFuture(
          new IllegalStateException("the connection factory is stopped"));
    }
    Object client =
        factory instanceof LettuceConnectionFactory lettuce
            ? lettuce.getRequiredNativeClient()
            : factory;
    Attempt attempt = latest;
    return (attempt != null && isGood(attempt, client) ? attempt : retry(client)).filters;
  }

  private static boolean isGood(Attempt attempt, Object client) {
    return attempt.client.equals(client) && !attempt.filters.isCompletedExceptionally();
  }

  private synchronized Attempt retry(Object client) {
    Attempt attempt = latest;
    if (attempt == null || !isGood(attempt, client)) {
      Supplier<RedisFilters> connect =
          () -> client.equals(factory) ? OnJedis.connect(factory) : OnLettuce.connect(client);
      attempt =
          new Attempt(
              client, CompletableFuture.supplyAsync(connect, Daemons.onePerTask("connect")));
      latest = attempt;
    }
    return attempt;
  }

  private static final class OnLettuce {
    /** The factory's own connections may read from replicas. This one closes with its client. */
    static RedisFilters connect(Object client) {
      return client instanceof RedisClusterClient cluster
          ? LettuceFilters.using(cluster.connect())
          : LettuceFilters.using(((RedisClient) client).connect());
    }
  }

  private static final class OnJedis {
    static RedisFilters connect(RedisConnectionFactory factory) {
      try (RedisConnection sample = factory.getConnection()) {
        return sample.getNativeConnection() instanceof UnifiedJedis shared
            ? JedisFilters.using(shared)
            : JedisFilters.borrowing(
                factory::getConnection, loan -> (Jedis) loan.getNativeConnection());
      }
    }
  }
}
