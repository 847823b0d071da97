package dev.bloomery.benchmarks.subjects;

import java.util.Arrays;
import java.util.function.Function;

/** An immutable filter: it collects its keys, and is built when they are all there. */
final class Deferred implements Subject {
  private final Function<long[], Subject> builder;
  private long[] keys;
  private int count;
  private Subject built = new Singles(Deferred::refuse, key -> false, 0);

  Deferred(long capacity, Function<long[], Subject> builder) {
    this.builder = builder;
    this.keys = new long[Math.toIntExact(capacity)];
  }

  @SuppressWarnings("DoNotCallSuggester") // It stands in for an add that nothing should call.
  static void refuse(long key) {
    throw new IllegalStateException("an immutable filter cannot take " + key);
  }

  @Override
  public void add(long key) {
    keys[count++] = key;
  }

  @Override
  public void seal() {
    built = builder.apply(count == keys.length ? keys : Arrays.copyOf(keys, count));
    keys = new long[0];
  }

  @Override
  public boolean contains(long key) {
    return built.contains(key);
  }

  @Override
  public void containsEach(long[] keys, int from, int to, boolean[] answers) {
    built.containsEach(keys, from, to, answers);
  }

  @Override
  public long bits() {
    return built.bits();
  }
}
