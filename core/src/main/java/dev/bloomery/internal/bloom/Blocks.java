package dev.bloomery.internal.bloom;

import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;

/** The blocks of a filter in one home. */
interface Blocks {
  static Blocks of(Words words, Kernel kernel) {
    long[] array = words.array();
    if (array != null) {
      return new ArrayBlocks(array, kernel);
    }
    return words instanceof HeapWords heap
        ? new PagedBlocks(heap, kernel)
        : new MappedBlocks(words);
  }

  /** Returns whether all eight bits are set. */
  boolean test(long block, long probe);

  /** Sets the eight bits, and returns whether any was clear. */
  boolean set(long block, long probe);

  /** Reads a word of each block to bring it into the cache, and returns their sum. */
  long fetch(long[] blocks, int count);

  /** Tests so many probes in their blocks, answering from index {@code at} on. */
  void testEach(long[] blocks, long[] probes, int count, boolean[] answers, int at);

  /** Sets so many probes in their blocks, answering from index {@code at} on. */
  void setEach(long[] blocks, long[] probes, int count, boolean[] answers, int at);
}
