package dev.bloomery.counting;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.table.Multiset;
import java.io.IOException;

/** A counting structure of hashes, which {@link TableFilter} locks. */
interface Table extends Multiset {
  /**
   * Appends a place in each cache line that an add touches, or that every lookup does: fewer than
   * 256 of them. Returns the new count.
   */
  int locate(long hash, boolean adding, long[] places, int count);

  /** Brings a place into the cache, even beside a writer. The result means nothing. */
  long fetch(long place);

  /** Returns the size in memory. */
  long bits();

  FilterStats stats(long capacity, double rate);

  long[] shape();

  long payloadWords();

  void write(PayloadWriter payload) throws IOException;
}
