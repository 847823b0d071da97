package dev.bloomery.bloom;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import dev.bloomery.internal.storage.Words;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * The blocked layout: each probe is eight bits in one 256-bit block of the key's segment.
 *
 * <p>A large filter's cost is its cache misses, so a batch works in passes over a run of keys: find
 * every key's block, fetch all the blocks in a loop tight enough for the misses to overlap, then
 * test or set them. The arithmetic passes are simple enough for the JIT to vectorize.
 */
final class BlockedBits extends BloomBits {
  /** Up to 1 MiB, a filter stays in the second-level cache and fetching ahead only costs time. */
  private static final long CACHED_WORDS = 1 << 17;

  /** Below this many keys, taking every lock costs more than taking one for each key. */
  private static final int FEWEST_BATCHED_ADDS = 16;

  private final Blocks blocks;
  private final long segmentBlocks;
  private final int blocksPerKey;
  private final boolean large;

  BlockedBits(BloomPlan plan, Words words, Blocks blocks) {
    super(plan, words);
    this.blocks = blocks;
    segmentBlocks = plan.segmentBits() / Probing.BLOCK_BITS;
    blocksPerKey = plan.probes() / Probing.LANES;
    large = words.size() > CACHED_WORDS;
  }

  @Override
  boolean test(long hash, long segment) {
    long base = segment * segmentBlocks;
    long probe = Mix.next(hash);
    boolean present = blocks.test(base + Probing.block(probe, segmentBlocks), probe);
    // The count comes first, so that a one-block lookup never branches on what it read.
    for (int i = 1; i < blocksPerKey && present; i++) {
      probe = Mix.next(probe);
      present = blocks.test(base + Probing.block(probe, segmentBlocks), probe);
    }
    return present;
  }

  @Override
  boolean set(long hash, long segment) {
    long base = segment * segmentBlocks;
    long probe = Mix.next(hash);
    boolean changed = blocks.set(base + Probing.block(probe, segmentBlocks), probe);
    for (int i = 1; i < blocksPerKey; i++) {
      probe = Mix.next(probe);
      changed |= blocks.set(base + Probing.block(probe, segmentBlocks), probe);
    }
    return changed;
  }

  @Override
  void containsEach(Run run, boolean[] answers, int at) {
    VarHandle.acquireFence();
    findSegments(run);
    advance(run, run.count);
    blocks.testEach(run, run.count, answers, at);
    if (blocksPerKey > 1) {
      confirm(run, answers, at);
    }
  }

  /** Tests the later blocks of only those keys that have passed so far. */
  private void confirm(Run run, boolean[] answers, int at) {
    int alive = run.count;
    System.arraycopy(answers, at, run.outcomes, 0, alive);
    Arrays.setAll(run.places, place -> place);
    for (int round = 1; round < blocksPerKey && alive > 0; round++) {
      alive = keepPassed(run, alive);
      advance(run, alive);
      blocks.testEach(run, alive, run.outcomes, 0);
      for (int i = 0; i < alive; i++) {
        answers[at + run.places[i]] = run.outcomes[i];
      }
    }
  }

  private static int keepPassed(Run run, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      run.hashes[kept] = run.hashes[i];
      run.bases[kept] = run.bases[i];
      run.places[kept] = run.places[i];
      kept += run.outcomes[i] ? 1 : 0;
    }
    return kept;
  }

  /**
   * Takes every lock once for the run, which costs far less than sorting the keys by lock. A key's
   * repeat finds each of its blocks already set, because every pass keeps the keys' order.
   */
  @Override
  void addEach(Run run, boolean[] answers, int at) {
    int count = run.count;
    if (count < FEWEST_BATCHED_ADDS) {
      super.addEach(run, answers, at);
      return;
    }
    findSegments(run);
    advance(run, count);
    locks.lockAll();
    try {
      blocks.setEach(run, count, answers, at);
      for (int round = 1; round < blocksPerKey; round++) {
        advance(run, count);
        blocks.setEach(run, count, run.outcomes, 0);
        for (int i = 0; i < count; i++) {
          answers[at + i] |= run.outcomes[i];
        }
      }
    } finally {
      locks.unlockAll();
    }
  }

  private void findSegments(Run run) {
    long[] hashes = run.hashes;
    long[] bases = run.bases;
    for (int i = 0, count = run.count; i < count; i++) {
      bases[i] = Probing.segment(hashes[i], segments) * segmentBlocks;
    }
  }

  /** Moves each key on to its next probe, and fetches that probe's block. */
  private void advance(Run run, int count) {
    long[] probes = run.hashes;
    long[] bases = run.bases;
    long[] found = run.blocks;
    for (int i = 0; i < count; i++) {
      long probe = Mix.next(probes[i]);
      probes[i] = probe;
      found[i] = bases[i] + Probing.block(probe, segmentBlocks);
    }
    if (large) {
      run.sink += blocks.fetch(found, count);
    }
  }
}
