package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.guard.Generations;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.protocol.Attempt;
import dev.bloomery.redis.internal.protocol.GenerationSwap;
import dev.bloomery.redis.internal.transfer.Uploads;
import java.util.Iterator;
import java.util.List;

/**
 * New contents for a {@link RedisBloomFilter}, filled while the old ones go on answering.
 *
 * <pre>{@code
 * try (RedisRebuild<String> rebuild = filter.rebuild(20_000_000, 0.001)) {
 *   rebuild.addAll(everyKey);
 *   rebuild.commit();
 * }
 * }</pre>
 *
 * <p>Every add to the filter that starts after the rebuild does, on any host, goes to both. Earlier
 * keys are kept only if they are added here. Any number of threads may fill it. If its process
 * dies, the filter's next writer clears it away once half a minute has passed.
 *
 * @param <K> the type of the keys
 */
public final class RedisRebuild<K> implements Generations.Rebuild<K> {

  private final GenerationSwap swap;
  private final Keys<K> keys;
  private volatile boolean ended;

  RedisRebuild(GenerationSwap swap, Keys<K> keys) {
    this.swap = swap;
    this.keys = keys;
  }

  @Override
  public void addAll(List<? extends K> batch) {
    addAll((Iterable<? extends K>) batch);
  }

  /** Adds keys to the new contents only. */
  public void addAll(Iterable<? extends K> batch) {
    checkRunning();
    long[] hashes = new long[Attempt.MOST_KEYS];
    for (Iterator<? extends K> rest = batch.iterator(); rest.hasNext(); ) {
      int count = 0;
      try {
        while (count < Attempt.MOST_KEYS && rest.hasNext()) {
          hashes[count] = keys.hash(rest.next());
          count++;
        }
      } finally {
        // The keys before one whose encoder throws go in all the same.
        swap.add(hashes, count);
      }
    }
  }

  /**
   * Adds all the keys of a Bloom filter in any home, which for many keys is far faster than sending
   * each.
   *
   * @throws IllegalArgumentException naming the difference, if its keys, seed or plan differ
   */
  public void merge(BloomView<K> source) {
    checkRunning();
    Generation next = swap.next;
    BloomView<K> pinned = source.pinned();
    next.checkMatches(pinned.keys(), pinned.plan());
    Uploads.merge(next, swap.shards(next.first()), pinned);
    swap.addExceptions(pinned.metadata().exceptions());
  }

  /**
   * Swaps the new contents in, for every handle at once, and deletes the old.
   *
   * @throws RedisFilterException if a part of them is lost, or the filter was replaced or deleted
   */
  @Override
  public synchronized void commit() {
    checkRunning();
    swap.promote();
    close();
  }

  /** Abandons the new contents, unless they were committed. */
  @Override
  public synchronized void close() {
    ended = true;
    swap.close();
  }

  private void checkRunning() {
    if (ended) {
      throw new IllegalStateException("this rebuild has been committed or closed");
    }
  }
}
