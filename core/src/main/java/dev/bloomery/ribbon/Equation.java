package dev.bloomery.ribbon;

import dev.bloomery.internal.math.Mix;

/**
 * What a key asks of a ribbon: that the slots which its coefficients pick, of the 64 from its
 * start, XOR to its fingerprint. Stored filters depend on all of this.
 */
final class Equation {
  /** The slots in a block, which stores a word for each column, or bit of a fingerprint. */
  static final int BLOCK = Long.SIZE;

  /**
   * The starts that share a threshold. Half a percent of a 9% filter is all that 3% leaves for
   * thresholds and empty slots: 128 spends too much on the first, and 256 on the second.
   */
  static final int BUCKET = 3 * BLOCK;

  static final int CODE_BITS = 2;
  static final int CODES_PER_WORD = Long.SIZE / CODE_BITS;

  /** The code of a bucket that bumps all its keys. */
  static final int BUMP_ALL = 3;

  private static final int THRESHOLDS = BUCKET << 24 | 48 << 16 | 24 << 8;

  private Equation() {}

  /** Returns where a point starts in a layer of so many slots. */
  static int start(long point, int slots) {
    return (int) Mix.reduce(point, slots);
  }

  /** Returns how many of a bucket's first starts a code bumps to the next layer. */
  static int threshold(int code) {
    return (THRESHOLDS >>> (Byte.SIZE * code)) & 0xFF;
  }

  static long coefficients(long point) {
    return Mix.next(point) | 1;
  }

  /** Returns a bit for each column, the first one lowest. */
  static long fingerprint(long point) {
    return Mix.next(Mix.next(point));
  }
}
