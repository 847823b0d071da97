package dev.bloomery.internal.bloom;

import dev.bloomery.internal.math.Probing;
import dev.bloomery.internal.storage.HeapWords;

/** Blocks in more arrays than one. */
final class PagedBlocks implements Blocks {
  private final long[][] pages;
  private final Kernel kernel;

  /** The base-2 logarithm of the blocks in an array. */
  private final int shift;

  PagedBlocks(HeapWords words, Kernel kernel) {
    this.pages = words.arrays();
    this.kernel = kernel;
    this.shift = words.pageShift() - Integer.numberOfTrailingZeros(Probing.BLOCK_WORDS);
  }

  @Override
  public boolean test(long block, long probe) {
    return Simd.KERNEL.test(pageOf(block), indexOf(block), probe);
  }

  @Override
  public boolean set(long block, long probe) {
    return Simd.KERNEL.set(pageOf(block), indexOf(block), probe);
  }

  @Override
  public long fetch(long[] blocks, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += pageOf(blocks[i])[indexOf(blocks[i])];
    }
    return sum;
  }

  @Override
  public void testEach(long[] blocks, long[] probes, int count, boolean[] answers, int at) {
    for (int i = 0; i < count; i++) {
      answers[at + i] = kernel.test(pageOf(blocks[i]), indexOf(blocks[i]), probes[i]);
    }
  }

  @Override
  public void setEach(long[] blocks, long[] probes, int count, boolean[] answers, int at) {
    for (int i = 0; i < count; i++) {
      answers[at + i] = kernel.set(pageOf(blocks[i]), indexOf(blocks[i]), probes[i]);
    }
  }

  private long[] pageOf(long block) {
    return pages[(int) (block >>> shift)];
  }

  private int indexOf(long block) {
    return ArrayBlocks.indexOf(block & ((1L << shift) - 1));
  }
}
