package dev.bloomery.redis;

import dev.bloomery.guard.Generations;
import java.time.Duration;
import java.util.List;

/**
 * A Redis filter as a lookup guard needs it. Only a rebuilt generation counts as loaded, so unlike
 * other handles this one can safely go on with a filter that was lost and made anew.
 */
record SharedGenerations<K>(Lifecycle lifecycle, RedisBloomFilter<K> filter, Duration gracePeriod)
    implements Generations<K> {

  @Override
  public Answer ask(K key) {
    boolean[] present = new boolean[1];
    long[] hash = {filter.keys().hash(key)};
    if (!filter.follower().lookUp(hash, 0, 1, present).rebuilt()) {
      return Answer.NOT_LOADED;
    }
    return present[0] ? Answer.MAYBE : Answer.ABSENT;
  }

  @Override
  public void addAll(List<? extends K> keys) {
    filter.addAll(keys);
  }

  @Override
  public Rebuild<K> beginRebuild() {
    recreateIfGone();
    RedisRebuild<K> rebuild = filter.rebuild();
    return new Rebuild<>() {
      @Override
      public void addAll(List<? extends K> keys) {
        rebuild.addAll(keys);
      }

      @Override
      public void commit() {
        rebuild.commit();
      }

      @Override
      public void close() {
        rebuild.close();
      }
    };
  }

  private void recreateIfGone() {
    Generation last = Follower.currentOf(filter.follower().known());
    if (lifecycle.tidy() == null) {
      // No host may go on adding to shards that outlived their manifest.
      lifecycle.shards(last).delete();
      lifecycle.deleteRemains();
      RedisFilters.findOrCreate(lifecycle, filter.keys(), last.plan(), last.spec().metadata());
    }
  }
}
