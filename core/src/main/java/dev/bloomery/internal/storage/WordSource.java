package dev.bloomery.internal.storage;

import java.nio.LongBuffer;
import java.util.function.LongUnaryOperator;

/** Words that can be read a piece at a time. */
public interface WordSource {
  /** Fills what remains of a buffer with the words from {@code from} on. */
  void copyTo(long from, LongBuffer target);

  /** Returns a source that asks a function for one word at a time, by its index. */
  static WordSource of(LongUnaryOperator word) {
    return (from, target) -> {
      for (long i = from; target.hasRemaining(); i++) {
        target.put(word.applyAsLong(i));
      }
    };
  }
}
