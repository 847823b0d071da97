package dev.bloomery.internal.bloom;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.storage.Words;
import java.lang.invoke.VarHandle;

/** The default layout, on kernels that take a whole block at a time. */
sealed class BlockedBits extends BloomBits permits NativeBits {
  final Geometry.Salted salted;
  private final long blockCount;
  private final Blocks blocks;

  BlockedBits(Shape shape, Words words, Blocks blocks) {
    super(shape, words);
    this.salted = Geometry.Salted.of(shape);
    this.blockCount = salted.blocks();
    this.blocks = blocks;
  }

  @Override
  public final boolean contains(long hash) {
    // Without the fence, the JIT may hoist the reads out of a loop that waits for a key.
    VarHandle.acquireFence();
    boolean present = blocks.test(Mix.reduce(hash, blockCount), hash);
    // The count comes first, so that a one-block lookup never branches on what it read.
    return rounds == 1 ? present : present && containsRest(hash);
  }

  private boolean containsRest(long hash) {
    long base = salted.baseBlock(hash);
    long probe = hash;
    boolean present = true;
    // Few absent keys get this far, and without a branch the cache misses overlap.
    for (int round = 1; round < rounds; round++) {
      probe = Mix.next(probe);
      present &= blocks.test(salted.block(base, probe), probe);
    }
    return present;
  }

  @Override
  final boolean set(long hash) {
    boolean changed = blocks.set(Mix.reduce(hash, blockCount), hash);
    long probe = hash;
    for (int round = 1; round < rounds; round++) {
      probe = Mix.next(probe);
      changed |= blocks.set(salted.block(salted.baseBlock(hash), probe), probe);
    }
    return changed;
  }

  @Override
  final void testRound(Run run, int count, int round, boolean[] answers, int at) {
    if (round == 0) {
      findFirstBlocks(run);
    } else {
      findNextBlocks(run, count, round);
    }
    fetch(run, count);
    blocks.testEach(run.blocks, run.hashes, count, answers, at);
  }

  @Override
  void setEach(Run run, boolean[] answers, int at) {
    if (rounds == 1) {
      findFirstBlocks(run);
      fetchAndSet(run, run.hashes, run.count, answers, at);
      return;
    }
    for (int from = 0, step = run.blocks.length / rounds; from < run.count; from += step) {
      int to = Math.min(run.count, from + step);
      fetchAndSet(run, run.bases, listProbes(run, from, to), run.outcomes, 0);
      run.answerIfAny(rounds, answers, at + from, at + to);
    }
  }

  private void findFirstBlocks(Run run) {
    long[] hashes = run.hashes;
    long[] found = run.blocks;
    for (int i = 0, count = run.count; i < count; i++) {
      found[i] = Mix.reduce(hashes[i], blockCount);
    }
  }

  /** Moves each key on to its next probe. Only keys that get to round 1 need their segment. */
  private void findNextBlocks(Run run, int count, int round) {
    long[] probes = run.hashes;
    long[] bases = run.bases;
    for (int i = 0; i < count; i++) {
      if (round == 1) {
        bases[i] = salted.baseBlock(probes[i]);
      }
      probes[i] = Mix.next(probes[i]);
      run.blocks[i] = salted.block(bases[i], probes[i]);
    }
  }

  /** Lists all the blocks of some keys, with the probes in place of the bases. */
  private int listProbes(Run run, int from, int to) {
    int count = 0;
    for (int key = from; key < to; key++) {
      long probe = run.hashes[key];
      long base = salted.baseBlock(probe);
      for (int round = 0; round < rounds; round++, count++) {
        run.bases[count] = probe;
        run.blocks[count] = salted.block(base, probe);
        probe = Mix.next(probe);
      }
    }
    return count;
  }

  private void fetchAndSet(Run run, long[] probes, int count, boolean[] answers, int at) {
    fetch(run, count);
    locks.lockAll();
    try {
      blocks.setEach(run.blocks, probes, count, answers, at);
    } finally {
      locks.unlockAll();
    }
  }

  private void fetch(Run run, int count) {
    if (large) {
      Run.keep(blocks.fetch(run.blocks, count));
    }
  }
}
