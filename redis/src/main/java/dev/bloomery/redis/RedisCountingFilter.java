package dev.bloomery.redis;

import dev.bloomery.CountView;
import dev.bloomery.Keys;
import dev.bloomery.RemovableHashedFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.redis.internal.protocol.CountingProtocol;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.transfer.PayloadFile;
import dev.bloomery.redis.internal.wire.CallQueue;
import java.util.Arrays;
import java.util.Objects;

/**
 * A handle on a filter in Redis that can remove and count keys, with the same counters as a {@link
 * CountingBloomFilter} of its plan. A counter that reaches 15 stays there.
 *
 * <p>An add or a removal takes effect once, even if its command is sent again. If that cannot be
 * known of a removal, it throws {@link RemoveOutcomeUnknownException}.
 *
 * @param <K> the type of the keys
 */
public final class RedisCountingFilter<K> extends RedisFilter<K>
    implements RemovableHashedFilter<K>, CountView<K> {
  private final CallQueue removals;

  RedisCountingFilter(Keys<K> keys, ManifestTracker tracker) {
    super(keys, tracker);
    removals =
        new CallQueue(lifecycle.dispatcher(), operations::remove, operations::unknownRemoval);
  }

  /** Asks Redis for the plan that has a bit for each of the filter's counters. */
  public BloomPlan plan() {
    return current().first().plan();
  }

  @Override
  public boolean removeHash(long hash) {
    checkOpen();
    return removals.run(hash).first();
  }

  @Override
  public void removeEachHash(long[] hashes, int from, int to, boolean[] answers) {
    checkOpen();
    removals.run(hashes, from, to, answers);
  }

  /**
   * Returns a key's count. From 15 on the counters cannot tell, and as a count is never too low, it
   * is then {@link Long#MAX_VALUE}.
   */
  @Override
  public long countHash(long hash) {
    long[] count = new long[1];
    countEachHash(new long[] {hash}, 0, 1, count);
    return count[0];
  }

  @Override
  public void countEachHash(long[] hashes, int from, int to, long[] counts) {
    checkOpen();
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, counts.length));
    int[] least = lifecycle.run(operations.count(Arrays.copyOfRange(hashes, from, to)));
    for (int i = 0; i < least.length; i++) {
      counts[from + i] = least[i] == CountingProtocol.STUCK ? Long.MAX_VALUE : least[i];
    }
  }

  /** Returns a copy on the heap, made through a temporary file. */
  public CountingBloomFilter<K> download() {
    return PayloadFile.spool(this, file -> CountingBloomFilter.load(file, keys()));
  }
}
