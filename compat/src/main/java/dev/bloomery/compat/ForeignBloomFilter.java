package dev.bloomery.compat;

import dev.bloomery.AddableFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.internal.math.Rates;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter with another system's hashing, sizing and stored form.
 *
 * <p>Any number of threads may use it. Lookups take no lock; adds take turns, so that of threads
 * racing to add one key at most one is told that it is new.
 *
 * <p>{@code create} sizes it as its own system would, so that the two merge. That can miss the rate
 * by far, and {@link #stats()} gives the one to expect of the format's hashing. {@code withCeiling}
 * takes the size that meets the rate. No format records a capacity, so a loaded filter reports the
 * highest one that its shape is likely to have been made for.
 *
 * <p>It is serialized as its stored form, if its keys can be serialized.
 *
 * @param <K> the type of the keys, of which only the {@linkplain Keys#encode encoding} is used.
 *     They must have no seed and must not be {@linkplain Keys#composite composite}.
 */
@SuppressWarnings("serial") // SerialForm is written in its place.
public abstract sealed class ForeignBloomFilter<K>
    implements AddableFilter<K>,
        MergeableFilter<ForeignBloomFilter<K>>,
        ClearableFilter,
        StorableFilter,
        Serializable
    permits Bip37Filter, GoFilter, GuavaFilter, ParquetFilter, SparkFilter, TextbookFilter {
  final Shape shape;
  final BitArray array;
  private final Keys<K> keys;
  private final boolean longKeys;
  private final LongPredicate isSet;
  private final LongPredicate setting;

  ForeignBloomFilter(Keys<K> keys, Shape shape, BitArray array) {
    this.keys = ForeignKeys.checked(keys);
    this.shape = shape;
    this.array = array;
    this.longKeys = keys.equals(Keys.LONG);
    this.isSet = array::get;
    this.setting =
        bit -> {
          array.set(bit);
          return true;
        };
  }

  /** Returns whether {@code test} holds for each of a key's bits, stopping when it does not. */
  abstract boolean allBits(byte[] key, int offset, int length, LongPredicate test);

  /** The same for a key of eight bytes, least significant first. */
  boolean allBits(long key, LongPredicate test) {
    return allBits(Keys.LONG.encode(key), 0, Long.BYTES, test);
  }

  /** Names all that decides a key's bits, apart from the numbers of bits and probes. */
  abstract String hashing();

  /** Returns what loads this filter's stored form. */
  abstract SerialForm.Reader reader();

  /** Returns how many of the bits a probe can land on. */
  long reachableBits() {
    return shape.bits();
  }

  /** Returns the false-positive rate to expect with so many keys. */
  double rateAt(long count) {
    return Rates.classic((double) reachableBits(), shape.probes(), (double) count);
  }

  /** Returns how keys become bytes. */
  public final Keys<K> keys() {
    return keys;
  }

  /** Returns m, the number of bits. */
  public final long bits() {
    return shape.bits();
  }

  /** Returns k, the number of bits that a key sets. */
  public final int probes() {
    return shape.probes();
  }

  @Override
  public final boolean mightContain(K key) {
    if (longKeys) {
      return mightContainLong((Long) key);
    }
    byte[] bytes = keys.encode(key);
    return mightContain(bytes, 0, bytes.length);
  }

  /** Looks up the key whose encoding is a slice of an array. */
  public final boolean mightContain(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    // Without the fence, the JIT may hoist the reads out of a loop that waits for a key.
    VarHandle.acquireFence();
    return allBits(bytes, offset, length, isSet);
  }

  /** Looks up the key that {@link Keys#LONG} encodes like this long, without boxing it. */
  public final boolean mightContainLong(long key) {
    VarHandle.acquireFence();
    return allBits(key, isSet);
  }

  @Override
  public final boolean add(K key) {
    if (longKeys) {
      return addLong((Long) key);
    }
    byte[] bytes = keys.encode(key);
    return add(bytes, 0, bytes.length);
  }

  /** Adds the key whose encoding is a slice of an array. */
  public final boolean add(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    synchronized (array) {
      long before = array.changes();
      allBits(bytes, offset, length, setting);
      return array.changes() != before;
    }
  }

  /** Adds the key that {@link Keys#LONG} encodes like this long, without boxing it. */
  public final boolean addLong(long key) {
    synchronized (array) {
      long before = array.changes();
      allBits(key, setting);
      return array.changes() != before;
    }
  }

  @Override
  public final void merge(ForeignBloomFilter<K> other) {
    String difference = difference(other);
    if (difference != null) {
      throw new IllegalArgumentException("the filters differ in " + difference);
    }
    synchronized (array) {
      array.or(other.array);
    }
  }

  @Override
  public final boolean isCompatible(ForeignBloomFilter<K> other) {
    return difference(other) == null;
  }

  /** Returns a filter of the same format with the same keys, which changes on its own. */
  public abstract ForeignBloomFilter<K> copy();

  @Override
  public final void clear() {
    synchronized (array) {
      array.clear();
    }
  }

  @Override
  public final FilterStats stats() {
    VarHandle.acquireFence();
    long cells = reachableBits();
    if (cells == 0 || probes() == 0) {
      return new FilterStats(shape.capacity(), 1, bits(), 1, 0, 1);
    }
    long set = Math.min(array.count(), cells);
    long count = Rates.estimateKeys(set, cells, probes());
    double rate = Math.max(shape.rate(), rateAt(shape.capacity()));
    double currentRate = set == cells ? 1 : rateAt(count);
    return new FilterStats(
        shape.capacity(), rate, bits(), (double) set / cells, count, currentRate);
  }

  /**
   * Returns whether the other is a {@linkplain #isCompatible compatible} filter with the same bits.
   */
  @Override
  public final boolean equals(@Nullable Object other) {
    VarHandle.acquireFence();
    return other instanceof ForeignBloomFilter<?> filter
        && difference(filter) == null
        && array.hasSameBits(filter.array);
  }

  /** Leaves out the bits, so that a filter that takes keys is still found in a map. */
  @Override
  public final int hashCode() {
    return Objects.hash(keys.id(), bits(), probes());
  }

  @Override
  public final String toString() {
    return hashing() + ", m=" + bits() + ", k=" + probes();
  }

  final Object writeReplace() throws IOException {
    return SerialForm.of(reader(), keys, this);
  }

  private void readObject(ObjectInputStream in) throws InvalidObjectException {
    throw new InvalidObjectException("a filter is only read from its serial form");
  }

  private @Nullable String difference(ForeignBloomFilter<?> other) {
    if (!hashing().equals(other.hashing())) {
      return "hashing: " + hashing() + " and " + other.hashing();
    }
    if (!keys.id().equals(other.keys.id())) {
      return "keys: " + keys.id() + " and " + other.keys.id();
    }
    if (bits() != other.bits()) {
      return "bits: " + bits() + " and " + other.bits();
    }
    return probes() == other.probes() ? null : "probes: " + probes() + " and " + other.probes();
  }
}
