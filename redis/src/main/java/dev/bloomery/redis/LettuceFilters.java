package dev.bloomery.redis;

import dev.bloomery.redis.internal.client.ClientVersions;
import dev.bloomery.redis.internal.client.LettuceTransport;
import io.lettuce.core.api.StatefulConnection;
import java.util.Objects;

/** The entry point for Lettuce 6.3 to 7. An older one gets {@link IllegalStateException}. */
@SuppressWarnings("exports") // Whoever has a connection to pass already reads its module.
public final class LettuceFilters {
  private LettuceFilters() {}

  /**
   * Returns the filters that a standalone, Sentinel or cluster connection reaches. It may have any
   * codec, must flush by itself, and stays yours to close.
   *
   * @throws IllegalArgumentException if it may read from replicas
   */
  public static RedisFilters using(StatefulConnection<?, ?> connection) {
    ClientVersions.checkLettuce();
    return new RedisFilters(new LettuceTransport(connection, null));
  }

  /**
   * Like {@link #using(StatefulConnection)}, with a second connection to the same Redis for writes
   * that {@linkplain RedisFilters#waitingForReplicas wait for replicas}. Waiting blocks a
   * connection, so nothing else should use that one.
   */
  public static RedisFilters using(
      StatefulConnection<?, ?> connection, StatefulConnection<?, ?> forWaiting) {
    ClientVersions.checkLettuce();
    if (connection.equals(Objects.requireNonNull(forWaiting))) {
      throw new IllegalArgumentException(
          "waiting for replicas blocks a connection, so it needs one of its own");
    }
    return new RedisFilters(new LettuceTransport(connection, forWaiting));
  }
}
