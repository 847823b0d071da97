package dev.bloomery.counting;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.PayloadReader;
import dev.bloomery.internal.format.Spec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.VarHandle;
import java.nio.file.Path;

/**
 * A Bloom filter that can remove keys, at four times the memory: each bit is a 4-bit counter.
 *
 * <pre>{@code
 * CountingBloomFilter<String> open = CountingBloomFilter.create(Keys.STRING, 1_000_000, 0.001);
 * open.add("ticket-17");
 * open.remove("ticket-17");
 * BloomFilter<String> toShip = open.toBloomFilter();
 * }</pre>
 *
 * <p>A counter that reaches 15 stays there, since lowering it could erase a key. So a key that was
 * added 15 times or more stays present for good. The filter never refuses a key.
 *
 * <p>Any number of threads may use it. Lookups take no lock, and writers take turns.
 *
 * @param <K> the type of the keys
 */
public final class CountingBloomFilter<K> extends TableFilter<K>
    implements RemovableFilter<K>, MergeableFilter<CountingBloomFilter<K>> {
  private final NibbleTable table;

  private CountingBloomFilter(Spec<K> spec, NibbleTable table) {
    super(spec, table);
    this.table = table;
  }

  /** Creates a filter whose false-positive rate is at most {@code rate} up to its capacity. */
  public static <K> CountingBloomFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return create(keys, BloomPlan.of(capacity, rate));
  }

  /** Creates a filter with a counter for each bit of a plan. */
  public static <K> CountingBloomFilter<K> create(Keys<K> keys, BloomPlan plan) {
    Cells cells = new Cells(plan);
    return new CountingBloomFilter<>(
        new Spec<>(FilterKind.COUNTING, keys, plan.capacity(), plan.rate()),
        new NibbleTable(cells, NibbleCounters.allocate(cells.size())));
  }

  /** Returns the size of the filter that {@link #create} would make, without allocating it. */
  public static long bitsFor(long capacity, double rate) {
    return new Cells(BloomPlan.of(capacity, rate)).size() * NibbleCounters.WIDTH;
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> CountingBloomFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.COUNTING, keys, CountingBloomFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> CountingBloomFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.COUNTING, keys, CountingBloomFilter::parse);
  }

  private static <K> CountingBloomFilter<K> parse(
      Spec<K> spec, Header header, PayloadReader payload) throws IOException {
    Cells cells = Cells.parse(spec, header.shape(Cells.SHAPE_LENGTH));
    return new CountingBloomFilter<>(
        spec, new NibbleTable(cells, NibbleCounters.read(cells.size(), payload)));
  }

  @Override
  public boolean mightContainHash(long hash) {
    // A stored key's counters are never 0, even while others change them, so there is nothing to
    // validate. Without the fence, the JIT may hoist the reads out of a loop that waits for a key.
    VarHandle.acquireFence();
    return table.contains(hash);
  }

  @Override
  public boolean remove(K key) {
    return removeCopy(key);
  }

  /**
   * Adds the other filter's counts to this one's, and leaves the other unchanged.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  @Override
  public void merge(CountingBloomFilter<K> other) {
    mergeCounters(table, other, other.table);
  }

  /**
   * Returns a plain Bloom filter that gives the same answers in a quarter of the memory. It has a
   * copy of the metadata, and merges with any Bloom filter of the same keys, capacity and rate.
   */
  public BloomFilter<K> toBloomFilter() {
    VarHandle.acquireFence();
    BloomFilter<K> plain = BloomFilter.fromWords(keys(), table.cells.plan, table.nibbles::usedIn);
    metadata().asMap().forEach(plain.metadata()::put);
    return plain;
  }

  /**
   * Writes the filter to a stream, which is flushed and left open. Other threads may go on adding
   * and removing: the copy holds every key that the filter held throughout.
   */
  @Override
  public void save(OutputStream out) throws IOException {
    VarHandle.acquireFence();
    write(out);
  }
}
