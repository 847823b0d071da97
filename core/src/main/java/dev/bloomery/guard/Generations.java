package dev.bloomery.guard;

import java.time.Duration;
import java.util.List;

/**
 * A filter that can be replaced under traffic: what a {@link LookupGuard} needs of a filter that
 * lives outside its process. Implementations are safe for many threads.
 *
 * @param <K> the type of the keys
 */
public interface Generations<K> {
  /** What the current generation knows about a key. */
  enum Answer {
    /** A loaded generation lacks the key. */
    ABSENT,
    /** A loaded generation may hold the key. */
    MAYBE,
    /**
     * No rebuild has been committed yet, by any host, or the filter has lost writes since the last
     * one. A missing key means nothing.
     */
    NOT_LOADED
  }

  /**
   * A generation that is being filled.
   *
   * @param <K> the type of the keys
   */
  interface Rebuild<K> extends AutoCloseable {
    /** Adds scanned keys to this generation. The list is reused once the call returns. */
    void addAll(List<? extends K> keys);

    /** Makes this generation the current one, and marks it loaded, in one step. */
    void commit();

    /** Abandons this generation, unless it was committed. */
    @Override
    void close();
  }

  /**
   * Looks up a key. {@link Answer#ABSENT} must come from a generation that was loaded when it was
   * asked. Any unchecked exception means that the filter cannot answer.
   */
  Answer ask(K key);

  /** Adds keys to the current generation and to one that is being filled, or throws. */
  void addAll(List<? extends K> keys);

  /** Like {@link #addAll}, but waits no longer than a lookup would. */
  default void addPromptly(List<? extends K> keys) {
    addAll(keys);
  }

  /**
   * Starts an empty generation. Every {@link #addAll} that starts after this returns reaches it.
   *
   * @throws IllegalStateException if a rebuild is already running
   */
  Rebuild<K> beginRebuild();

  /**
   * Returns the longest that a write on another host may take from its add to its commit. A guard
   * cannot see such writes, so it waits this long before it scans.
   */
  Duration gracePeriod();
}
