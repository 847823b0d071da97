package dev.bloomery.compat;

import java.util.function.LongPredicate;

/** The 32-bit probing that Guava began with and Spark took over. */
final class DoubleHashing {
  /** The probes are non-negative ints, so later bits of a larger filter stay unused. */
  static final long REACH = 1L << 31;

  private DoubleHashing() {}

  static boolean allBits(int start, int step, Shape shape, LongPredicate test) {
    for (int i = 1; i <= shape.probes(); i++) {
      int probe = start + i * step;
      if (!test.test((probe < 0 ? ~probe : probe) % shape.bits())) {
        return false;
      }
    }
    return true;
  }
}
