package dev.bloomery.bloom;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MutableFilter;
import dev.bloomery.base.AbstractFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.scalable.Growth;
import dev.bloomery.internal.scalable.Stages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/**
 * A Bloom filter for when the number of keys is unknown.
 *
 * <p>It is a chain of filters. New keys go into the last, and when that is full a larger one with a
 * lower rate follows, so the total rate stays under the one asked for however far it grows. Lookups
 * take no lock, and cost more with each stage. Adds share one lock.
 *
 * <p>With 64-bit hashes, a rate of 1e-9 holds up to 1.1e10 keys; adds past that are refused.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class ScalableBloomFilter<K> extends AbstractFilter<K>
    implements AddableHashedFilter<K>, MutableFilter<K>, ClearableFilter {

  private static final long DEFAULT_FIRST_CAPACITY = 1 << 16;

  private final Stages stages;

  private ScalableBloomFilter(Spec<K> spec, Stages stages) {
    super(spec, () -> stages.image(spec));
    this.stages = stages;
  }

  /** Creates a filter that starts with room for 65,536 keys. */
  public static <K> ScalableBloomFilter<K> create(Keys<K> keys, double rate) {
    return create(keys, DEFAULT_FIRST_CAPACITY, rate);
  }

  /** Creates a filter that starts with room for so many keys. A good guess makes it faster. */
  public static <K> ScalableBloomFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return new ScalableBloomFilter<>(
        new Spec<>(FilterKind.SCALABLE, keys, capacity, rate),
        Stages.allocate(new Growth(capacity, rate)));
  }

  /** Returns the bits that a filter created with this capacity and rate starts with. */
  public static long bitsFor(long capacity, double rate) {
    return new Growth(capacity, rate).shape(0).bits();
  }

  /** Loads a saved filter. */
  public static <K> ScalableBloomFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.SCALABLE, keys, ScalableBloomFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> ScalableBloomFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.SCALABLE, keys, ScalableBloomFilter::parse);
  }

  /** Returns the number of filters in the chain. */
  public int stages() {
    return stages.count();
  }

  @Override
  public Map<String, Long> details() {
    return Map.of("stages", (long) stages());
  }

  @Override
  public boolean mightContainHash(long hash) {
    return stages.contains(hash);
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    stages.containsEach(hashes, from, to, answers);
  }

  @Override
  public boolean addHash(long hash) {
    return stages.add(hash);
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    stages.addEach(hashes, from, to, answers);
  }

  /** Reports as its capacity the keys that fit before the next stage opens. */
  @Override
  public FilterStats stats() {
    return stages.stats();
  }

  /** Forgets every key, and shrinks to the size that it started with. */
  @Override
  public void clear() {
    stages.clear();
  }

  /** Returns an independent copy. */
  @Override
  public ScalableBloomFilter<K> copy() {
    return new ScalableBloomFilter<>(spec.copy(), stages.copy());
  }

  @Override
  public String toString() {
    return spec.describe(this, "stages=" + stages());
  }

  static <K> ScalableBloomFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    return new ScalableBloomFilter<>(spec, Stages.read(spec, header, payload));
  }
}
