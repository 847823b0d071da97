package dev.bloomery.spark.internal.store;

import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.internal.RedisConnection;
import java.io.IOException;
import java.util.Optional;

/** A name on a Redis server or cluster. */
final class RedisTarget implements Target {
  private final RedisAddress address;
  private final RedisConnection connection;

  RedisTarget(String url, FilterVariant variant) throws IOException {
    if (!RedisFilters.kinds().contains(variant.kind())) {
      throw new IllegalArgumentException(
          "a " + variant + " filter cannot be kept in Redis; give a path, or build a Bloom filter");
    }
    address =
        RedisAddress.parse(
            url,
            name -> Optional.ofNullable(System.getenv(name)).filter(value -> !value.isEmpty()));
    connection = new RedisConnection(address, "spark.driver.extraJavaOptions");
    try {
      // A name that is too long, or one that the user may not touch, fails here.
      boolean unused = connection.filters().exists(address.name());
    } catch (RuntimeException refusal) {
      close();
      throw refusal;
    }
  }

  @Override
  public boolean mayHoldKeys() {
    return connection.filters().exists(address.name())
        && connection.filters().open(address.name()).stats().estimatedKeys() > 0;
  }

  @Override
  public void replace(StorableFilter filter, boolean seeded) {
    connection.filters().replace(address.name(), (NativeFilter<?>) filter);
  }

  @Override
  public void close() {
    connection.close();
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
