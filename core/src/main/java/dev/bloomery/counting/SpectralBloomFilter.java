package dev.bloomery.counting;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.counting.CounterTable.Rule;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.table.Locking;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * A Bloom filter that counts how often each key was added, and can remove keys.
 *
 * <pre>{@code
 * SpectralBloomFilter<String> views = SpectralBloomFilter.create(Keys.STRING, 1_000_000, 0.001);
 * views.add("/home", 250);
 * views.remove("/home");
 * long atLeast249 = views.count("/home");
 * }</pre>
 *
 * <p>It uses minimum selection: an add raises all of the key's counters, and the key's count is the
 * least of them. That is never too low, and is too high as often as a lookup is wrong. If no key is
 * ever removed, {@link MinimalIncreaseFilter} errs less.
 *
 * <p>Counters widen in groups of 64 as they grow, so a few hot keys cost almost no memory. Any
 * number of threads may use it: writers take turns, and a lookup waits only if it meets one.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class SpectralBloomFilter<K> extends RemovableMultisetFilter<K>
    implements MergeableFilter<SpectralBloomFilter<K>> {

  private SpectralBloomFilter(Spec<K> spec, SpectralTable table) {
    super(spec, table);
  }

  /** Creates a filter that keeps to {@code rate} for up to {@code capacity} distinct keys. */
  public static <K> SpectralBloomFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return empty(new Spec<>(FilterKind.SPECTRAL, keys, capacity, rate), Cells.of(capacity, rate));
  }

  static <K> SpectralBloomFilter<K> empty(Spec<K> spec, Cells cells) {
    return new SpectralBloomFilter<>(spec, SpectralTable.allocate(cells, Rule.MINIMUM_SELECTION));
  }

  /** Returns the size of a new filter, without allocating it. It grows once counters pass 15. */
  public static long bitsFor(long capacity, double rate) {
    return GroupedCounters.bitsFor(Cells.of(capacity, rate).size());
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> SpectralBloomFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.SPECTRAL, keys, SpectralBloomFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> SpectralBloomFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.SPECTRAL, keys, SpectralBloomFilter::parse);
  }

  static <K> SpectralBloomFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    if (SpectralTable.ruleIn(header.summary()) != Rule.MINIMUM_SELECTION) {
      throw new FilterFormatException(
          "it was built with minimal increase; load it with MinimalIncreaseFilter");
    }
    return new SpectralBloomFilter<>(spec, SpectralTable.read(spec, header, payload));
  }

  /**
   * Adds the other filter's counts to this one's, and leaves the other unchanged.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  @Override
  public void merge(SpectralBloomFilter<K> other) {
    mergeCounts(other);
  }

  @Override
  public boolean isCompatible(SpectralBloomFilter<K> other) {
    return matches(other, table.cells, other.table.cells);
  }

  /** Returns an independent copy. Adds and removals wait while it is made. */
  @Override
  public SpectralBloomFilter<K> copy() {
    return new SpectralBloomFilter<>(
        spec.copy(), Locking.read(lock, ((SpectralTable) table)::copy));
  }
}
