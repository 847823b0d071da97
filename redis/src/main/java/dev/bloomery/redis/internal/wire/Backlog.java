package dev.bloomery.redis.internal.wire;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the keys of the asynchronous calls that have not ended. */
final class Backlog {
  private final int limit;
  private final AtomicLong keys = new AtomicLong();

  Backlog(int limit) {
    this.limit = limit;
  }

  /** Makes room for a call, or refuses it. A call of any size fits an empty backlog. */
  void enter(int count) {
    long before = keys.getAndUpdate(held -> fits(held, count) ? held + count : held);
    if (!fits(before, count)) {
      throw new RejectedExecutionException(
          "%s keys are waiting for Redis, and the limit is %s; let earlier calls end first, or raise it with RedisFilters.withBacklog"
              .formatted(before, limit));
    }
  }

  void leave(int count) {
    keys.addAndGet(-count);
  }

  private boolean fits(long held, int count) {
    return held == 0 || held + count <= limit;
  }
}
