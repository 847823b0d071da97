package dev.bloomery.internal.bloom;

import static dev.bloomery.internal.bloom.Shape.MAX_BITS;
import static dev.bloomery.internal.math.Probing.BLOCK_BITS;
import static dev.bloomery.internal.math.Probing.LANES;

import dev.bloomery.internal.bloom.Shape.Layout;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Rates;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Searches for shapes, judging each by the rate of the very filter that would be built. */
public final class Planner {
  /** How much larger than the textbook's optimum a filter may be, for the sake of speed. */
  private static final double SPEED_ALLOWANCE = 1.15;

  /** Above this rate, eight probes are more than a key should have. */
  private static final double HIGHEST_BLOCKED_RATE = 0.03;

  private static final int MOST_BLOCKS = 16;

  /** A little under 1 MiB, so that four segments and their bookkeeping fit a 4 MiB Redis key. */
  private static final long SEGMENT_BITS = Shape.MAX_SEGMENT_BITS - (16 << 13);

  private Planner() {}

  /** Returns the fastest shape that keeps a rate, hash collisions included. */
  public static Shape fastest(long capacity, double rate) {
    return fastest(capacity, rate, Limits.structureRate(capacity, rate));
  }

  /** Plans a filter that promises {@code rate} and whose structure stays under {@code target}. */
  public static Shape fastest(long capacity, double rate, double target) {
    if (target <= HIGHEST_BLOCKED_RATE) {
      long budget = (long) (SPEED_ALLOWANCE * Rates.optimalBits((double) capacity, target));
      // Each block is a cache miss, so the first count that fits the budget is the fastest.
      for (int blocks = 1; blocks <= MOST_BLOCKS; blocks++) {
        Shape shape = smallest(true, blocks * LANES, capacity, target, budget);
        if (shape != null) {
          return shape;
        }
      }
    }
    return classic(capacity, rate, target);
  }

  /** Returns the smallest shape in the textbook's layout that keeps a rate. */
  public static Shape classic(long capacity, double rate) {
    return classic(capacity, rate, Limits.structureRate(capacity, rate));
  }

  private static Shape classic(long capacity, double rate, double target) {
    int ideal = (int) (StrictMath.log(target) / StrictMath.log(0.5));
    Shape best = null;
    for (int probes = Math.max(1, ideal - 1); probes <= ideal + 1; probes++) {
      Shape shape = smallest(false, probes, capacity, target, MAX_BITS);
      if (shape != null && (best == null || shape.bits() < best.bits())) {
        best = shape;
      }
    }
    if (best == null) {
      throw new IllegalArgumentException(
          "capacity "
              + capacity
              + " at rate "
              + rate
              + " needs more than 1 TiB, the largest filter");
    }
    return best;
  }

  /** Returns the best shape that fits in so many bytes. */
  public static Shape within(long capacity, long bytes, boolean classicOnly) {
    Limits.checkCapacity(capacity);
    long bits = Limits.checkRange("memory in bytes", bytes, Long.BYTES, MAX_BITS / 8) * 8;
    int ideal = (int) Math.min(StrictMath.log(2) * bits / capacity, 64);
    Shape classic = lowestRate(false, Math.max(1, ideal), ideal + 1, capacity, bits);
    double classicRate = classic.promise(capacity);
    if (classicRate >= 1) {
      throw new IllegalArgumentException(
          bytes + " bytes of memory are too few to tell " + capacity + " keys from any others");
    }
    if (classicOnly || bits < BLOCK_BITS) {
      return classic;
    }
    Shape blocked = lowestRate(true, LANES, MOST_BLOCKS * LANES, capacity, bits);
    double blockedRate = blocked.promise(capacity);
    // The logarithm of a rate is in proportion to the memory that it is worth.
    double worth = StrictMath.log(blockedRate) / StrictMath.log(classicRate);
    return blockedRate <= HIGHEST_BLOCKED_RATE && worth * SPEED_ALLOWANCE >= 1 ? blocked : classic;
  }

  /** Returns the smallest shape of a layout and a k whose structure keeps a rate, if one fits. */
  public static @Nullable Shape smallest(
      boolean blocked, int probes, long capacity, double target, long mostBits) {
    int unit = blocked ? BLOCK_BITS : Long.SIZE;
    long most = Math.min(mostBits, MAX_BITS) / unit;
    LongPredicate enough = size -> atMost(blocked, probes, size * unit).ceiling(capacity) <= target;
    return most == 0 || !enough.test(most)
        ? null
        : atMost(blocked, probes, Rates.leastSize(most - 1, enough) * unit);
  }

  private static Shape lowestRate(
      boolean blocked, int fewestProbes, int mostProbes, long capacity, long bits) {
    int step = blocked ? LANES : 1;
    Shape best = atMost(blocked, fewestProbes, bits);
    for (int probes = fewestProbes + step; probes <= mostProbes; probes += step) {
      Shape shape = atMost(blocked, probes, bits);
      if (shape.promise(capacity) < best.promise(capacity)) {
        best = shape;
      }
    }
    return best;
  }

  /** Cuts at most so many bits into the fewest equal segments. */
  private static Shape atMost(boolean blocked, int probes, long bits) {
    int segments = (int) ((bits + SEGMENT_BITS - 1) / SEGMENT_BITS);
    int unit = blocked || segments > 1 ? BLOCK_BITS : Long.SIZE;
    Layout layout = blocked ? Layout.SALTED : Layout.CLASSIC;
    return new Shape(layout, segments, bits / segments / unit * unit, probes);
  }
}
