package dev.bloomery.spring;

import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.LettuceFilters;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.spring.internal.config.Declaration;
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
  private final RedisConnectionFactory factory;
  private volatile @Nullable CompletableFuture<RedisFilters> latest;

  private RedisLink(RedisConnectionFactory factory) {
    this.factory = factory;
  }

  static RedisLink of(BeanFactory beans, Declaration declared) {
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
      forget();
      return CompletableFuture.failedFuture(
          new IllegalStateException("the connection factory is stopped"));
    }
    CompletableFuture<RedisFilters> attempt = latest;
    return attempt == null || attempt.isCompletedExceptionally() ? retry() : attempt;
  }

  /** A factory closes its client when it stops, and makes another when it starts again. */
  void forget() {
    latest = null;
  }

  private synchronized CompletableFuture<RedisFilters> retry() {
    CompletableFuture<RedisFilters> attempt = latest;
    if (attempt == null || attempt.isCompletedExceptionally()) {
      attempt = CompletableFuture.supplyAsync(this::connect, Daemons.onePerTask("connect"));
      latest = attempt;
    }
    return attempt;
  }

  private RedisFilters connect() {
    return factory instanceof LettuceConnectionFactory lettuce
        ? OnLettuce.connect(lettuce)
        : OnJedis.connect(factory);
  }

  private static final class OnLettuce {
    /** The factory's own connections may read from replicas. This one closes with its client. */
    static RedisFilters connect(LettuceConnectionFactory factory) {
      Object client = factory.getRequiredNativeClient();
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
