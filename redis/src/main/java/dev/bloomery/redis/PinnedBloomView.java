package dev.bloomery.redis;

import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.transfer.Downloads;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.util.Objects;

/** One generation of a Bloom filter in Redis. Reading it fails once it has retired. */
record PinnedBloomView<K>(RedisBloomFilter<K> filter, Generation generation)
    implements BloomView<K> {

  @Override
  public BloomPlan plan() {
    return generation.first().plan();
  }

  @Override
  public Keys<K> keys() {
    return filter.keys();
  }

  @Override
  public Metadata metadata() {
    return generation.spec().metadata();
  }

  @Override
  public void readWords(long from, LongBuffer target) {
    Objects.checkFromIndexSize(from, target.remaining(), plan().words());
    filter.tracker().readOnce(generation, () -> downloads().readWords(from, target));
  }

  @Override
  public void save(OutputStream out) throws IOException {
    filter.tracker().readOnce(generation, () -> downloads().save(out));
  }

  @Override
  public boolean mightContainHash(long hash) {
    return ifStillCurrent(filter.mightContainHash(hash));
  }

  @Override
  public FilterStats stats() {
    return ifStillCurrent(filter.stats());
  }

  /** An answer of the handle is this generation's if that is current afterwards. */
  private <T> T ifStillCurrent(T answer) {
    filter.tracker().checkCurrent(generation);
    return answer;
  }

  private Downloads downloads() {
    return new Downloads(filter.tracker(), generation);
  }

  @Override
  public String toString() {
    return "Pinned" + filter;
  }
}
