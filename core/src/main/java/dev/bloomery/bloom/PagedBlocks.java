package dev.bloomery.bloom;

import static dev.bloomery.internal.math.Probing.BLOCK_WORDS;
import static dev.bloomery.internal.math.Probing.mask;

import dev.bloomery.internal.storage.Words;

/** Blocks in a mapped file, or in more arrays than one. */
final class PagedBlocks implements Blocks {
  private final Words words;

  PagedBlocks(Words words) {
    this.words = words;
  }

  @Override
  public boolean test(long block, long probe) {
    long missing = 0;
    for (int i = 0; i < BLOCK_WORDS; i++) {
      missing |= ~words.get(block * BLOCK_WORDS + i) & mask(probe, i);
    }
    return missing == 0;
  }

  @Override
  public boolean set(long block, long probe) {
    // Writing bits that are already set would dirty a page, and cost a write to the disk.
    if (test(block, probe)) {
      return false;
    }
    for (int i = 0; i < BLOCK_WORDS; i++) {
      long index = block * BLOCK_WORDS + i;
      words.set(index, words.get(index) | mask(probe, i));
    }
    return true;
  }

  @Override
  public long fetch(long[] blocks, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += words.get(blocks[i] * BLOCK_WORDS);
    }
    return sum;
  }

  @Override
  public void testEach(Run run, int count, boolean[] answers, int at) {
    for (int i = 0; i < count; i++) {
      answers[at + i] = test(run.blocks[i], run.hashes[i]);
    }
  }

  @Override
  public void setEach(Run run, int count, boolean[] answers, int at) {
    for (int i = 0; i < count; i++) {
      answers[at + i] = set(run.blocks[i], run.hashes[i]);
    }
  }
}
