package dev.bloomery.redis;

import dev.bloomery.redis.internal.client.ClientVersions;
import dev.bloomery.redis.internal.client.JedisTransport;
import java.util.function.Function;
import java.util.function.Supplier;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.util.Pool;

/**
 * The entry point for Jedis 5 to 8. Call one of these methods once for each client or pool, which
 * stays yours to close. Each throws {@link IllegalStateException} on an older Jedis.
 */
@SuppressWarnings("exports") // Whoever has a client to pass already reads its module.
public final class JedisFilters {
  private JedisFilters() {}

  /**
   * Returns the filters that a {@code RedisClient}, {@code RedisSentinelClient}, {@code
   * RedisClusterClient}, {@code JedisPooled}, {@code JedisSentineled} or {@code JedisCluster}
   * reaches.
   */
  public static RedisFilters using(UnifiedJedis client) {
    ClientVersions.checkJedis();
    return new RedisFilters(JedisTransport.ofClient(client));
  }

  /** Returns the filters that a {@code JedisPool} or {@code JedisSentinelPool} reaches. */
  public static RedisFilters using(Pool<Jedis> pool) {
    return borrowing(pool::getResource, jedis -> jedis);
  }

  /**
   * Returns the filters that one plain connection reaches. Calls take turns on it, nothing else may
   * use it meanwhile, and it is not replaced if it breaks.
   */
  public static RedisFilters using(Jedis connection) {
    ClientVersions.checkJedis();
    return new RedisFilters(JedisTransport.ofOnly(connection));
  }

  /**
   * Returns the filters that a framework's connections reach. One is borrowed for each round trip,
   * on any thread, and closed after it. With Spring Data Redis:
   *
   * <pre>{@code
   * JedisFilters.borrowing(factory::getConnection, loan -> (Jedis) loan.getNativeConnection());
   * }</pre>
   */
  public static <C extends AutoCloseable> RedisFilters borrowing(
      Supplier<? extends C> lender, Function<? super C, Jedis> connectionOf) {
    ClientVersions.checkJedis();
    return new RedisFilters(JedisTransport.ofLoans(lender, connectionOf));
  }
}
