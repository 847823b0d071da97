package dev.bloomery.benchmarks.subjects;

import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/**
 * Any library's filter of longs, as the benchmarks drive it. A JVM only ever sees one kind, so the
 * JIT inlines through this interface.
 */
public interface Subject {
  void add(long key);

  boolean contains(long key);

  long bits();

  /** Ends the adding, for filters that are built from all their keys at once. */
  default void seal() {}

  /** Adds keys one at a time, unless the library has batches. */
  default void addAll(long[] keys, int from, int to) {
    for (int i = from; i < to; i++) {
      add(keys[i]);
    }
  }

  /** Looks keys up one at a time, unless the library has batches. */
  default void containsEach(long[] keys, int from, int to, boolean[] answers) {
    for (int i = from; i < to; i++) {
      answers[i] = contains(keys[i]);
    }
  }

  /** Adapts a library that takes one key at a time. */
  record Singles(LongConsumer adder, LongPredicate asker, long bits) implements Subject {
    @Override
    public void add(long key) {
      adder.accept(key);
    }

    @Override
    public boolean contains(long key) {
      return asker.test(key);
    }
  }
}
