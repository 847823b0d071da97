package dev.bloomery.redis;

import dev.bloomery.FilterFullException;
import dev.bloomery.Keys;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.redis.internal.protocol.WindowGauge;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.transfer.PayloadFile;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * A handle on a filter in Redis whose keys age out as those of a {@link WindowFilter} do: after a
 * number of adds on all hosts together, or after a duration by the server's clock. Every add
 * refreshes its key. A timed window gives its memory back once its last key is forgotten, even if
 * no client returns.
 *
 * <p>It cannot grow, so a timed window that is past its capacity refuses adds with {@link
 * FilterFullException} until its next slice begins.
 *
 * @param <K> the type of the keys
 */
public final class RedisWindowFilter<K> extends RedisFilter<K> {
  RedisWindowFilter(Keys<K> keys, ManifestTracker tracker) {
    super(keys, tracker);
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    int step = WindowGauge.step(tracker().known().live().layout());
    for (int at = from, count; at < to; at += count) {
      count = Math.min(step, to - at);
      try {
        super.addEachHash(hashes, at, at + count, answers);
      } catch (FilterFullException full) {
        throw full.after(at - from);
      }
    }
  }

  /** Asks Redis how long keys are remembered, which is nothing if the window is counted in adds. */
  public Optional<Duration> duration() {
    return current().layout().duration();
  }

  /** Returns a copy on the heap, made through a temporary file. It ages by this host's clock. */
  public WindowFilter<K> download() {
    return PayloadFile.spool(this, file -> WindowFilter.load(file, keys()));
  }
}
