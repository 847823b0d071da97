package dev.bloomery.internal.bloom;

import dev.bloomery.internal.math.Probing;
import dev.bloomery.internal.storage.HeapWords;

/** Blocks in one array. */
final class ArrayBlocks implements Blocks {
  private final long[] words;
  private final Kernel kernel;

  ArrayBlocks(long[] words, Kernel kernel) {
    this.words = words;
    this.kernel = kernel;
  }

  @Override
  public boolean test(long block, long probe) {
    return Simd.KERNEL.test(words, indexOf(block), probe);
  }

  @Override
  public boolean set(long block, long probe) {
    return Simd.KERNEL.set(words, indexOf(block), probe);
  }

  @Override
  public long fetch(long[] blocks, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += words[indexOf(blocks[i])];
    }
    return sum;
  }

  @Override
  public void testEach(long[] blocks, long[] probes, int count, boolean[] answers, int at) {
    for (int i = 0; i < count; i++) {
      answers[at + i] = kernel.test(words, indexOf(blocks[i]), probes[i]);
    }
  }

  @Override
  public void setEach(long[] blocks, long[] probes, int count, boolean[] answers, int at) {
    for (int i = 0; i < count; i++) {
      answers[at + i] = kernel.set(words, indexOf(blocks[i]), probes[i]);
    }
  }

  static int indexOf(long block) {
    return HeapWords.PADDING + (int) block * Probing.BLOCK_WORDS;
  }
}
