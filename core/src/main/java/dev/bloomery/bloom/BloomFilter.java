package dev.bloomery.bloom;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.Metadata;
import dev.bloomery.MutableFilter;
import dev.bloomery.base.AbstractFilter;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.BloomStore;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collector;

/**
 * A Bloom filter of fixed size.
 *
 * <pre>{@code
 * BloomFilter<String> seen = BloomFilter.create(Keys.STRING, 1_000_000, 0.001);
 * boolean isNew = seen.add("https://example.com/a");
 * boolean maybe = seen.mightContain("https://example.com/b");
 * }</pre>
 *
 * <p>Any number of threads may use it. Lookups take no lock, no add is lost, and of threads racing
 * to add one key at most one is told that it is new. It never refuses a key: past its capacity the
 * rate climbs, and {@link #stats()} says so.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public sealed class BloomFilter<K> extends AbstractFilter<K>
    implements AddableHashedFilter<K>,
        MergeableFilter<BloomView<K>>,
        BloomView<K>,
        MutableFilter<K>,
        ClearableFilter
    permits LongBloomFilter, MappedBloomFilter {

  private final BloomPlan plan;
  private final BloomStore store;

  BloomFilter(Spec<K> spec, Shape shape, BloomStore store) {
    super(spec, () -> BloomCodec.imageOf(spec, shape, store));
    this.plan = BloomPlan.of(shape, spec.capacity(), spec.rate());
    this.store = store;
  }

  /** Creates a filter whose false-positive rate is at most {@code rate} up to its capacity. */
  public static <K> BloomFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return create(keys, BloomPlan.of(capacity, rate));
  }

  /** Creates a filter to a plan: for the textbook layout, a memory budget, or explicit m and k. */
  public static <K> BloomFilter<K> create(Keys<K> keys, BloomPlan plan) {
    return new BloomFilter<>(
        specOf(keys, plan), plan.toShape(), BloomBits.allocate(plan.toShape()));
  }

  /** Creates a filter that takes longs without boxing. */
  public static LongBloomFilter ofLongs(long capacity, double rate) {
    return ofLongs(Keys.LONG, BloomPlan.of(capacity, rate));
  }

  /**
   * Creates a filter of longs to a plan. The keys are {@link Keys#LONG}, with any seed. A function
   * from {@link Keys#from} is applied to every key, which then is boxed after all.
   */
  public static LongBloomFilter ofLongs(Keys<Long> keys, BloomPlan plan) {
    if (!keys.id().equals(Keys.LONG.id())) {
      throw new IllegalArgumentException("keys must be " + Keys.LONG + ", got " + keys);
    }
    return new LongBloomFilter(specOf(keys, plan), BloomBits.allocate(plan.toShape()));
  }

  /**
   * Returns a collector of a stream's keys into a filter like that of {@link #create(Keys, long,
   * double)}. The threads of a parallel stream share one filter, so it takes no more memory.
   */
  public static <K> Collector<K, ?, BloomFilter<K>> toBloomFilter(
      Keys<K> keys, long capacity, double rate) {
    return toBloomFilter(keys, BloomPlan.of(capacity, rate));
  }

  /** Returns a collector of a stream's keys into a filter that is made to a plan. */
  public static <K> Collector<K, ?, BloomFilter<K>> toBloomFilter(Keys<K> keys, BloomPlan plan) {
    return Collector.of(
        () -> create(keys, plan),
        BloomFilter::add,
        (filter, other) -> {
          filter.merge(other);
          return filter;
        },
        Collector.Characteristics.CONCURRENT,
        Collector.Characteristics.UNORDERED);
  }

  /** Copies a Bloom filter from any home onto the heap, with its metadata. */
  public static <K> BloomFilter<K> copyOf(BloomView<K> view) {
    BloomView<K> pinned = view.pinned();
    return BloomCodecs.copyOf(pinned.keys(), pinned.plan(), pinned.metadata(), pinned::readWords);
  }

  /** Returns the size of the filter that {@link #create} would make, without allocating it. */
  public static long bitsFor(long capacity, double rate) {
    return BloomPlan.of(capacity, rate).bits();
  }

  /**
   * Loads a saved filter onto the heap.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> BloomFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.BLOOM, keys, BloomFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> BloomFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.BLOOM, keys, BloomFilter::parse);
  }

  /** Loads a saved filter of longs. */
  public static LongBloomFilter loadLongs(Path path) throws IOException {
    return (LongBloomFilter) load(path, Keys.LONG);
  }

  /** Loads a saved filter of longs from a stream. */
  public static LongBloomFilter loadLongs(InputStream in) throws IOException {
    return (LongBloomFilter) load(in, Keys.LONG);
  }

  private static <K> Spec<K> specOf(Keys<K> keys, BloomPlan plan) {
    return BloomCodec.specOf(keys, plan, new Metadata());
  }

  private static <K> BloomFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    return over(spec, BloomCodec.readBits(spec, header, payload));
  }

  /** Returns a filter of the class that suits its keys. */
  @SuppressWarnings("unchecked") // Only a Keys<Long> equals Keys.LONG.
  static <K> BloomFilter<K> over(Spec<K> spec, BloomBits bits) {
    return LongBloomFilter.isPlain(spec.keys())
        ? (BloomFilter<K>) new LongBloomFilter((Spec<Long>) spec, bits)
        : new BloomFilter<>(spec, bits.shape(), bits);
  }

  @Override
  public final BloomPlan plan() {
    return plan;
  }

  @Override
  public final boolean mightContainHash(long hash) {
    return store.contains(hash);
  }

  @Override
  public final void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    store.containsEach(hashes, from, to, answers);
  }

  @Override
  public final boolean addHash(long hash) {
    return store.add(hash);
  }

  @Override
  public final void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    store.addEach(hashes, from, to, answers);
  }

  @Override
  public final FilterStats stats() {
    return plan.statsAt(store.bitCount());
  }

  /**
   * Takes in the keys of a Bloom filter in any home, a segment at a time.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  @Override
  public final void merge(BloomView<K> other) {
    BloomView<K> pinned = other.pinned();
    BloomCodec.checkMatches(this, pinned);
    metadata().addExceptions(pinned.metadata().exceptions());
    store.combine(pinned::readWords, (ours, theirs) -> ours | theirs);
  }

  /** Returns whether a Bloom filter in any home has the same keys, seed and shape. */
  @Override
  public final boolean isCompatible(BloomView<K> other) {
    return BloomCodec.matches(this, other.pinned());
  }

  /**
   * Keeps only what the other filter holds too. Every key of both stays present; the rate may be
   * higher than that of a filter built from those keys alone.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  public final void intersect(BloomView<K> other) {
    BloomView<K> pinned = other.pinned();
    BloomCodec.checkMatches(this, pinned);
    store.combine(pinned::readWords, (ours, theirs) -> ours & theirs);
  }

  @Override
  public final void clear() {
    store.combine((from, zeros) -> zeros.position(zeros.limit()), (ours, unused) -> 0);
  }

  /** Returns an independent copy on the heap. */
  @Override
  public BloomFilter<K> copy() {
    return copyOf(this);
  }

  @Override
  public final void readWords(long from, LongBuffer target) {
    Objects.checkFromIndexSize(from, target.remaining(), plan.words());
    store.copyTo(from, target);
  }

  @Override
  public String toString() {
    return spec.describe(this, plan.toShape().toString());
  }
}
