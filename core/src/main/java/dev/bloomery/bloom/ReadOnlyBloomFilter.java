package dev.bloomery.bloom;

import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.Metadata;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.mapped.MappedBits;
import dev.bloomery.internal.mapped.MappedFile;
import dev.bloomery.internal.storage.Words;
import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A mapped Bloom filter for lookups alone. It sees a mapped writer's adds at once, but not a new
 * file that is saved over its path.
 *
 * @param <K> the type of the keys
 */
final class ReadOnlyBloomFilter<K> implements BloomView<K>, MappedFilter<K> {
  private final MappedFile file;
  private volatile @Nullable BloomFilter<K> filter;

  ReadOnlyBloomFilter(Spec<K> spec, BloomBits stored, MappedFile file) {
    // No method here changes the filter, so there is nothing to do before a change.
    this.filter = new BloomFilter<>(spec, stored.shape(), new MappedBits(stored, file, () -> {}));
    this.file = file;
    file.allowWriter();
  }

  @Override
  public BloomPlan plan() {
    return open().plan();
  }

  @Override
  public Keys<K> keys() {
    return open().keys();
  }

  @Override
  public Metadata metadata() {
    return open().metadata();
  }

  @Override
  public boolean mightContainHash(long hash) {
    return open().mightContainHash(hash);
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    open().mightContainEachHash(hashes, from, to, answers);
  }

  @Override
  public FilterStats stats() {
    return open().stats();
  }

  @Override
  public void readWords(long from, LongBuffer target) {
    open().readWords(from, target);
  }

  @Override
  public void close() {
    filter = null;
    file.close();
  }

  @Override
  public String toString() {
    BloomFilter<K> current = filter;
    return current == null
        ? "ReadOnlyBloomFilter[closed]"
        : BloomCodec.specOf(current).describe(this);
  }

  private BloomFilter<K> open() {
    BloomFilter<K> current = filter;
    if (current == null) {
      throw Words.closed();
    }
    return current;
  }
}
