package dev.bloomery.internal.math;

/**
 * Where a Bloom filter keeps a key's bits, wherever its words live.
 *
 * <p>The hash picks a segment. Then {@link Mix#next} draws one probe after another from it. In the
 * blocked layout a probe picks a 256-bit block of the segment, and one bit in each of the block's
 * eight 32-bit lanes. In the classic layout it picks one bit, by {@link Mix#reduce}.
 */
public final class Probing {
  /** The words in a block. */
  public static final int BLOCK_WORDS = 4;

  /** The bits in a block. */
  public static final int BLOCK_BITS = BLOCK_WORDS * Long.SIZE;

  /** The bits that a probe sets in its block. */
  public static final int LANES = 8;

  // One load from this 8 KiB table replaces the six operations that make a word's two bits.
  private static final long[] MASKS = new long[1024];

  static {
    for (int field = 0; field < MASKS.length; field++) {
      MASKS[field] = 1L << (field & 31) | 1L << (32 + (field >>> 5));
    }
  }

  private Probing() {}

  /** Returns the segment that holds all of a key's bits. */
  public static long segment(long hash, long segments) {
    return ((hash >>> 32) * segments) >>> 32;
  }

  /** Returns the block of its segment that a probe picks. */
  public static long block(long probe, long segmentBlocks) {
    return ((probe >>> 40) * segmentBlocks) >>> 24;
  }

  /** Returns the two bits that a probe sets in word 0, 1, 2 or 3 of its block. */
  public static long mask(long probe, int word) {
    // Picking the block consumes the high 24 bits, so lanes draw on the low 40.
    return MASKS[(int) (probe >>> (10 * word)) & (MASKS.length - 1)];
  }
}
