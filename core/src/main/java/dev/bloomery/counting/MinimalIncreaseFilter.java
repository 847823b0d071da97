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
 * A {@link SpectralBloomFilter} that counts more exactly, but cannot remove keys.
 *
 * <p>An add raises only those of the key's counters that would be below its new count, so it
 * disturbs other keys less. A count is never too low, and never above what minimum selection gives.
 * Since the counters no longer say who raised them, lowering one could erase another key.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class MinimalIncreaseFilter<K> extends MultisetFilter<K>
    implements MergeableFilter<MinimalIncreaseFilter<K>> {

  private MinimalIncreaseFilter(Spec<K> spec, SpectralTable table) {
    super(spec, table);
  }

  /** Creates a filter that keeps to {@code rate} for up to {@code capacity} distinct keys. */
  public static <K> MinimalIncreaseFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return empty(new Spec<>(FilterKind.SPECTRAL, keys, capacity, rate), Cells.of(capacity, rate));
  }

  static <K> MinimalIncreaseFilter<K> empty(Spec<K> spec, Cells cells) {
    return new MinimalIncreaseFilter<>(spec, SpectralTable.allocate(cells, Rule.MINIMAL_INCREASE));
  }

  /** Returns the size of a new filter, without allocating it. It grows once counters pass 15. */
  public static long bitsFor(long capacity, double rate) {
    return SpectralBloomFilter.bitsFor(capacity, rate);
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> MinimalIncreaseFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.SPECTRAL, keys, MinimalIncreaseFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> MinimalIncreaseFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.SPECTRAL, keys, MinimalIncreaseFilter::parse);
  }

  static <K> MinimalIncreaseFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    if (SpectralTable.ruleIn(header.summary()) != Rule.MINIMAL_INCREASE) {
      throw new FilterFormatException(
          "it was built with minimum selection; load it with SpectralBloomFilter");
    }
    return new MinimalIncreaseFilter<>(spec, SpectralTable.read(spec, header, payload));
  }

  /**
   * Adds the other filter's counts to this one's, and leaves the other unchanged.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  @Override
  public void merge(MinimalIncreaseFilter<K> other) {
    mergeCounts(other);
  }

  @Override
  public boolean isCompatible(MinimalIncreaseFilter<K> other) {
    return matches(other, table.cells, other.table.cells);
  }

  /** Returns an independent copy. Adds and removals wait while it is made. */
  @Override
  public MinimalIncreaseFilter<K> copy() {
    return new MinimalIncreaseFilter<>(
        spec.copy(), Locking.read(lock, ((SpectralTable) table)::copy));
  }
}
