package dev.bloomery;

/**
 * A filter that estimates how often each key was added.
 *
 * @param <K> the type of the keys
 */
public interface CountableFilter<K> extends AddableFilter<K> {
  /** Returns the key's count: never too low, and too high with about the filter's rate. */
  long count(K key);

  /** Adds a positive number of copies of a key, and returns true only if it looked absent. */
  boolean add(K key, long copies);
}
