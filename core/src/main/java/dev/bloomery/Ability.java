package dev.bloomery;

/** What some kinds of filter can do and others cannot. */
public enum Ability {
  /** It takes more keys: it is an {@link AddableFilter}. */
  ADD,
  /** It is a {@link RemovableFilter}. */
  REMOVE,
  /** It is a {@link CountableFilter}. */
  COUNT,
  /** It is a {@link MergeableFilter}. */
  MERGE,
  /** It is a {@link ClearableFilter}. */
  CLEAR,
  /** It takes more memory as keys come, and so keeps its rate past the capacity it started with. */
  GROW,
  /** Its keys age out. */
  FORGET,
  /**
   * It stores no copy for a key that is added again, so it can pick the new keys of a stream. A
   * {@link DeduplicatingFilter} does so once its removal is disabled.
   */
  DEDUPE,
  /** Its file can be used in place, as a {@link MappedFilter}. */
  MAP,
  /** It is a plain Bloom filter, which can be packed, and changed in a mapped file. */
  PACK,
  /** It stores longs themselves and not their hashes, so it never errs and needs no seed. */
  EXACT,
  /** It can be built from more keys than the heap holds, by spilling their hashes to a file. */
  SPILL
}
