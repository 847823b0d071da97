package dev.bloomery.internal.storage;

import java.nio.LongBuffer;

/** A fixed number of 64-bit words, possibly more than an array holds. Access is unsynchronized. */
public sealed interface Words permits HeapWords, MappedWords {
  /** Returns the number of words. */
  long size();

  /** Returns a word. */
  long get(long index);

  /** Replaces a word. */
  void set(long index, long word);

  /** Returns the live words in pages, each but the last of {@code 1 << pageShift()} words. */
  LongBuffer[] pages();

  /** Returns the base-2 logarithm of the words in a page. */
  int pageShift();

  /** Fills a buffer with the words from {@code from} on. */
  default void copyTo(long from, LongBuffer target) {
    while (target.hasRemaining()) {
      target.put(get(from++));
    }
  }

  /** Counts the bits that are set. */
  default long bitCount() {
    long count = 0;
    for (long i = 0, size = size(); i < size; i++) {
      count += Long.bitCount(get(i));
    }
    return count;
  }

  /** Returns the number of words that hold so many bits. */
  static long forBits(long bits) {
    return (bits + Long.SIZE - 1) / Long.SIZE;
  }
}
