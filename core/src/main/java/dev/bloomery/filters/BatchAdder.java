package dev.bloomery.filters;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterFullException;
import java.util.stream.LongStream;

/** Adds a stream of hashes in batches, whose cache misses overlap. */
final class BatchAdder {
  private static final int BATCH = 1024;

  private final AddableHashedFilter<?> filter;
  private final long[] hashes = new long[BATCH];
  private final boolean[] answers = new boolean[BATCH];
  private int waiting;
  private long added;

  private BatchAdder(AddableHashedFilter<?> filter) {
    this.filter = filter;
  }

  static void addAll(AddableHashedFilter<?> filter, LongStream hashes) {
    BatchAdder adder = new BatchAdder(filter);
    hashes.forEachOrdered(adder::add);
    adder.flush();
  }

  private void add(long hash) {
    hashes[waiting++] = hash;
    if (waiting == BATCH) {
      flush();
    }
  }

  private void flush() {
    try {
      filter.addEachHash(hashes, 0, waiting, answers);
    } catch (FilterFullException full) {
      throw full.after(added);
    }
    added += waiting;
    waiting = 0;
  }
}
