package dev.bloomery.cli.store;

import dev.bloomery.Filter;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.RedisBloomFilter;
import dev.bloomery.redis.RedisFilters;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisException;

/** A name on a Redis server or cluster. Any number of writers may share it. */
final class RedisPlace implements Place {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int REPLY_MILLIS = 30_000;

  private final RedisAddress address;
  private @Nullable UnifiedJedis client;
  private @Nullable RedisFilters filters;
  private @Nullable RedisBloomFilter<byte[]> inPlace;
  private boolean replacing;

  RedisPlace(RedisAddress address) {
    this.address = address;
  }

  @Override
  public Design design(@Nullable Kind asked) {
    Kind kind = asked == null ? Kind.BLOOM : asked;
    Ability.PACK.require(kind);
    return kind;
  }

  @Override
  public boolean claim() throws IOException {
    // If it was free, a filter that appears meanwhile is another writer's and is not replaced.
    replacing = filters().exists(address.name());
    return replacing;
  }

  @Override
  public Stored open(Access access) throws IOException {
    RedisBloomFilter<byte[]> shared = filters().open(address.name());
    if (access == Access.WRITE) {
      inPlace = shared;
    }
    return stored(access == Access.COPY ? shared.download() : shared, shared.plan());
  }

  @Override
  public Stored start(Design design, Recipe recipe) throws IOException {
    BloomPlan plan = ((Kind) design).plan(recipe.size());
    inPlace = filters().openOrCreate(address.name(), recipe.keys(), plan);
    return stored(inPlace, plan);
  }

  private static Stored stored(Filter<byte[]> filter, BloomPlan plan) {
    Size size = new Size(plan.capacity(), plan.rate());
    return new Stored(filter, Kind.BLOOM, size, false);
  }

  @Override
  public void save(StorableFilter filter) throws IOException {
    if (inPlace != null) {
      return;
    }
    BloomFilter<?> local = (BloomFilter<?>) filter;
    if (replacing) {
      filters().replace(address.name(), local);
    } else {
      filters().create(address.name(), local);
    }
  }

  @Override
  public boolean isShared() {
    return true;
  }

  private RedisFilters filters() throws IOException {
    if (filters == null) {
      try {
        client = connect();
      } catch (JedisAccessControlException refusal) {
        throw new IOException(
            "%s: the server refused the login (%s); set BLOOMERY_REDIS_PASSWORD"
                .formatted(this, String.valueOf(refusal.getMessage()).split(" ", 2)[0]),
            refusal);
      } catch (JedisException failure) {
        throw new IOException(this + ": " + failure.getMessage(), failure);
      }
      filters = JedisFilters.using(client);
    }
    return filters;
  }

  private UnifiedJedis connect() {
    HostAndPort server = new HostAndPort(address.host(), address.port());
    JedisClientConfig config =
        DefaultJedisClientConfig.builder()
            .user(address.user())
            .password(address.password())
            .database(address.database())
            .sslOptions(address.tls() ? SslOptions.defaults() : null)
            .connectionTimeoutMillis(CONNECT_MILLIS)
            .socketTimeoutMillis(REPLY_MILLIS)
            .build();
    try (Jedis probe = new Jedis(server, config)) {
      return probe.info("cluster").contains("cluster_enabled:1")
          ? RedisClusterClient.builder().nodes(Set.of(server)).clientConfig(config).build()
          : RedisClient.builder().hostAndPort(server).clientConfig(config).build();
    }
  }

  @Override
  public void close() {
    if (client != null) {
      client.close();
    }
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
