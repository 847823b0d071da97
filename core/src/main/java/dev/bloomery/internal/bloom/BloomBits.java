package dev.bloomery.internal.bloom;

import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.internal.bloom.Shape.Layout;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.WordCursor;
import dev.bloomery.internal.storage.WordSource;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of hashes that stands on words.
 *
 * <p>An add holds its segment's lock across all its probes: with a lock or an atomic update per
 * word, two racers could each set one bit and both call the key new. A thread that writes alone has
 * a {@link Bias} in place of the lock. A lookup takes no lock, since adds only turn bits on.
 *
 * <p>A large filter's cost is its cache misses, so a batch works in passes over a {@link Run} of
 * keys: find every key's place, fetch them all in a loop tight enough for the misses to overlap,
 * then test or set them.
 */
public abstract sealed class BloomBits implements BloomStore permits BlockedBits, PlainBits {
  /** The words that a bulk operation changes before it lets adders in. */
  private static final int BULK_WORDS = 4096;

  /** Up to 1 MiB, a filter stays in the second-level cache and fetching ahead only costs time. */
  private static final long CACHED_WORDS = 1 << 17;

  /** Below this many keys, taking every lock costs more than taking one for each key. */
  private static final int FEWEST_BATCHED_ADDS = 16;

  final Geometry geometry;
  final Words words;
  final SegmentLocks locks;
  final boolean large;

  /** How many probes a key has. */
  final int rounds;

  private final Shape shape;

  BloomBits(Shape shape, Words words) {
    this.shape = shape;
    this.geometry = Geometry.of(shape);
    this.words = words;
    this.locks = new SegmentLocks(shape);
    this.large = words.size() > CACHED_WORDS;
    this.rounds = geometry.rounds();
  }

  /** Makes an empty filter on the heap. */
  public static BloomBits allocate(Shape shape) {
    return over(shape, HeapWords.allocate(shape.words()));
  }

  /** Stands a filter on the next words of a payload. */
  public static BloomBits read(Shape shape, Payload payload) throws IOException {
    return over(shape, payload.getWords(shape.words()));
  }

  private static BloomBits over(Shape shape, Words words) {
    if (shape.layout() != Layout.SALTED) {
      return new PlainBits(shape, words);
    }
    long[] array = words.array();
    return array != null
        ? new NativeBits(shape, words, array)
        : new BlockedBits(shape, words, Blocks.of(words, Simd.KERNEL));
  }

  /** Sets a key's bits under its segment's lock, and returns whether any was clear. */
  abstract boolean set(long hash);

  /** Moves a run's first keys on to their probes of a round, and tests those. */
  abstract void testRound(Run run, int count, int round, boolean[] answers, int at);

  /** Adds a run's keys in order, taking every lock for as short a time as it can. */
  abstract void setEach(Run run, boolean[] answers, int at);

  /** Returns the filter's shape. */
  public final Shape shape() {
    return shape;
  }

  @Override
  public final boolean add(long hash) {
    Bias bias = locks.bias;
    if (!bias.enter()) {
      return addLocked(hash);
    }
    try {
      return set(hash);
    } finally {
      bias.exit();
    }
  }

  final boolean addLocked(long hash) {
    long segment = geometry.segment(hash);
    locks.lock(segment);
    try {
      return set(hash);
    } finally {
      locks.unlock(segment);
    }
  }

  @Override
  public final void containsEach(long[] hashes, int from, int to, boolean[] answers) {
    containsEach(null, hashes, from, to, answers);
  }

  /** Looks up a range of longs, which {@code keys} hashes, or of hashes if that is null. */
  public void containsEach(
      @Nullable Keys<?> keys, long[] values, int from, int to, boolean[] answers) {
    Run run = new Run(to - from);
    for (int at = from; at < to; at += run.count) {
      containsEach(run.load(keys, values, at, to), answers, at);
    }
  }

  /** Looks up the run's hashes, and leaves the run used up. */
  void containsEach(Run run, boolean[] answers, int at) {
    VarHandle.acquireFence();
    testRound(run, run.count, 0, answers, at);
    if (rounds > 1) {
      confirm(run, answers, at);
    }
  }

  /** Tests the later probes of only those keys that have passed so far. */
  private void confirm(Run run, boolean[] answers, int at) {
    int alive = run.count;
    System.arraycopy(answers, at, run.outcomes, 0, alive);
    Arrays.setAll(run.places, place -> place);
    for (int round = 1; round < rounds && alive > 0; round++) {
      alive = run.keepPassed(alive);
      testRound(run, alive, round, run.outcomes, 0);
    }
    Arrays.fill(answers, at, at + run.count, false);
    for (int i = 0; i < alive; i++) {
      answers[at + run.places[i]] = run.outcomes[i];
    }
  }

  @Override
  public final void addEach(long[] hashes, int from, int to, boolean[] answers) {
    addEach(null, hashes, from, to, answers);
  }

  /**
   * Adds a range of longs, which {@code keys} hashes, or of hashes if that is null. It answers if
   * there is an array for that.
   */
  public void addEach(
      @Nullable Keys<?> keys, long[] values, int from, int to, boolean @Nullable [] answers) {
    Run run = new Run(to - from);
    boolean[] target = answers == null ? new boolean[run.hashes.length] : answers;
    for (int at = from; at < to; at += run.count) {
      addEach(run.load(keys, values, at, to), target, answers == null ? 0 : at);
    }
  }

  /** Adds the run's hashes in order, and leaves the run used up. */
  final void addEach(Run run, boolean[] answers, int at) {
    if (run.count >= Math.max(FEWEST_BATCHED_ADDS, rounds)) {
      setEach(run, answers, at);
    } else {
      for (int i = 0; i < run.count; i++) {
        answers[at + i] = add(run.hashes[i]);
      }
    }
  }

  @Override
  public final long word(long index) {
    return words.get(index);
  }

  @Override
  public final void copyTo(long from, LongBuffer target) {
    VarHandle.acquireFence();
    words.copyTo(from, target);
  }

  @Override
  public final void combine(WordSource other, LongBinaryOperator operator) {
    WordCursor theirs = new WordCursor(other, words.size());
    long[] bulk = new long[(int) Math.min(BULK_WORDS, words.size())];
    for (long from = 0; from < words.size(); from += BULK_WORDS) {
      int count = (int) Math.min(BULK_WORDS, words.size() - from);
      // The other filter may be across a network, so no lock is held while it is read.
      theirs.next(LongBuffer.wrap(bulk, 0, count));
      locks.lockAll();
      try {
        for (int i = 0; i < count; i++) {
          words.set(from + i, operator.applyAsLong(words.get(from + i), bulk[i]));
        }
      } finally {
        locks.unlockAll();
      }
    }
  }

  @Override
  public final long bitCount() {
    VarHandle.acquireFence();
    return words.bitCount();
  }

  /** Returns the statistics of this filter, which was sized for a capacity and a rate. */
  public final FilterStats stats(long capacity, double rate) {
    return shape.stats(capacity, rate, bitCount());
  }

  /** Returns an independent copy on the heap. */
  public final BloomBits copy() {
    return copyOf(shape, this);
  }

  /** Makes a filter on the heap from the words of another, which are read once and in order. */
  public static BloomBits copyOf(Shape shape, WordSource source) {
    return over(shape, HeapWords.copyOf(source, shape.words()));
  }

  /** Writes the words. */
  public final void write(PayloadWriter payload) throws IOException {
    payload.putWords(words.size(), this);
  }

  /** Waits for the writers at work, and makes every later one fail. */
  public final void close() {
    locks.close();
  }
}
