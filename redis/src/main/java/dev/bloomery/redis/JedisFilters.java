package dev.bloomery.redis;

import redis.clients.jedis.UnifiedJedis;

/** The way in for Jedis. */
public final class JedisFilters {
  private JedisFilters() {}

  /**
   * Returns the filters that a {@code RedisClient}, {@code RedisSentinelClient} or {@code
   * RedisClusterClient} reaches. Call this once for each client, which stays yours to close.
   */
  @SuppressWarnings("exports") // Whoever has a client to pass already reads its module.
  public static RedisFilters using(UnifiedJedis client) {
    return new RedisFilters(new JedisTransport(client));
  }
}
