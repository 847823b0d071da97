package dev.bloomery.counting;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.FilterStats;
import dev.bloomery.MutableFilter;
import dev.bloomery.base.LockedFilter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.table.Locking;
import java.util.concurrent.atomic.AtomicLong;

/** Gives a {@link Table} its keys, its file and its safety among threads. */
@SuppressWarnings("serial") // It is serialized through its file format.
abstract class TableFilter<K> extends LockedFilter<K>
    implements AddableHashedFilter<K>, MutableFilter<K>, ClearableFilter {
  private static final AtomicLong CREATED = new AtomicLong();

  private final long lockOrder = CREATED.getAndIncrement();

  private final Table table;

  TableFilter(Spec<K> spec, Table table) {
    super(spec, () -> table.image(spec, table::write));
    this.table = table;
  }

  @Override
  public boolean mightContainHash(long hash) {
    return Locking.contains(lock, table, hash);
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Locking.containsEach(lock, table, hashes, from, to, answers);
  }

  @Override
  public boolean addHash(long hash) {
    return Locking.add(lock, table, hash);
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Locking.addEach(lock, table, hashes, from, to, answers);
  }

  @Override
  public FilterStats stats() {
    return Locking.read(lock, () -> table.stats(spec.capacity(), spec.rate()));
  }

  @Override
  public void clear() {
    Locking.write(lock, table::clear);
  }

  final boolean matches(TableFilter<K> other, Cells ours, Cells theirs) {
    return spec.matches(other.spec, ours.shape, theirs.shape);
  }

  /** Checks that another filter matches, and runs a merge while no one else changes either. */
  final void mergeWith(TableFilter<K> other, Cells ours, Cells theirs, Runnable merge) {
    spec.checkMatches(other.spec, ours.shape, theirs.shape);
    // Locking the older filter first keeps a.merge(b) and b.merge(a) from waiting for each other.
    long before = other.lockOrder < lockOrder ? other.lock.readLock() : 0;
    long stamp = lock.writeLock();
    long after = other.lockOrder > lockOrder ? other.lock.readLock() : 0;
    try {
      merge.run();
      metadata().addExceptions(other.metadata().exceptions());
    } finally {
      lock.unlockWrite(stamp);
      if (other.lockOrder != lockOrder) {
        other.lock.unlockRead(before | after);
      }
    }
  }
}
