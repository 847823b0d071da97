package dev.bloomery.counting;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.table.Locking;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.StampedLock;

/** Gives a {@link Table} its keys, its file and its safety among threads. */
abstract class TableFilter<K> implements AddableHashedFilter<K>, NativeFilter<K> {
  // Enough places to overlap their misses, few enough for their lines to stay in the cache.
  private static final int RUN = 256;

  /** Up to 1 MiB, a table stays in the second-level cache and fetching ahead only costs time. */
  private static final long CACHED_BITS = 1 << 23;

  private static final AtomicLong CREATED = new AtomicLong();

  final StampedLock lock = new StampedLock();
  private final long lockOrder = CREATED.getAndIncrement();
  private final Spec<K> spec;
  private final Keys<K> keys;
  private final Table table;
  private final boolean large;

  TableFilter(Spec<K> spec, Table table) {
    this.spec = spec;
    this.keys = spec.keys();
    this.table = table;
    this.large = table.bits() > CACHED_BITS;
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
    Locking.containsEach(lock, table, hashes, from, to, answers, runs(hashes, to, false));
  }

  @Override
  public boolean addHash(long hash) {
    return Locking.add(lock, table, hash);
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Locking.addEach(lock, table, hashes, from, to, answers, runs(hashes, to, true));
  }

  @Override
  public FilterStats stats() {
    return Locking.read(lock, () -> table.stats(spec.capacity(), spec.rate()));
  }

  /**
   * Writes the filter as it is at one instant to a stream, which is flushed and left open. Lookups
   * go on meanwhile; adds and removals wait.
   */
  @Override
  public void save(OutputStream out) throws IOException {
    long stamp = lock.readLock();
    try {
      write(out, table::write);
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public String toString() {
    return spec.describe(this);
  }

  final void write(OutputStream out, Envelope.Body body) throws IOException {
    Envelope.write(out, spec, table.shape(), table.payloadWords() * Long.BYTES, body);
  }

  final boolean removeCopy(K key) {
    return Locking.remove(lock, table, keys.hash(key));
  }

  /** Checks that another filter matches, and runs a merge while no one else changes either. */
  final void mergeWith(TableFilter<K> other, Cells ours, Cells theirs, Runnable merge) {
    spec.checkMatches(other.spec, ours.toString(), theirs.toString());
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

  private Locking.Runs runs(long[] hashes, int to, boolean adding) {
    if (!large) {
      return from -> from + Math.min(RUN, to - from);
    }
    long[] places = new long[2 * RUN];
    return from -> fetchRun(hashes, from, to, adding, places);
  }

  /** Fetches the memory for the first keys of a range, and returns where those keys end. */
  private int fetchRun(long[] hashes, int from, int to, boolean adding, long[] places) {
    int end = from;
    int count = 0;
    while (end < to && count < RUN) {
      count = table.locate(hashes[end++], adding, places, count);
    }
    for (int i = 0; i < count; i++) {
      // Storing the result is what makes the JIT keep the read.
      places[i] = table.fetch(places[i]);
    }
    return end;
  }
}
