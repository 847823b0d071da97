package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.guard.Generations;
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

  SharedGenerations(Keys<K> keys, Follower origin, Duration gracePeriod) {
    // After a rollback, lookups pass and writes must go on.
    Options options = origin.lifecycle.dispatcher().options().withFailOnRollback(false);
    Follower follower = new Follower(origin.lifecycle.with(options), origin.known(), true);
    // A lookup has the database to turn to, so it waits out no outage.
    Follower hurried = follower.with(options.withPatience(Duration.ZERO));
    this.filter = new RedisBloomFilter<>(keys, follower);
    this.lookups =
        new CallQueue(hurried.lifecycle.dispatcher(), new Operations(hurried)::lookUp, null);
    this.gracePeriod = gracePeriod;
  }

  @Override
  public Answer ask(K key) {
    Answers answers = lookups.run(filter.keys().hash(key));
    if (!answers.loaded()) {
      return Answer.NOT_LOADED;
    }
    return answers.first() ? Answer.MAYBE : Answer.ABSENT;
  }

  @Override
  public void addAll(List<? extends K> keys) {
    filter.addAll(keys);
  }

  @Override
  public Rebuild<K> beginRebuild() {
    recreateIfGone(filter.lifecycle, filter.follower().known().live());
    return adapt(filter.rebuild());
  }

  static <K> Rebuild<K> adapt(RedisRebuild<K> rebuild) {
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

  @Override
  public Duration gracePeriod() {
    return gracePeriod;
  }

  /** Makes an empty filter like the last one that was seen, if there is none. */
  static void recreateIfGone(Lifecycle lifecycle, Generation last) {
    if (lifecycle.run(lifecycle.tidy()).isEmpty()) {
      // No host may go on adding to shards that outlived their manifest.
      lifecycle.run(lifecycle.deleteShards(last).andThen(lifecycle::deleteRemains));
      Changeover.findOrCreate(lifecycle, last.contents(), last.fitsLayoutOne());
    }
  }
}
