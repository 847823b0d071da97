package dev.bloomery.internal.bloom;

import dev.bloomery.internal.math.Mix;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The whole add or lookup of a long that has one block, with nothing between it and the array. In a
 * large filter the processor overlaps the misses of only as many calls as fit in its window, so
 * every instruction here counts.
 */
public final class LongCalls {
  private final BloomBits bits;
  private final SegmentLocks locks;
  private final long[] words;
  private final long offset;
  private final long blocks;

  private LongCalls(BlockedBits bits, long[] words, long offset) {
    this.bits = bits;
    this.locks = bits.locks;
    this.words = words;
    this.offset = offset;
    this.blocks = bits.salted.blocks();
  }

  /** Returns the calls for longs under a seed, if the filter has one block a key and one array. */
  public static @Nullable LongCalls of(BloomBits bits, long seed) {
    long[] array = bits.words.array();
    return array != null && bits instanceof BlockedBits blocked && bits.rounds == 1
        ? new LongCalls(blocked, array, Mix.offsetFor(seed))
        : null;
  }

  /** Looks up one key. */
  public boolean contains(long key) {
    // Without the fence, the JIT may hoist the reads out of a loop that waits for a key.
    VarHandle.acquireFence();
    long hash = Mix.avalanche(key + offset);
    return Simd.KERNEL.test(words, ArrayBlocks.indexOf(Mix.reduce(hash, blocks)), hash);
  }

  /** Adds one key, and returns whether it looked absent. */
  public boolean add(long key) {
    long hash = Mix.avalanche(key + offset);
    Bias bias = locks.bias;
    if (!bias.enter()) {
      return bits.addLocked(hash);
    }
    try {
      return set(hash);
    } finally {
      bias.exit();
    }
  }

  /**
   * Returns whether this class's batch of adds, which takes one pass, beats the filter's own. It
   * does when the filter is in the cache, so that nothing needs fetching, and C is not at hand.
   */
  public boolean takesBatches() {
    return !bits.large && !NativeBits.isAtHand();
  }

  /** Adds a range of keys, and answers if there is an array for that. */
  public void addEach(long[] keys, int from, int to, boolean @Nullable [] answers) {
    for (int at = from; at < to; ) {
      int end = at + Math.min(to - at, Run.MOST_KEYS);
      locks.lockAll();
      try {
        setEach(keys, at, end, answers);
      } finally {
        locks.unlockAll();
      }
      at = end;
    }
  }

  private void setEach(long[] keys, int from, int to, boolean @Nullable [] answers) {
    for (int i = from; i < to; i++) {
      boolean isNew = set(Mix.avalanche(keys[i] + offset));
      if (answers != null) {
        answers[i] = isNew;
      }
    }
  }

  private boolean set(long hash) {
    return Simd.KERNEL.set(words, ArrayBlocks.indexOf(Mix.reduce(hash, blocks)), hash);
  }
}
