package dev.bloomery.counting;

import dev.bloomery.RemovableHashedFilter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.table.Locking;

/** A filter that counts by minimum selection, which lets it remove keys. */
@SuppressWarnings("serial") // It is serialized through its file format.
abstract class RemovableMultisetFilter<K> extends MultisetFilter<K>
    implements RemovableHashedFilter<K> {
  RemovableMultisetFilter(Spec<K> spec, CounterTable table) {
    super(spec, table);
  }

  @Override
  public boolean removeHash(long hash) {
    return Locking.remove(lock, table, hash);
  }

  @Override
  public void removeEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Locking.removeEach(lock, table, hashes, from, to, answers);
  }

  /** Removes copies of a key. Returns false, and changes nothing, if it certainly has fewer. */
  public boolean remove(K key, long copies) {
    checkCopies(copies);
    long hash = keys().hash(key);
    long stamp = lock.writeLock();
    try {
      return table.remove(hash, copies);
    } finally {
      lock.unlockWrite(stamp);
    }
  }
}
