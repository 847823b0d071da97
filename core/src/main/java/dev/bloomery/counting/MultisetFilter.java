package dev.bloomery.counting;

import dev.bloomery.CountView;
import dev.bloomery.CountableFilter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.table.Locking;
import java.util.Objects;

/** A filter whose counters are wide enough to say how often each key was added. */
@SuppressWarnings("serial") // It is serialized through its file format.
abstract class MultisetFilter<K> extends TableFilter<K>
    implements CountableFilter<K>, CountView<K> {
  final CounterTable table;

  MultisetFilter(Spec<K> spec, CounterTable table) {
    super(spec, table);
    this.table = table;
  }

  @Override
  public long count(K key) {
    return countHash(keys().hash(key));
  }

  @Override
  public void countEachHash(long[] hashes, int from, int to, long[] counts) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, counts.length));
    Locking.RunReader count = (start, end, notes) -> table.countEach(hashes, start, end, counts);
    Locking.readEach(lock, table, hashes, from, to, true, count);
  }

  @Override
  public long countHash(long hash) {
    long stamp = lock.tryOptimisticRead();
    long count = table.count(hash);
    if (lock.validate(stamp)) {
      return count;
    }
    stamp = lock.readLock();
    try {
      return table.count(hash);
    } finally {
      lock.unlockRead(stamp);
    }
  }

  /**
   * Adds a positive number of copies of a key, and returns true only if it looked absent.
   *
   * @throws dev.bloomery.FilterFullException if its count would pass {@link Long#MAX_VALUE}
   */
  @Override
  public boolean add(K key, long copies) {
    checkCopies(copies);
    long hash = keys().hash(key);
    long stamp = lock.writeLock();
    try {
      return table.add(hash, copies);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  final void mergeCounts(MultisetFilter<K> other) {
    Counters theirs = other.table.counters;
    mergeWith(other, table.cells, other.table.cells, () -> table.counters.addAll(theirs));
  }

  static void checkCopies(long copies) {
    Limits.checkRange("copies", copies, 1, Long.MAX_VALUE);
  }
}
