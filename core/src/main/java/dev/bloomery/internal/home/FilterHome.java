package dev.bloomery.internal.home;

import dev.bloomery.Ability;
import dev.bloomery.Keys;
import dev.bloomery.MutableFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The place where one filter is stored: a file, a name in Redis or a path on Hadoop. One thread at
 * a time may use it. Closing it releases its lock, mappings or connection, and drops what was not
 * committed. Its {@code toString} shows no password.
 */
public interface FilterHome extends Closeable {
  /** What a filter is read for, which decides whether a file is loaded or mapped. */
  enum Access {
    /** Lookups in a large file that is not read through first, so that damage may go unseen. */
    UNVERIFIED,
    /** Any number of lookups. A file is checked for damage first. */
    READ,
    /** One pass over all its words. A Bloom filter of any size is checked, and takes no heap. */
    SCAN
  }

  /**
   * A filter that is being changed.
   *
   * @param inPlace whether each change is stored at once, and so cannot be taken back
   */
  record Update<K>(MutableFilter<K> filter, boolean inPlace, Flushable store) {
    /** Stores the changes so far, in one step. Only a draft cannot be changed after that. */
    public void commit() throws IOException {
      store.flush();
    }
  }

  /** Returns whether filters of a variant can be stored here. */
  default boolean holds(FilterVariant variant) {
    return true;
  }

  /** Returns whether anything is stored here. */
  boolean exists() throws IOException;

  /** Like {@link #exists}, for a writer. A home with a lock holds it from now until it closes. */
  default boolean claim() throws IOException {
    return exists();
  }

  /** Returns the keys of the stored filter, for callers who hold them already encoded. */
  Keys<byte[]> storedKeys() throws IOException;

  /** Opens the stored filter for lookups, which may fail once this home is closed. */
  <K> NativeFilter<K> read(Keys<K> keys, Access access) throws IOException;

  /**
   * Opens the stored filter for changes. No other writer's keys are lost: that writer is waited
   * for, or shares the filter, or makes the commit fail.
   *
   * @param ifAbsent the plan of a new filter, or null to fail if none is stored
   */
  <K> Update<K> update(Keys<K> keys, @Nullable FilterPlan ifAbsent) throws IOException;

  /** Makes an empty filter that nobody sees until its commit replaces the stored one. */
  default <K> Update<K> draft(Keys<K> keys, FilterPlan plan) throws IOException {
    MutableFilter<K> filter = createOnHeap(keys, plan);
    return new Update<>(filter, false, () -> replace(filter));
  }

  /** Stores a filter in one step. If that fails, the old one stays. */
  void replace(StorableFilter filter) throws IOException;

  /** Gives a blocklist that is being updated here more exceptions, which its commit keeps. */
  default void addExceptions(NativeFilter<?> changed, List<String> lines) {
    changed.metadata().addExceptions(lines);
  }

  /**
   * Returns whether something is stored here that is not known to be empty. A failed download gives
   * an input with no keys, which must not replace that.
   */
  default boolean mayHoldKeys() throws IOException {
    if (!exists()) {
      return false;
    }
    try {
      return read(storedKeys(), Access.READ).stats().estimatedKeys() > 0;
    } catch (IOException | RuntimeException | OutOfMemoryError unreadable) {
      return true;
    }
  }

  /** Like {@link Filters#create}, but a filter that is larger than the heap fails at once. */
  static <K> MutableFilter<K> createOnHeap(Keys<K> keys, FilterPlan plan) {
    if (!plan.can(Ability.EXACT) && plan.bytes() > Runtime.getRuntime().maxMemory()) {
      throw new OutOfMemoryError("a " + plan + " is larger than the heap");
    }
    return Filters.create(keys, plan);
  }
}
