package dev.bloomery.internal.bloom;

import dev.bloomery.internal.math.Branchless;
import dev.bloomery.internal.storage.Words;
import java.lang.invoke.VarHandle;

/** Any layout, a word at a time through its {@link Geometry}. */
final class PlainBits extends BloomBits {
  PlainBits(Shape shape, Words words) {
    super(shape, words);
  }

  @Override
  public boolean contains(long hash) {
    VarHandle.acquireFence();
    long base = geometry.base(hash);
    long probe = hash;
    for (int round = 0; round < rounds; round++) {
      probe = geometry.probe(probe, round);
      if (!test(geometry.first(base, probe), probe)) {
        return false;
      }
    }
    return true;
  }

  @Override
  boolean set(long hash) {
    long base = geometry.base(hash);
    long probe = hash;
    boolean changed = false;
    for (int round = 0; round < rounds; round++) {
      probe = geometry.probe(probe, round);
      changed |= set(geometry.first(base, probe), probe);
    }
    return changed;
  }

  @Override
  void testRound(Run run, int count, int round, boolean[] answers, int at) {
    long[] probes = run.hashes;
    for (int i = 0; i < count; i++) {
      if (round == 0) {
        run.bases[i] = geometry.base(probes[i]);
      }
      probes[i] = geometry.probe(probes[i], round);
      run.blocks[i] = geometry.first(run.bases[i], probes[i]);
    }
    fetch(run, count);
    for (int i = 0; i < count; i++) {
      answers[at + i] = test(run.blocks[i], probes[i]);
    }
  }

  /** Goes a few keys at a time, since each has as many cache lines as probes. */
  @Override
  void setEach(Run run, boolean[] answers, int at) {
    for (int from = 0, step = run.blocks.length / rounds; from < run.count; from += step) {
      int to = Math.min(run.count, from + step);
      int count = geometry.listProbes(run.hashes, from, to, run.bases, run.blocks);
      fetch(run, count);
      locks.lockAll();
      try {
        for (int i = 0; i < count; i++) {
          run.outcomes[i] = set(run.blocks[i], run.bases[i]);
        }
      } finally {
        locks.unlockAll();
      }
      run.answerIfAny(rounds, answers, at + from, at + to);
    }
  }

  private void fetch(Run run, int count) {
    if (large) {
      for (int i = 0; i < count; i++) {
        run.fetched[i] = run.blocks[i] >>> 6;
      }
      Run.keep(words.fetch(run.fetched, 0, count));
    }
  }

  private boolean test(long first, long probe) {
    long missing = 0;
    for (int i = 0; i < geometry.words(); i++) {
      missing |= geometry.mask(first, probe, i) & ~words.get((first >>> 6) + i);
    }
    return Branchless.isZero(missing);
  }

  /** Sets a probe's bits, and returns whether any was clear. */
  private boolean set(long first, long probe) {
    long missing = 0;
    for (int i = 0; i < geometry.words(); i++) {
      long mask = geometry.mask(first, probe, i);
      long word = words.get((first >>> 6) + i);
      words.set((first >>> 6) + i, word | mask);
      missing |= mask & ~word;
    }
    return !Branchless.isZero(missing);
  }
}
