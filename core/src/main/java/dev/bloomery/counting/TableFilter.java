package dev.bloomery.counting;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.CopyableFilter;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.MutableFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.SerialForm;
import dev.bloomery.internal.table.Locking;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.StampedLock;

/** Gives a {@link Table} its keys, its file and its safety among threads. */
@SuppressWarnings("serial") // It is serialized through its file format.
abstract class TableFilter<K>
    implements AddableHashedFilter<K>,
        MutableFilter<K>,
        ClearableFilter,
        CopyableFilter<K>,
        Serializable {
  private static final AtomicLong CREATED = new AtomicLong();

  final Spec<K> spec;
  final StampedLock lock = new StampedLock();
  private final long lockOrder = CREATED.getAndIncrement();

  private final Keys<K> keys;
  private final Table table;

  TableFilter(Spec<K> spec, Table table) {
    this.spec = spec;
    this.keys = spec.keys();
    this.table = table;
  }

  @Override
  public Keys<K> keys() {
    return keys;
  }

  @Override
  public Metadata metadata() {
    return spec.metadata();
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
  public FilterHeader header() {
    return Locking.read(lock, () -> image(table::write)).header();
  }

  /**
   * Writes the filter as it is at one instant to a stream, which is flushed and left open. Lookups
   * go on meanwhile; adds and removals wait.
   */
  @Override
  public void save(OutputStream out) throws IOException {
    long stamp = lock.readLock();
    try {
      image(table::write).write(out);
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public void clear() {
    Locking.write(lock, table::clear);
  }

  @Override
  public String toString() {
    return spec.describe(this);
  }

  final FileImage image(Envelope.Body body) {
    return new FileImage(spec, table.shape(), table.payloadWords() * Long.BYTES, body);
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
    } finally {
      lock.unlockWrite(stamp);
      if (other != this) {
        other.lock.unlockRead(before | after);
      }
    }
  }

  Object writeReplace() {
    return new SerialForm(this);
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw SerialForm.bypassed();
  }
}
