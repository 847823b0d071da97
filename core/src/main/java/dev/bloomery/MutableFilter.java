package dev.bloomery;

/**
 * A filter that takes new keys and can be saved: one of any kind that can {@link Ability#ADD}.
 *
 * @param <K> the type of the keys
 */
public interface MutableFilter<K> extends AddableFilter<K>, NativeFilter<K> {}
