package dev.bloomery.counting;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.format.PayloadWriter;
import java.io.IOException;

/**
 * A counting structure of hashes, which {@link TableFilter} locks. Lookups and fetches may run
 * beside a writer: then they may answer wrongly, but never fail.
 */
interface Table {
  boolean contains(long hash);

  /** Stores one more copy, and returns whether the key looked absent. */
  boolean add(long hash);

  /** Takes away one copy, or returns false and changes nothing if there is none. */
  boolean remove(long hash);

  /** Brings the memory that an add touches into the cache. The result means nothing. */
  long fetchForAdd(long hash);

  /** Like {@link #fetchForAdd}, for the memory that every lookup touches. */
  default long fetchForLookup(long hash) {
    return fetchForAdd(hash);
  }

  /** Returns the size in memory. */
  long bits();

  FilterStats stats(long capacity, double rate);

  long[] shape();

  long payloadWords();

  void write(PayloadWriter payload) throws IOException;
}
