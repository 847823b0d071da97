package dev.bloomery.internal.table;

import dev.bloomery.FilterFullException;
import java.util.Objects;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Supplier;

/**
 * A {@link Multiset}'s operations under its lock.
 *
 * <p>Writers take turns, so of racing adders only the first finds a key absent. A write may move a
 * fingerprint or repack a counter, so a lookup reads without the lock and then checks that no
 * writer came in between. A batch goes in runs, and fetches a run's memory first so that its cache
 * misses overlap.
 *
 * <p>The table is an argument and not a field, so that the JIT sees each caller's own table class.
 */
public final class Locking {
  private static final int OPTIMISTIC_ATTEMPTS = 256;

  /** Cuts a batch into runs. */
  public interface Runs {
    /** Fetches the memory for the run that starts at an index, and returns where it ends. */
    int fetch(int from);
  }

  private Locking() {}

  /** Looks up a hash. */
  public static boolean contains(StampedLock lock, Multiset table, long hash) {
    long stamp = lock.tryOptimisticRead();
    boolean found = table.contains(hash);
    return lock.validate(stamp) ? found : containsAmidWrites(lock, table, hash);
  }

  /** Looks up a range of hashes. */
  public static void containsEach(
      StampedLock lock,
      Multiset table,
      long[] hashes,
      int from,
      int to,
      boolean[] answers,
      Runs runs) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    for (int start = from, end; start < to; start = end) {
      end = runs.fetch(start);
      long stamp = lock.tryOptimisticRead();
      for (int i = start; i < end; i++) {
        answers[i] = table.contains(hashes[i]);
      }
      if (!lock.validate(stamp)) {
        for (int i = start; i < end; i++) {
          answers[i] = containsAmidWrites(lock, table, hashes[i]);
        }
      }
    }
  }

  /** Adds a copy of a hash. */
  public static boolean add(StampedLock lock, Multiset table, long hash) {
    long stamp = lock.writeLock();
    try {
      return table.add(hash);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  /** Adds a range of hashes in order, and lets other threads in between the runs. */
  public static void addEach(
      StampedLock lock,
      Multiset table,
      long[] hashes,
      int from,
      int to,
      boolean[] answers,
      Runs runs) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    for (int i = from; i < to; ) {
      int end = runs.fetch(i);
      long stamp = lock.writeLock();
      try {
        for (; i < end; i++) {
          answers[i] = table.add(hashes[i]);
        }
      } catch (FilterFullException full) {
        throw full.after(i - from);
      } finally {
        lock.unlockWrite(stamp);
      }
    }
  }

  /** Removes a copy of a hash. */
  public static boolean remove(StampedLock lock, Multiset table, long hash) {
    long stamp = lock.writeLock();
    try {
      return table.remove(hash);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  /** Works something out while writers wait. Lookups go on. */
  public static <T> T read(StampedLock lock, Supplier<T> reading) {
    long stamp = lock.readLock();
    try {
      return reading.get();
    } finally {
      lock.unlockRead(stamp);
    }
  }

  private static boolean containsAmidWrites(StampedLock lock, Multiset table, long hash) {
    // A reader that takes the lock puts the next writer to sleep, so it tries without one first.
    for (int attempt = 0; attempt < OPTIMISTIC_ATTEMPTS; attempt++) {
      long stamp = lock.tryOptimisticRead();
      boolean found = table.contains(hash);
      if (lock.validate(stamp)) {
        return found;
      }
      Thread.onSpinWait();
    }
    return read(lock, () -> table.contains(hash));
  }
}
