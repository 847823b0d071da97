package dev.bloomery.growing;

import dev.bloomery.ClearableFilter;
import dev.bloomery.DeduplicatingFilter;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MutableFilter;
import dev.bloomery.RemovableHashedFilter;
import dev.bloomery.base.LockedFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.table.Locking;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * A filter that needs no capacity and can remove keys. Its false-positive rate is at most the one
 * asked for, at every size and after any adds and removals.
 *
 * <pre>{@code
 * GrowingFilter<String> sessions = GrowingFilter.create(Keys.STRING, 0.01);
 * sessions.add("f81d4fae");
 * sessions.remove("f81d4fae");
 * }</pre>
 *
 * <p>It grows and shrinks by one page of a few kilobytes at a time. From a million keys up, a key
 * takes under 17 bits at 1%, and under 40 at 1e-9.
 *
 * <p>{@link #add} stores a copy of its key every time, and {@link #remove} takes one away. Remove
 * only keys that you added. {@link #addIfAbsent} stores nothing for a key that looks present, and
 * so ends all removal: see {@link DeduplicatingFilter}.
 *
 * <p>Hashes of 64 bits allow 1.7e11 keys at 1%, 5.7e9 at 1e-9 and 1.7e7 at 1e-12. Past that, new
 * keys are refused with {@link FilterFullException}, and nothing is lost.
 *
 * <p>Any number of threads may use it. Writers take turns, and wait while it is being saved. A
 * lookup takes no lock unless writes keep overlapping it.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class GrowingFilter<K> extends LockedFilter<K>
    implements RemovableHashedFilter<K>, DeduplicatingFilter<K>, MutableFilter<K>, ClearableFilter {

  private final GrowingTable table;

  GrowingFilter(Spec<K> spec, GrowingTable table) {
    super(spec, () -> table.image(spec));
    this.table = table;
  }

  /** Creates an empty filter whose false-positive rate is never more than {@code rate}. */
  public static <K> GrowingFilter<K> create(Keys<K> keys, double rate) {
    return empty(keys, 1, rate);
  }

  /** Creates a filter that notes the capacity of its plan, and makes no other use of it. */
  static <K> GrowingFilter<K> empty(Keys<K> keys, long capacity, double rate) {
    GrowingTable table = GrowingTable.empty(Quotas.of(capacity, rate));
    return new GrowingFilter<>(new Spec<>(FilterKind.GROWING, keys, capacity, rate), table);
  }

  /** Returns about how many bits a filter takes once it has grown to so many distinct keys. */
  public static long bitsFor(long keys, double rate) {
    return GrowingShape.expected(Quotas.of(keys, rate), keys).bits();
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> GrowingFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.GROWING, keys, GrowingFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> GrowingFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.GROWING, keys, GrowingFilter::parse);
  }

  static <K> GrowingFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    return new GrowingFilter<>(spec, GrowingFile.read(GrowingShape.of(header), payload));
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
  public boolean addIfAbsent(K key) {
    long hash = keys().hash(key);
    long stamp = lock.writeLock();
    try {
      return table.addIfAbsent(hash);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  @Override
  public boolean removeHash(long hash) {
    return Locking.remove(lock, table, hash);
  }

  @Override
  public void removeEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Locking.removeEach(lock, table, hashes, from, to, answers);
  }

  @Override
  public void disableRemoval() {
    Locking.write(lock, table::disableRemoval);
  }

  @Override
  public boolean canRemove() {
    return Locking.read(lock, table::removable);
  }

  /** Forgets every key, and gives back their memory. Removal stays disabled if it was. */
  @Override
  public void clear() {
    Locking.write(lock, table::clear);
  }

  /** Returns an independent copy. Adds and removals wait while it is made. */
  @Override
  public GrowingFilter<K> copy() {
    return new GrowingFilter<>(spec.copy(), Locking.read(lock, table::copy));
  }

  /** Returns the exact number of copies that it holds: the adds that stored one, less removals. */
  public long size() {
    return Locking.read(lock, table::size);
  }

  /** Reports as its capacity the keys that fit before the next page is added. */
  @Override
  public FilterStats stats() {
    return Locking.read(lock, table::shape).stats(spec.rate());
  }

  @Override
  public String toString() {
    return "GrowingFilter[keys=" + keys() + ", rate=" + spec.rate() + "]";
  }
}
