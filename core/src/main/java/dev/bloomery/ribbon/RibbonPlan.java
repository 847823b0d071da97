package dev.bloomery.ribbon;

import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.parts.Part;
import java.util.Locale;

/**
 * How many columns a rate needs. Each one halves the rate, and a rate between two powers of two is
 * met by giving one more to a share of the hashes. That mixing costs up to 0.086 bits per key.
 *
 * @param width the columns that every hash is checked against
 * @param wideShare the share of all hashes that must be checked against one more
 */
record RibbonPlan(int width, double wideShare) {
  static final int MAX_WIDTH = 56;

  /**
   * On average 0.11% of the slots stay empty. Much over this would break the 3% at a rate of 9%.
   */
  private static final double SLOTS_PER_KEY = 1.0015;

  /** What a part may leave empty beyond that, before its last layer rounds it up to a bucket. */
  private static final int SPARE_SLOTS = 128;

  private static final int DIRECTORY_WORDS_PER_PART = 3;

  static RibbonPlan of(long keys, double rate) {
    Limits.checkRange("capacity", keys, 0, Limits.MAX_CAPACITY);
    // The margin covers rounding, here and where the share is measured out.
    double allowed = Limits.structureRate(Math.max(1, keys), rate) * (1 - 0x1p-36);
    int width = Math.max(1, -Math.getExponent(allowed) - 1);
    if (width > MAX_WIDTH) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "rate must be above %.1e for a ribbon filter, whose fingerprints have at most %d"
                  + " bits; got %.1e",
              Math.scalb(1.0, -MAX_WIDTH - 1) + Limits.hashFloor((double) keys),
              MAX_WIDTH + 1,
              rate));
    }
    return new RibbonPlan(width, Math.max(0, 2 - Math.scalb(allowed, width + 1)));
  }

  double rate(long keys) {
    return keys == 0 ? 0 : Math.scalb(2 - wideShare, -width - 1) + Limits.hashFloor((double) keys);
  }

  /** Returns the most slots that the layers of a part may take for the keys that they hold. */
  static double mostSlots(double keys, boolean complete) {
    return keys * SLOTS_PER_KEY + SPARE_SLOTS + (complete ? Equation.BUCKET : 0);
  }

  /** Returns the size if every part wastes all that it may. */
  long bits(long keys) {
    // Near a power of two, chance decides which ranges are halved once more.
    long ranges = (long) (keys * 1.005) / Part.MAX_KEYS;
    long parts = Math.max(1, 2 * Long.highestOneBit(ranges));
    double buckets = Math.floor(parts * mostSlots((double) keys / parts, true) / Equation.BUCKET);
    double blocks = keys == 0 ? 0 : buckets * Equation.BUCKET / Equation.BLOCK + parts;
    double wide = Math.min(blocks, blocks * wideShare + 2 * parts);
    double words = blocks * width + wide + buckets / Equation.CODES_PER_WORD;
    return ((long) words + (DIRECTORY_WORDS_PER_PART + 1) * parts + PartDirectory.SPARE)
        * Long.SIZE;
  }
}
