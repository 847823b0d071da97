package dev.bloomery.compressed;

import dev.bloomery.internal.math.Limits;

/**
 * The chance of each byte when every bit is set with the same probability.
 *
 * <p>Coding whole bytes takes an eighth of the steps of coding bits, and reaches the same entropy.
 * Both ends must build the very same table, so it is worked out in integers. Every byte gets some
 * chance, so bits that were set after the fill was measured can still be coded.
 */
final class ByteModel {
  static final int PRECISION = 31;

  /** The sum of all chances, and the fill of an array of ones. */
  static final long TOTAL = 1L << PRECISION;

  private static final int VALUES = 256;
  private static final int HINT_BITS = 12;

  /** Byte {@code b} owns the points from {@code starts[b]} up to {@code starts[b + 1]}. */
  private final long[] starts = new long[VALUES + 1];

  /** For the top bits of a point, the first byte that can own it. */
  private final byte[] hints = new byte[1 << HINT_BITS];

  /** Takes the share of set bits, out of {@link #TOTAL}. */
  ByteModel(long fill) {
    Limits.checkRange("fill", fill, 0, TOTAL);
    // Rounding leaves a little over, which goes to byte 0: sparse filters have none to spare.
    starts[VALUES] = TOTAL;
    for (int value = VALUES - 1; value > 0; value--) {
      long chance = TOTAL - VALUES;
      for (int bit = 0; bit < Byte.SIZE; bit++) {
        chance = (chance * (bit < Integer.bitCount(value) ? fill : TOTAL - fill)) >>> PRECISION;
      }
      starts[value] = starts[value + 1] - chance - 1;
    }
    for (int hint = 0, value = 0; hint < hints.length; hint++) {
      value = owner((long) hint << (PRECISION - HINT_BITS), value);
      hints[hint] = (byte) value;
    }
  }

  long start(int value) {
    return starts[value];
  }

  long chance(int value) {
    return starts[value + 1] - starts[value];
  }

  /** Returns the byte that owns a point under {@link #TOTAL}. */
  int owner(long point) {
    return owner(point, Byte.toUnsignedInt(hints[(int) (point >>> (PRECISION - HINT_BITS))]));
  }

  private int owner(long point, int from) {
    int value = from;
    while (starts[value + 1] <= point) {
      value++;
    }
    return value;
  }
}
