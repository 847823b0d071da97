package dev.bloomery.counting;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.StampedLock;

/**
 * Gives a {@link Table} its keys, its file and its safety among threads.
 *
 * <p>Writers take turns, so of racing adders only the first finds a key absent. A counter may span
 * several words or move as it widens, so a lookup reads without a lock and then checks that no
 * writer came in between. A batch fetches the memory for a run of keys first, so that the misses
 * overlap.
 */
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
    long stamp = lock.tryOptimisticRead();
    boolean present = table.contains(hash);
    if (lock.validate(stamp)) {
      return present;
    }
    stamp = lock.readLock();
    try {
      return table.contains(hash);
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    long[] places = new long[large ? 2 * RUN : 0];
    for (int at = from; at < to; ) {
      int end = fetchRun(hashes, at, to, false, places);
      for (; at < end; at++) {
        answers[at] = mightContainHash(hashes[at]);
      }
    }
  }

  @Override
  public boolean addHash(long hash) {
    long stamp = lock.writeLock();
    try {
      return table.add(hash);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    long[] places = new long[large ? 2 * RUN : 0];
    for (int at = from; at < to; ) {
      int end = fetchRun(hashes, at, to, true, places);
      long stamp = lock.writeLock();
      try {
        for (; at < end; at++) {
          answers[at] = table.add(hashes[at]);
        }
      } catch (FilterFullException full) {
        throw full.after(at - from);
      } finally {
        lock.unlockWrite(stamp);
      }
    }
  }

  @Override
  public FilterStats stats() {
    long stamp = lock.readLock();
    try {
      return table.stats(spec.capacity(), spec.rate());
    } finally {
      lock.unlockRead(stamp);
    }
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
    return getClass().getSimpleName()
        + ("[keys=" + keys + ", capacity=" + spec.capacity() + ", rate=" + spec.rate() + "]");
  }

  final void write(OutputStream out, Envelope.Body body) throws IOException {
    Envelope.write(out, spec, table.shape(), table.payloadWords() * Long.BYTES, body);
  }

  final boolean removeCopy(K key) {
    long hash = keys.hash(key);
    long stamp = lock.writeLock();
    try {
      return table.remove(hash);
    } finally {
      lock.unlockWrite(stamp);
    }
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

  /** Fetches the memory for the first keys of a range, and returns where those keys end. */
  private int fetchRun(long[] hashes, int from, int to, boolean adding, long[] places) {
    if (!large) {
      return from + Math.min(RUN, to - from);
    }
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
