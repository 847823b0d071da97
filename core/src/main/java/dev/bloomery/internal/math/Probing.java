package dev.bloomery.internal.math;

/**
 * The bits that a probe picks in a block: one in each of eight 32-bit lanes. Stored filters depend
 * on every constant here.
 *
 * <p>Each word has a salt. The top five bits of probe × salt pick the bit in the word's upper lane,
 * and the next five that in its lower lane. So scalar code multiplies once for two lanes, and
 * vector code treats all lanes alike by giving the lower one the salt times 32.
 */
public final class Probing {
  /** The words in a block. */
  public static final int BLOCK_WORDS = 4;

  /** The bits in a block. */
  public static final int BLOCK_BITS = BLOCK_WORDS * Long.SIZE;

  /** The bits that a probe sets in its block. */
  public static final int LANES = 8;

  // One load from this 8 KiB table replaces the six operations that make a word's two bits.
  private static final long[] BIT_PAIRS = new long[1024];

  static {
    for (int field = 0; field < BIT_PAIRS.length; field++) {
      BIT_PAIRS[field] = 1L << (field & 31) | 1L << (32 + (field >>> 5));
    }
  }

  private Probing() {}

  /** Returns the two bits that a probe sets in word 0, 1, 2 or 3 of its block. */
  public static long mask(long probe, int word) {
    return bitPair(((int) probe * salt(word)) >>> 22);
  }

  /** Returns a word with the two bits that a 10-bit field picks, five for each lane. */
  public static long bitPair(int field) {
    return BIT_PAIRS[field];
  }

  /** Returns the number whose product with a probe has a lane's bit in its top five bits. */
  public static int laneSalt(int lane) {
    return lane % 2 == 0 ? salt(lane / 2) << 5 : salt(lane / 2);
  }

  // A switch, because the JIT folds that for a constant word and would read an array.
  private static int salt(int word) {
    return switch (word) {
      case 0 -> 0x826C6ABF;
      case 1 -> 0x075C8519;
      case 2 -> 0x3462D849;
      default -> 0x37BE58E9;
    };
  }
}
