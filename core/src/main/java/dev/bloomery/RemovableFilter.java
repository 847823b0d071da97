package dev.bloomery;

/**
 * A filter that can forget a key. Every add stores a copy, and every removal takes one away.
 *
 * <p>Remove only keys that you added. A key that merely looks present shares its storage with a
 * real one, and removing it erases that one. For the same reason, never skip an add because the key
 * looks present if you may remove it later.
 *
 * @param <K> the type of the keys
 */
public interface RemovableFilter<K> extends AddableFilter<K> {
  /** Removes one copy of a key. Returns false, and changes nothing, if it is certainly absent. */
  boolean remove(K key);
}
