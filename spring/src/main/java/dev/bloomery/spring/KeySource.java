package dev.bloomery.spring;

import java.util.function.Consumer;

/**
 * A bean that lists all of a guard's keys. Name it in {@code bloomery.filters.NAME.guard.source}.
 *
 * @param <K> the type of the keys
 */
@FunctionalInterface
public interface KeySource<K> {
  /**
   * Hands over every key that was committed before this call, so it must not read a cache or a
   * replica that lags. It is called on a thread of the guard's, outside any transaction.
   */
  void forEachKey(Consumer<K> keys) throws Exception;
}
