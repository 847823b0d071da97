package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.transfer.PayloadFile;
import java.util.Map;

/**
 * A handle on a Bloom filter in Redis that grows with its keys, and keeps its rate however far.
 * Each stage adds to the cost of a lookup, so it grows in fewer and larger steps than a {@link
 * ScalableBloomFilter} does by itself. A handle keeps a copy of up to 4 MiB of full stages.
 *
 * @param <K> the type of the keys
 */
public final class RedisScalableFilter<K> extends RedisFilter<K> {
  RedisScalableFilter(Keys<K> keys, ManifestTracker tracker) {
    super(keys, tracker);
  }

  /** Asks Redis for the number of filters in the chain. */
  public int stages() {
    return current().ready().size();
  }

  @Override
  public Map<String, Long> details() {
    return Map.of("stages", (long) stages());
  }

  /** Returns a copy on the heap, made through a temporary file. */
  public ScalableBloomFilter<K> download() {
    return PayloadFile.spool(this, file -> ScalableBloomFilter.load(file, keys()));
  }
}
