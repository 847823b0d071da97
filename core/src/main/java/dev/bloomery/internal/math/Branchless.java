package dev.bloomery.internal.math;

/** Tests whose outcome no branch predictor could guess. */
public final class Branchless {
  private Branchless() {}

  /**
   * Returns {@code word == 0}. The JIT compiles that to a branch for a long but not for an int, and
   * with half the lookups hitting, the branch would double their time.
   */
  public static boolean isZero(long word) {
    return Long.bitCount(word) == 0;
  }
}
