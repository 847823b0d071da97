package dev.bloomery.redis.internal.wire;

import java.time.Duration;

/**
 * What users choose through {@code RedisFilters}.
 *
 * @param patience how long an outage is waited out
 * @param replicas how many must confirm a write; 0 for no waiting
 * @param failOnRollback whether calls throw once Redis is known to have lost writes
 * @param backlog the room for the keys of asynchronous calls
 */
public record Options(
    Duration patience,
    int replicas,
    Duration replicaTimeout,
    boolean failOnRollback,
    Backlog backlog) {

  private static final int DEFAULT_BACKLOG = 1 << 17;

  static Options defaults() {
    return new Options(
        Duration.ofSeconds(10), 0, Duration.ZERO, true, new Backlog(DEFAULT_BACKLOG));
  }

  public Options withPatience(Duration time) {
    return new Options(time, replicas, replicaTimeout, failOnRollback, backlog);
  }

  public Options withReplicas(int count, Duration timeout) {
    return new Options(patience, count, timeout, failOnRollback, backlog);
  }

  public Options withFailOnRollback(boolean fail) {
    return new Options(patience, replicas, replicaTimeout, fail, backlog);
  }

  public Options withBacklog(int keys) {
    return new Options(patience, replicas, replicaTimeout, failOnRollback, new Backlog(keys));
  }
}
