package dev.bloomery;

import java.util.List;
import java.util.Objects;

/**
 * A set that answers "certainly not" or "probably". It is safe for use by many threads.
 *
 * <p>A key that was added and not removed is always reported present. Up to the filter's capacity,
 * any other key is reported present with at most the rate that was asked for.
 *
 * @param <K> the type of the keys
 */
public interface Filter<K> {
  /** Returns false if the key is certainly absent. */
  boolean mightContain(K key);

  /** Looks up a batch, writing the answer for {@code keys.get(i)} to {@code answers[i]}. */
  default void mightContainEach(List<? extends K> keys, boolean[] answers) {
    Objects.checkFromToIndex(0, keys.size(), answers.length);
    int i = 0;
    for (K key : keys) {
      answers[i++] = mightContain(key);
    }
  }

  /** Measures how full the filter is. This may read all of it, so keep it off hot paths. */
  FilterStats stats();
}
