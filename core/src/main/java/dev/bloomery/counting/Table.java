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

  /**
   * Appends a place in each cache line that an add touches, or that every lookup does: fewer than
   * 256 of them. Returns the new count.
   */
  int locate(long hash, boolean adding, long[] places, int count);

  /** Brings a place into the cache. The result means nothing. */
  long fetch(long place);

  /** Returns the size in memory. */
  long bits();

  FilterStats stats(long capacity, double rate);

  long[] shape();

  long payloadWords();

  void write(PayloadWriter payload) throws IOException;
}
