package dev.bloomery.redis;

import io.lettuce.core.api.StatefulConnection;

/** The way in for Lettuce. */
public final class LettuceFilters {
  private LettuceFilters() {}

  /**
   * Returns the filters that a standalone, Sentinel or cluster connection reaches. It may have any
   * codec, must read from primaries and flush by itself, and stays yours to close.
   */
  @SuppressWarnings("exports") // Whoever has a connection to pass already reads its module.
  public static RedisFilters using(StatefulConnection<?, ?> connection) {
    return new RedisFilters(new LettuceTransport(connection));
  }
}
