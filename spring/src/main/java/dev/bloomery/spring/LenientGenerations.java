package dev.bloomery.spring;

import dev.bloomery.FilterStats;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.GuardStatus;
import dev.bloomery.guard.PlannedGenerations;
import dev.bloomery.redis.RedisFilterException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** A filter in Redis whose adds may miss it, at the price of every instance's trust. */
final class LenientGenerations<K> implements PlannedGenerations<K> {
  private final PlannedGenerations<K> redis;
  private final MissedWrites missed;

  /** Spares writes the wait for Redis, until the watcher has heard from it again. */
  private volatile boolean down;

  LenientGenerations(PlannedGenerations<K> redis, MissedWrites missed) {
    this.redis = redis;
    this.missed = missed;
  }

  @Override
  public Answer ask(K key) {
    return missed.isTrusted() ? redis.ask(key) : Answer.NOT_LOADED;
  }

  @Override
  public void addAll(List<? extends K> keys) {
    if (!down) {
      try {
        redis.addAll(keys);
        return;
      } catch (RedisFilterException failure) {
        down = true;
      }
    }
    try {
      missed.record();
    } catch (InterruptedException interrupt) {
      throw interrupted();
    }
  }

  @Override
  public Rebuild<K> beginRebuild(long capacity) {
    Rebuild<K> rebuild = redis.beginRebuild(capacity);
    down = false;
    try {
      return mending(rebuild, missed.awaitRecorded());
    } catch (InterruptedException interrupt) {
      rebuild.close();
      throw interrupted();
    } catch (RuntimeException failure) {
      try (rebuild) {
        throw failure;
      }
    }
  }

  private Rebuild<K> mending(Rebuild<K> rebuild, long count) {
    return new Rebuild<>() {
      @Override
      public void addAll(List<? extends K> keys) {
        rebuild.addAll(keys);
      }

      @Override
      public void commit() {
        rebuild.commit();
        missed.mend(count);
      }

      @Override
      public void close() {
        rebuild.close();
      }
    };
  }

  @Override
  public GuardStatus status() {
    GuardStatus status = redis.status();
    if (status.loaded() || status.rebuilding()) {
      down = false;
    }
    return new GuardStatus(
        status.loaded() && missed.read().isClean(),
        status.rebuilding(),
        status.asDeclared(),
        status.rebuiltAt());
  }

  @Override
  public Optional<FilterStats> fill() {
    return redis.fill();
  }

  @Override
  public FilterPlan plan() {
    return redis.plan();
  }

  @Override
  public Duration gracePeriod() {
    return redis.gracePeriod();
  }

  private static CancellationException interrupted() {
    Thread.currentThread().interrupt();
    return new CancellationException("interrupted while other instances learn of a missed write");
  }
}
