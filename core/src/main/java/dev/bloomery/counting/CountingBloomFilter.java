package dev.bloomery.counting;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.RemovableHashedFilter;
import dev.bloomery.bloom.BloomCodecs;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.WordSource;
import dev.bloomery.internal.storage.Words;
import dev.bloomery.internal.table.Locking;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.LongBuffer;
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
 * <p>Any number of threads may use it: writers take turns, and a lookup waits only if it meets one.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class CountingBloomFilter<K> extends TableFilter<K>
    implements RemovableHashedFilter<K>, MergeableFilter<CountingBloomFilter<K>> {

  /** The words, whole groups of counters, that a save copies before it lets writers in. */
  private static final int SAVED_AT_ONCE = 1024 * CountingTable.WIDTH;

  private final CountingTable table;

  private CountingBloomFilter(Spec<K> spec, CountingTable table) {
    super(spec, table);
    this.table = table;
  }

  /** Creates a filter whose false-positive rate is at most {@code rate} up to its capacity. */
  public static <K> CountingBloomFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return create(keys, BloomPlan.of(capacity, rate));
  }

  /** Creates a filter with a counter for each bit of a plan. */
  public static <K> CountingBloomFilter<K> create(Keys<K> keys, BloomPlan plan) {
    return empty(
        new Spec<>(FilterKind.COUNTING, keys, plan.capacity(), plan.rate()),
        new Cells(Shape.of(plan.shape(), 0)));
  }

  static <K> CountingBloomFilter<K> empty(Spec<K> spec, Cells cells) {
    return new CountingBloomFilter<>(
        spec, new CountingTable(cells, HeapWords.allocate(CountingTable.wordsFor(cells))));
  }

  /** Returns the size of the filter that {@link #create} would make, without allocating it. */
  public static long bitsFor(long capacity, double rate) {
    return Cells.of(capacity, rate).size() * CountingTable.WIDTH;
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

  static <K> CountingBloomFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    Cells cells = Cells.parse(spec, header.shape(BloomPlan.SHAPE_LENGTH));
    return new CountingBloomFilter<>(
        spec, new CountingTable(cells, payload.getWords(CountingTable.wordsFor(cells))));
  }

  @Override
  public boolean removeHash(long hash) {
    return Locking.remove(lock, table, hash);
  }

  @Override
  public void removeEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Locking.removeEach(lock, table, hashes, from, to, answers);
  }

  /**
   * Adds the other filter's counts to this one's, and leaves the other unchanged.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  @Override
  public void merge(CountingBloomFilter<K> other) {
    mergeWith(other, table.cells, other.table.cells, () -> table.addAll(other.table));
  }

  @Override
  public boolean isCompatible(CountingBloomFilter<K> other) {
    return matches(other, table.cells, other.table.cells);
  }

  /**
   * Returns a plain Bloom filter that gives the same answers in a quarter of the memory. It has a
   * copy of the metadata, and merges with any Bloom filter of the same keys, capacity and rate.
   */
  public BloomFilter<K> toBloomFilter() {
    long stamp = lock.readLock();
    try {
      BloomPlan plan = BloomPlan.fromShape(table.shape(), 0, spec.capacity(), spec.rate());
      return BloomCodecs.copyOf(keys(), plan, metadata(), WordSource.of(table::usedIn));
    } finally {
      lock.unlockRead(stamp);
    }
  }

  /**
   * Writes the filter to a stream, which is flushed and left open. Other threads may go on adding
   * and removing: the copy holds every key that the filter held throughout.
   */
  @Override
  public void save(OutputStream out) throws IOException {
    table.image(spec, this::writeInPieces).write(out);
  }

  private void writeInPieces(PayloadWriter payload) throws IOException {
    long size = table.words.size();
    for (long from = 0; from < size; from += SAVED_AT_ONCE) {
      long[] piece = new long[(int) Math.min(SAVED_AT_ONCE, size - from)];
      long stamp = lock.readLock();
      try {
        table.words.copyTo(from, LongBuffer.wrap(piece));
      } finally {
        lock.unlockRead(stamp);
      }
      payload.putLongs(piece);
    }
  }

  /** Returns an independent copy. Adds and removals wait while it is made. */
  @Override
  public CountingBloomFilter<K> copy() {
    Words words = Locking.read(lock, table.words::copy);
    return new CountingBloomFilter<>(spec.copy(), new CountingTable(table.cells, words));
  }
}
