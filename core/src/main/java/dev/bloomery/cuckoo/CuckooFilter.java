package dev.bloomery.cuckoo;

import dev.bloomery.ClearableFilter;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MutableFilter;
import dev.bloomery.RemovableFilter;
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
 * A cuckoo filter: it can remove keys, and from a rate of 0.1% down is smaller than a Bloom filter.
 *
 * <pre>{@code
 * CuckooFilter<String> sessions = CuckooFilter.create(Keys.STRING, 1_000_000, 0.001);
 * sessions.add("f81d4fae");
 * sessions.remove("f81d4fae");
 * }</pre>
 *
 * <p>As many distinct keys as its capacity fit, however often each is added; the chance that they
 * do not is about one in a billion. A few percent past that, new keys are refused with {@link
 * FilterFullException}, and nothing is lost. Repeats are counted beside the table, at 32 to 64
 * bytes for each key that has any.
 *
 * <p>Remove only keys that you added, and never skip an add because the key looks present: see
 * {@link RemovableFilter}.
 *
 * <p>Any number of threads may use it. Writers take turns, and wait while it is being saved. A
 * lookup takes no lock unless writes keep overlapping it, and never misses a key that is being
 * moved.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class CuckooFilter<K> extends LockedFilter<K>
    implements RemovableHashedFilter<K>, MutableFilter<K>, ClearableFilter {

  private final CuckooTable table;

  private CuckooFilter(Spec<K> spec, CuckooTable table) {
    super(spec, table::image);
    this.table = table;
  }

  /** Creates a filter whose false-positive rate is at most {@code rate} up to its capacity. */
  public static <K> CuckooFilter<K> create(Keys<K> keys, long capacity, double rate) {
    CuckooPlan plan = CuckooPlan.of(capacity, rate);
    Spec<K> spec = new Spec<>(FilterKind.CUCKOO, keys, capacity, rate);
    return new CuckooFilter<>(spec, CuckooTable.allocate(spec, plan));
  }

  /** Returns the size of the filter that {@link #create} would make, without allocating it. */
  public static long bitsFor(long capacity, double rate) {
    long words =
        CuckooPlan.of(capacity, rate).words()
            + OverflowCounts.MIN_CELLS * OverflowCounts.CELL_WORDS;
    return words * Long.SIZE;
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> CuckooFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.CUCKOO, keys, CuckooFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> CuckooFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.CUCKOO, keys, CuckooFilter::parse);
  }

  static <K> CuckooFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    return new CuckooFilter<>(spec, CuckooTable.read(spec, header, payload));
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
  public boolean removeHash(long hash) {
    return Locking.remove(lock, table, hash);
  }

  @Override
  public void removeEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Locking.removeEach(lock, table, hashes, from, to, answers);
  }

  @Override
  public void clear() {
    Locking.write(lock, table::clear);
  }

  /** Returns an independent copy. Adds and removals wait while it is made. */
  @Override
  public CuckooFilter<K> copy() {
    Spec<K> copied = spec.copy();
    return new CuckooFilter<>(copied, Locking.read(lock, () -> table.copy(copied)));
  }

  /** Returns the exact number of copies that it holds: adds less removals. */
  public long size() {
    return Locking.read(lock, table::size);
  }

  @Override
  public FilterStats stats() {
    return Locking.read(lock, table::stats);
  }
}
