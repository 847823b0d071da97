package dev.bloomery.internal.bloom;

import dev.bloomery.internal.math.Mix;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The whole lookup of a long that has one block, with nothing between it and the array. In a large
 * filter the processor overlaps the misses of only as many lookups as fit in its window, so every
 * instruction here counts.
 */
public final class LongLookup {
  private final long[] words;
  private final long offset;
  private final long segments;
  private final long segmentBlocks;

  private LongLookup(long[] words, long offset, Geometry.Blocked geometry) {
    this.words = words;
    this.offset = offset;
    this.segments = geometry.segments();
    this.segmentBlocks = geometry.segmentBlocks();
  }

  /** Returns the lookup of longs under a seed, if the filter has one block a key and one array. */
  public static @Nullable LongLookup of(BloomBits bits, long seed) {
    long[] array = bits.words.array();
    return array != null && bits.shape().blocked() && bits.rounds == 1
        ? new LongLookup(array, Mix.offsetFor(seed), Geometry.Blocked.of(bits.shape()))
        : null;
  }

  /** Looks up one key. */
  public boolean contains(long key) {
    // Without the fence, the JIT may hoist the reads out of a loop that waits for a key.
    VarHandle.acquireFence();
    long hash = Mix.avalanche(key + offset);
    long probe = Mix.next(hash);
    return Simd.SINGLE.test(words, indexOf(hash, probe), probe);
  }

  /**
   * Looks up a range of keys in one pass, if that is faster than in several, and returns whether it
   * did. It is when nothing needs fetching, and hashing many keys at once would gain nothing.
   */
  public boolean triesEach(long[] keys, int from, int to, boolean[] answers) {
    if (words.length > BloomBits.CACHED_WORDS || !Simd.KERNEL.prefersOnePass()) {
      return false;
    }
    VarHandle.acquireFence();
    Simd.KERNEL.loop(
        () -> {
          for (int i = from; i < to; i++) {
            long hash = Mix.avalanche(keys[i] + offset);
            long probe = Mix.next(hash);
            answers[i] = Simd.KERNEL.test(words, indexOf(hash, probe), probe);
          }
        });
    return true;
  }

  private int indexOf(long hash, long probe) {
    return ArrayBlocks.indexOf(Geometry.Blocked.block(hash, probe, segments, segmentBlocks));
  }
}
