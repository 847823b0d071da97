package dev.bloomery.internal.bloom;

import static dev.bloomery.internal.bloom.NativeKernel.Action.FETCH;
import static dev.bloomery.internal.bloom.NativeKernel.Action.SET;
import static dev.bloomery.internal.bloom.NativeKernel.Action.TEST;

import dev.bloomery.Keys;
import dev.bloomery.internal.storage.Words;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The default layout in one array, with its batches in C where that is at hand. */
final class NativeBits extends BlockedBits {
  /** Below this many keys, the call into C costs more than it saves. */
  private static final int FEWEST_KEYS = 32;

  /** The blocks that a lone writer sets in one call, for which another may have to wait. */
  private static final int BLOCKS_ALONE = 2048;

  /** Loads the library for the first batch that can use it, so that short programs never do. */
  private static final class Library {
    static final @Nullable NativeKernel KERNEL = NativeKernel.find();
  }

  private final long[] array;

  NativeBits(Shape shape, Words words, long[] array) {
    super(shape, words, Blocks.of(words, Simd.KERNEL));
    this.array = array;
  }

  static boolean isAtHand() {
    return Library.KERNEL != null;
  }

  /** Returns the kernel if a batch of so many keys is to use it. */
  private static @Nullable NativeKernel kernelFor(int keys) {
    return keys < FEWEST_KEYS ? null : Library.KERNEL;
  }

  @Override
  public void containsEach(
      @Nullable Keys<?> keys, long[] values, int from, int to, boolean[] answers) {
    NativeKernel kernel = kernelFor(to - from);
    if (kernel == null) {
      super.containsEach(keys, values, from, to, answers);
      return;
    }
    VarHandle.acquireFence();
    for (int at = from, count; at < to; at += count) {
      count = Math.min(to - at, NativeKernel.MOST_KEYS);
      kernel.run(TEST, array, salted, keys, values, at, count, answers, at);
    }
  }

  @Override
  void containsEach(Run run, boolean[] answers, int at) {
    NativeKernel kernel = kernelFor(run.count);
    if (kernel == null) {
      super.containsEach(run, answers, at);
    } else {
      VarHandle.acquireFence();
      kernel.run(TEST, array, salted, null, run.hashes, 0, run.count, answers, at);
    }
  }

  @Override
  public void addEach(
      @Nullable Keys<?> keys, long[] values, int from, int to, boolean @Nullable [] answers) {
    NativeKernel kernel = kernelFor(to - from);
    if (kernel == null) {
      super.addEach(keys, values, from, to, answers);
    } else {
      setRange(kernel, keys, values, from, to, answers, from);
    }
  }

  @Override
  void setEach(Run run, boolean[] answers, int at) {
    NativeKernel kernel = kernelFor(run.count);
    if (kernel == null) {
      super.setEach(run, answers, at);
    } else {
      setRange(kernel, null, run.hashes, 0, run.count, answers, at);
    }
  }

  /**
   * A lone writer is fastest if it fetches later blocks while it sets earlier ones. Among other
   * writers it fetches first, so that they do not wait at the gate for its cache misses.
   */
  private void setRange(
      NativeKernel kernel,
      @Nullable Keys<?> keys,
      long[] values,
      int from,
      int to,
      boolean @Nullable [] answers,
      int answersAt) {
    for (int at = from, count; at < to; at += count) {
      boolean fetchesFirst = large && !locks.isAlone();
      count = Math.min(to - at, (fetchesFirst ? 2 * Run.MOST_KEYS : BLOCKS_ALONE) / rounds);
      if (fetchesFirst) {
        kernel.run(FETCH, array, salted, keys, values, at, count, null, 0);
      }
      locks.lockAll();
      try {
        kernel.run(SET, array, salted, keys, values, at, count, answers, answersAt + at - from);
      } finally {
        locks.unlockAll();
      }
    }
  }
}
