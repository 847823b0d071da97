package dev.bloomery.bloom;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.storage.Words;

/** The textbook layout: each probe is one bit, anywhere in the key's segment. */
final class ClassicBits extends BloomBits {
  private final long segmentBits;
  private final int probes;

  ClassicBits(BloomPlan plan, Words words) {
    super(plan, words);
    segmentBits = plan.segmentBits();
    probes = plan.probes();
  }

  @Override
  boolean test(long hash, long segment) {
    long probe = hash;
    for (int i = 0; i < probes; i++) {
      probe = Mix.next(probe);
      long bit = segment * segmentBits + Mix.reduce(probe, segmentBits);
      if ((words.get(bit >>> 6) & 1L << bit) == 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  boolean set(long hash, long segment) {
    long probe = hash;
    long missing = 0;
    for (int i = 0; i < probes; i++) {
      probe = Mix.next(probe);
      long bit = segment * segmentBits + Mix.reduce(probe, segmentBits);
      long word = words.get(bit >>> 6);
      missing |= ~word & 1L << bit;
      words.set(bit >>> 6, word | 1L << bit);
    }
    return missing != 0;
  }
}
