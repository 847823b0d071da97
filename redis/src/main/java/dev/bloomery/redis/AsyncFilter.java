package dev.bloomery.redis;

import dev.bloomery.redis.internal.wire.Answers;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * The adds and lookups of a {@link RedisFilter}, as calls that do not block. Calls that arrive
 * together share round trips, and may run in any order. With Lettuce no thread waits for them; with
 * Jedis, which blocks, up to 16 daemon threads do.
 *
 * <p>A future fails with what the blocking call would throw, or with {@link
 * RejectedExecutionException} if the {@linkplain RedisFilters#withBacklog backlog} is full. It
 * completes on a thread of the client, where a callback must not block.
 *
 * <p>To give up on a call, use {@code cancel} or {@code orTimeout} on the future that you got here.
 * An add that then fails with {@link CancellationException} or {@link TimeoutException} has not run
 * and never will. One that had set out fails with {@link AddOutcomeUnknownException} instead, and
 * {@code cancel} returns false.
 *
 * @param <K> the type of the keys
 */
public final class AsyncFilter<K> {
  private final RedisFilter<K> filter;

  AsyncFilter(RedisFilter<K> filter) {
    this.filter = filter;
  }

  /** Adds a key. The answer is true only if it looked absent. */
  public CompletableFuture<Boolean> add(K key) {
    return filter.adds().submit(new long[] {filter.keys().hash(key)}, Answers::first);
  }

  /**
   * Adds keys, with an answer for each. If a key's encoder throws, the keys before it are added,
   * and then the future fails with that exception.
   */
  public CompletableFuture<boolean[]> addEach(List<? extends K> keys) {
    long[] hashes = new long[keys.size()];
    int count = 0;
    try {
      for (K key : keys) {
        hashes[count] = filter.keys().hash(key);
        count++;
      }
    } catch (RuntimeException badKey) {
      return filter
          .adds()
          .submit(Arrays.copyOf(hashes, count), Answers::each)
          .thenCompose(added -> CompletableFuture.failedFuture(badKey));
    }
    return filter.adds().submit(hashes, Answers::each);
  }

  /** Looks up a key. The answer is false if it is certainly absent. */
  public CompletableFuture<Boolean> mightContain(K key) {
    return filter.lookups().submit(new long[] {filter.keys().hash(key)}, Answers::first);
  }

  /** Looks up keys, with an answer for each. */
  public CompletableFuture<boolean[]> mightContainEach(List<? extends K> keys) {
    long[] hashes = keys.stream().mapToLong(filter.keys()::hash).toArray();
    return filter.lookups().submit(hashes, Answers::each);
  }
}
