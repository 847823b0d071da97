package dev.bloomery.spark.internal.store;

import dev.bloomery.StorableFilter;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.redis.internal.RedisAddress;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** Where a new filter goes. Only the driver uses it, and its {@code toString} has no password. */
public interface Target extends Closeable {
  /** Opens a path or a Redis URL, so that a bad one is refused before any job has run. */
  static Target open(String name, FilterVariant variant, Configuration hadoop) throws IOException {
    return RedisAddress.isUrl(name)
        ? new RedisTarget(name, variant)
        : new FileTarget(Place.of(name, hadoop));
  }

  /** Returns whether there is an old filter, and it is not known to be empty. */
  boolean mayHoldKeys() throws IOException;

  /**
   * Puts a filter in the place of the old one, which stays if this fails.
   *
   * @param seeded whether it has a seed, which others are not to read
   */
  void replace(StorableFilter filter, boolean seeded) throws IOException;

  @Override
  default void close() {}
}
