package dev.bloomery.internal.table;

/** Copies of hashes, in a structure that leaves its safety among threads to {@link Locking}. */
public interface Multiset {
  /** Looks up a hash. Beside a writer it may answer wrongly, but must never fail. */
  boolean contains(long hash);

  /** Stores one more copy, and returns whether the hash looked absent. */
  boolean add(long hash);

  /** Takes away one copy, or returns false and changes nothing if there is none. */
  boolean remove(long hash);
}
