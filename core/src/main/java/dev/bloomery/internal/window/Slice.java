package dev.bloomery.internal.window;

import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Sieve;
import dev.bloomery.internal.scalable.Stages;
import org.jspecify.annotations.Nullable;

/**
 * The keys that were added in one slice of a window.
 *
 * @param start the slice's first tick
 * @param generation the filter that the window's plan gives every slice
 * @param overflow the scalable filter that took over when the generation was full, if it ever was
 */
record Slice(long start, BloomBits generation, @Nullable Stages overflow) {
  Slice withOverflow(@Nullable Stages stages) {
    return new Slice(start, generation, stages);
  }

  boolean contains(long hash) {
    return generation.contains(hash) || (overflow != null && overflow.contains(hash));
  }

  /** Drops the keys that this slice holds from a sieve. */
  void sift(Sieve sieve) {
    sieve.keepAbsent(generation);
    if (overflow != null) {
      overflow.sift(sieve);
    }
  }

  Slice copy() {
    return new Slice(start, generation.copy(), overflow == null ? null : overflow.copy());
  }
}
