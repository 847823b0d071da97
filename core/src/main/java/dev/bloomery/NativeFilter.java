package dev.bloomery;

import java.util.Map;

/**
 * A filter that is stored in Bloomery's own format, which records its kind, keys and metadata.
 *
 * @param <K> the type of the keys
 */
public interface NativeFilter<K> extends Filter<K>, StorableFilter {
  /** Returns how keys are encoded and hashed. */
  Keys<K> keys();

  /** Returns the caller's notes, which are saved and loaded with the filter. */
  Metadata metadata();

  /** Returns the header that the filter would be saved under now, without reading its payload. */
  FilterHeader header();

  /**
   * Returns the figures that only this kind has, by name: a scalable filter's {@code stages}, or a
   * window's {@code peak rate}.
   */
  default Map<String, ? extends Number> details() {
    return Map.of();
  }
}
