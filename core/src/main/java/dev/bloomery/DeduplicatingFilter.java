package dev.bloomery;

/**
 * A filter that can remove keys, or else skip the keys that look present, but never both.
 *
 * <p>A key that is skipped as a false positive depends on another key's storage, and would vanish
 * with it. So a filter that may have skipped one refuses every removal with an {@link
 * IllegalStateException}, also once it is copied, or saved and loaded.
 *
 * @param <K> the type of the keys
 */
public interface DeduplicatingFilter<K> extends RemovableFilter<K> {
  /**
   * Adds a key unless it looks present, and {@linkplain #disableRemoval disables removal}.
   *
   * @return as {@link #add} does
   */
  boolean addIfAbsent(K key);

  /**
   * Gives up removal for good. From now on every add, also in a batch, stores nothing for a key
   * that looks present, so repeats take no memory.
   */
  void disableRemoval();

  /** Returns whether removal is still allowed. */
  boolean canRemove();
}
