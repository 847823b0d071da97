package dev.bloomery.bloom;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.math.Probing;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import java.lang.invoke.VarHandle;
import java.util.function.LongBinaryOperator;

/**
 * A Bloom filter of hashes, safe for many threads.
 *
 * <p>An add holds its segment's lock across all its probes: with a lock or an atomic update per
 * word, two racers could each set one bit and both call the key new. A lookup takes no lock, since
 * adds only turn bits on.
 */
abstract sealed class BloomBits permits BlockedBits, ClassicBits {
  /** The words that a bulk operation changes before it lets adders in. */
  private static final int BULK_WORDS = 4096;

  final BloomPlan plan;
  final Words words;
  final SegmentLocks locks;
  final long segments;

  BloomBits(BloomPlan plan, Words words) {
    this.plan = plan;
    this.words = words;
    this.locks = new SegmentLocks(plan.segments());
    this.segments = plan.segments();
  }

  static BloomBits allocate(BloomPlan plan) {
    return over(plan, HeapWords.allocate(plan.words()));
  }

  static BloomBits over(BloomPlan plan, Words words) {
    return switch (plan.layout()) {
      case BLOCKED -> new BlockedBits(plan, words, Blocks.fastest(words));
      case CLASSIC -> new ClassicBits(plan, words);
    };
  }

  /** Returns whether all of a key's bits are set. */
  abstract boolean test(long hash, long segment);

  /** Sets a key's bits under its segment's lock, and returns whether any was clear. */
  abstract boolean set(long hash, long segment);

  final boolean contains(long hash) {
    // Without the fence, the JIT may hoist the reads out of a loop that waits for a key.
    VarHandle.acquireFence();
    return test(hash, Probing.segment(hash, segments));
  }

  final boolean add(long hash) {
    long segment = Probing.segment(hash, segments);
    locks.lock(segment);
    try {
      return set(hash, segment);
    } finally {
      locks.unlock(segment);
    }
  }

  /** Looks up the run's hashes, and leaves the run used up. */
  void containsEach(Run run, boolean[] answers, int at) {
    for (int i = 0; i < run.count; i++) {
      answers[at + i] = contains(run.hashes[i]);
    }
  }

  /** Adds the run's hashes in order, and leaves the run used up. */
  void addEach(Run run, boolean[] answers, int at) {
    for (int i = 0; i < run.count; i++) {
      answers[at + i] = add(run.hashes[i]);
    }
  }

  final void containsEach(long[] hashes, int from, int to, boolean[] answers) {
    Run run = new Run(to - from);
    for (int at = from; at < to; at += run.count) {
      containsEach(run.load(hashes, at, to), answers, at);
    }
  }

  final void addEach(long[] hashes, int from, int to, boolean[] answers) {
    Run run = new Run(to - from);
    for (int at = from; at < to; at += run.count) {
      addEach(run.load(hashes, at, to), answers, at);
    }
  }

  /** Replaces each word by a function of it and the other filter's. */
  final void combine(BloomBits other, LongBinaryOperator operator) {
    for (long from = 0; from < words.size(); from += BULK_WORDS) {
      locks.lockAll();
      try {
        for (long i = from, to = Math.min(words.size(), from + BULK_WORDS); i < to; i++) {
          words.set(i, operator.applyAsLong(words.get(i), other.words.get(i)));
        }
      } finally {
        locks.unlockAll();
      }
    }
  }

  final void clear() {
    combine(this, (ours, theirs) -> 0);
  }

  final BloomBits copy() {
    BloomBits copy = allocate(plan);
    copy.combine(this, (ours, theirs) -> theirs);
    return copy;
  }

  final FilterStats stats() {
    VarHandle.acquireFence();
    return plan.statsAt(words.bitCount());
  }
}
