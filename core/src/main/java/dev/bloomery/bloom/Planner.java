package dev.bloomery.bloom;

import static dev.bloomery.bloom.BloomPlan.MAX_BITS;
import static dev.bloomery.internal.math.Probing.BLOCK_BITS;
import static dev.bloomery.internal.math.Probing.LANES;

import dev.bloomery.bloom.BloomPlan.Layout;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Rates;
import org.jspecify.annotations.Nullable;

/** Searches for plans, judging each by the rate of the very shape that would be built. */
final class Planner {
  /** How much larger than the textbook's optimum a filter may be, for the sake of speed. */
  private static final double SPEED_ALLOWANCE = 1.15;

  /** Above this rate, eight probes are more than a key should have. */
  private static final double HIGHEST_BLOCKED_RATE = 0.03;

  private static final int MOST_BLOCKS = 16;

  /** A little under 1 MiB, so that four segments and their bookkeeping fit a 4 MiB Redis key. */
  private static final long SEGMENT_BITS = BloomPlan.MAX_SEGMENT_BITS - (16 << 13);

  private Planner() {}

  /** Plans a filter that promises {@code rate} and whose structure stays under {@code target}. */
  static BloomPlan fastest(long capacity, double rate, double target) {
    if (target <= HIGHEST_BLOCKED_RATE) {
      long budget = (long) (SPEED_ALLOWANCE * Rates.optimalBits((double) capacity, target));
      // Each block is a cache miss, so the first count that fits the budget is the fastest.
      for (int blocks = 1; blocks <= MOST_BLOCKS; blocks++) {
        BloomPlan plan = smallest(Layout.BLOCKED, blocks * LANES, capacity, rate, target, budget);
        if (plan != null) {
          return plan;
        }
      }
    }
    return classic(capacity, rate, target);
  }

  static BloomPlan classic(long capacity, double rate, double target) {
    int ideal = (int) (StrictMath.log(target) / StrictMath.log(0.5));
    BloomPlan best = null;
    for (int probes = Math.max(1, ideal - 1); probes <= ideal + 1; probes++) {
      BloomPlan plan = smallest(Layout.CLASSIC, probes, capacity, rate, target, MAX_BITS);
      if (plan != null && (best == null || plan.bits() < best.bits())) {
        best = plan;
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

  static BloomPlan within(long capacity, long bytes, boolean classicOnly) {
    Limits.checkCapacity(capacity);
    long bits = Limits.checkRange("memory in bytes", bytes, Long.BYTES, MAX_BITS / 8) * 8;
    int ideal = (int) Math.min(StrictMath.log(2) * bits / capacity, 64);
    BloomPlan classic = lowestRate(Layout.CLASSIC, Math.max(1, ideal), ideal + 1, capacity, bits);
    if (classic.rate() >= 1) {
      throw new IllegalArgumentException(
          bytes + " bytes of memory are too few to tell " + capacity + " keys from any others");
    }
    if (classicOnly || bits < BLOCK_BITS) {
      return classic;
    }
    BloomPlan blocked = lowestRate(Layout.BLOCKED, LANES, MOST_BLOCKS * LANES, capacity, bits);
    // The logarithm of a rate is in proportion to the memory that it is worth.
    double worth = StrictMath.log(blocked.rate()) / StrictMath.log(classic.rate());
    return blocked.rate() <= HIGHEST_BLOCKED_RATE && worth * SPEED_ALLOWANCE >= 1
        ? blocked
        : classic;
  }

  private static @Nullable BloomPlan smallest(
      Layout layout, int probes, long capacity, double rate, double target, long mostBits) {
    int unit = layout == Layout.BLOCKED ? BLOCK_BITS : Long.SIZE;
    long most = Math.min(mostBits, MAX_BITS) / unit;
    if (most == 0 || atMost(layout, probes, capacity, rate, most * unit).ceiling() > target) {
      return null;
    }
    long units =
        Rates.leastSize(
            most - 1,
            size -> atMost(layout, probes, capacity, rate, size * unit).ceiling() <= target);
    return atMost(layout, probes, capacity, rate, units * unit);
  }

  private static BloomPlan lowestRate(
      Layout layout, int fewestProbes, int mostProbes, long capacity, long bits) {
    int step = layout == Layout.BLOCKED ? LANES : 1;
    BloomPlan best = atMost(layout, fewestProbes, capacity, 1, bits).promisingWhatItCan();
    for (int probes = fewestProbes + step; probes <= mostProbes; probes += step) {
      BloomPlan plan = atMost(layout, probes, capacity, 1, bits).promisingWhatItCan();
      if (plan.rate() < best.rate()) {
        best = plan;
      }
    }
    return best;
  }

  /** Cuts at most so many bits into the fewest equal segments. */
  private static BloomPlan atMost(
      Layout layout, int probes, long capacity, double rate, long bits) {
    int segments = (int) ((bits + SEGMENT_BITS - 1) / SEGMENT_BITS);
    int unit = layout == Layout.BLOCKED || segments > 1 ? BLOCK_BITS : Long.SIZE;
    return new BloomPlan(layout, segments, bits / segments / unit * unit, probes, capacity, rate);
  }
}
