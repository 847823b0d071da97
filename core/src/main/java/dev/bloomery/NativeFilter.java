package dev.bloomery;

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
}
