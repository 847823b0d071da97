package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.guard.Generations;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.protocol.GenerationSwap;
import dev.bloomery.redis.internal.protocol.Operations;
import dev.bloomery.redis.internal.store.Lifecycle;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.wire.CallQueue;
import dev.bloomery.redis.internal.wire.Options;
import java.time.Duration;
import java.util.List;

/**
 * A Redis filter as a lookup guard needs it. Only a rebuilt generation counts as loaded, so unlike
 * other handles this one can safely go on with a filter that was lost and made anew.
 */
final class SharedGenerations<K> implements Generations<K> {
  private final RedisBloomFilter<K> filter;
  private final CallQueue lookups;
  private final Duration gracePeriod;

  SharedGenerations(Keys<K> keys, ManifestTracker origin, Duration gracePeriod) {
    // After a rollback, lookups pass and writes must go on.
    Options options = origin.lifecycle.dispatcher().options().withFailOnRollback(false);
    ManifestTracker tracker =
        new ManifestTracker(origin.lifecycle.with(options), origin.known(), true);
    // A lookup has the database to turn to, so it waits out no outage.
    ManifestTracker failFast = tracker.with(options.withPatience(Duration.ZERO));
    this.filter = new RedisBloomFilter<>(keys, tracker);
    this.lookups =
        new CallQueue(failFast.lifecycle.dispatcher(), new Operations(failFast)::lookUp, null);
    this.gracePeriod = gracePeriod;
  }

  @Override
  public Answer ask(K key) {
    return lookups.run(filter.keys().hash(key)).forGuard();
  }

  @Override
  public void addAll(List<? extends K> keys) {
    filter.addAll(keys);
  }

  @Override
  public Rebuild<K> beginRebuild() {
    recreateIfGone(filter.lifecycle, filter.tracker().known().live());
    return filter.rebuild();
  }

  @Override
  public Duration gracePeriod() {
    return gracePeriod;
  }

  /** Makes an empty filter like the last one that was seen, if there is none. */
  static void recreateIfGone(Lifecycle lifecycle, Generation last) {
    if (lifecycle.run(lifecycle.tidy()).isEmpty()) {
      // No host may go on adding to shards that outlived their manifest.
      lifecycle.run(lifecycle.deleteShards(last).andThen(lifecycle::deleteRemains));
      GenerationSwap.findOrCreate(lifecycle, last.contents());
    }
  }
}
