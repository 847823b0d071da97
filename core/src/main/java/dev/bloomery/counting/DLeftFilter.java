package dev.bloomery.counting;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.RemovableHashedFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.table.Locking;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * A d-left counting filter: it removes keys like a {@link CountingBloomFilter}, in under half the
 * memory, by keeping a counted fingerprint of each key in one of four buckets.
 *
 * <p>It has room for its capacity in distinct keys. About a quarter past that, an add whose buckets
 * are all full throws {@link dev.bloomery.FilterFullException} and changes nothing. A fingerprint's
 * count sticks at 4, so a key that is held four times at once stays present for good.
 *
 * <p>Any number of threads may use it: writers take turns, and a lookup waits only if it meets one.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class DLeftFilter<K> extends TableFilter<K> implements RemovableHashedFilter<K> {

  private final DLeftTable table;

  private DLeftFilter(Spec<K> spec, DLeftTable table) {
    super(spec, table);
    this.table = table;
  }

  /** Creates a filter whose false-positive rate is at most {@code rate} up to its capacity. */
  public static <K> DLeftFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return new DLeftFilter<>(
        new Spec<>(FilterKind.D_LEFT, keys, capacity, rate),
        DLeftTable.allocate(DLeftPlan.of(capacity, rate)));
  }

  /** Returns the size of the filter that {@link #create} would make, without allocating it. */
  public static long bitsFor(long capacity, double rate) {
    return DLeftPlan.of(capacity, rate).bits();
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> DLeftFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.D_LEFT, keys, DLeftFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> DLeftFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.D_LEFT, keys, DLeftFilter::parse);
  }

  static <K> DLeftFilter<K> parse(Spec<K> spec, Header header, Payload payload) throws IOException {
    Limits.checkCapacity(spec.capacity());
    Limits.checkRate(spec.rate());
    long[] shape = header.shape(2);
    DLeftPlan plan = new DLeftPlan(shape[0], Math.toIntExact(shape[1]));
    return new DLeftFilter<>(spec, DLeftTable.read(plan, payload));
  }

  @Override
  public boolean removeHash(long hash) {
    return Locking.remove(lock, table, hash);
  }

  @Override
  public void removeEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Locking.removeEach(lock, table, hashes, from, to, answers);
  }

  /** Returns an independent copy. Adds and removals wait while it is made. */
  @Override
  public DLeftFilter<K> copy() {
    return new DLeftFilter<>(spec.copy(), Locking.read(lock, table::copy));
  }

  /** Returns the number of copies that it holds, counting at most four of each key. */
  public long size() {
    return Locking.read(lock, table::size);
  }
}
