package dev.bloomery.internal.math;

import java.util.function.LongPredicate;

/**
 * False-positive rates of Bloom filters under ideal hashing. They use {@link StrictMath}, so that
 * every machine plans the same shape for the same request, and the filters merge.
 */
public final class Rates {
  private static final double LN2 = StrictMath.log(2);

  /** A segment's keys spread more evenly than Poisson's law has it, by at least this much rate. */
  private static final double POISSON_EXCESS = 5e-6;

  private Rates() {}

  /** Returns the textbook's least number of bits for some keys at a rate, with a real-valued k. */
  public static double optimalBits(double keys, double rate) {
    return -keys * StrictMath.log(rate) / (LN2 * LN2);
  }

  /**
   * Returns the rate of a classic filter. The usual formula is too hopeful for a few hundred bits,
   * so this is that of a filter cut into one slice per probe: a little higher there, else the same.
   */
  public static double classic(double bits, int probes, double keys) {
    if (probes >= bits) {
      return keys > 0 ? 1 : 0;
    }
    return StrictMath.pow(-StrictMath.expm1(keys * StrictMath.log1p(-probes / bits)), probes);
  }

  /** Returns the rate of a blocked filter, where each key sets {@code probes / 8} blocks. */
  public static double blocked(double bits, int probes, double keys) {
    return allBlocks(blockRate(meanLoad(bits, probes, keys)), probes);
  }

  /**
   * Like {@link #blocked}, where a block's eight bits come from only 32 bits of the hash. Each key
   * in a block then has a stranger's very mask with the chance 2^-32. That shows only in nearly
   * empty blocks: in others it is less than what {@link #blockRate} overstates.
   */
  public static double salted(double bits, int probes, double keys) {
    double load = meanLoad(bits, probes, keys);
    double ideal = blockRate(load);
    double real = Math.max(ideal, ideal * (1 - POISSON_EXCESS) + load * 0x1p-32);
    return allBlocks(real, probes);
  }

  private static double allBlocks(double blockRate, int probes) {
    int blocksPerKey = probes / Probing.LANES;
    return Math.min(1, StrictMath.pow(blockRate, blocksPerKey));
  }

  private static double meanLoad(double bits, int probes, double keys) {
    int blocksPerKey = probes / Probing.LANES;
    return keys * blocksPerKey * Probing.BLOCK_BITS / bits;
  }

  private static double blockRate(double meanLoad) {
    if (meanLoad > 700) {
      return 1;
    }
    // Crowded blocks cause most of the errors, so sum over the Poisson spread of the loads.
    double chance = StrictMath.exp(-meanLoad);
    double clear = 1;
    double blockRate = 0;
    for (int load = 1; load < 2 * meanLoad + 50; load++) {
      chance *= meanLoad / load;
      clear *= 31.0 / 32;
      double twoLanes = (1 - clear) * (1 - clear);
      blockRate += chance * (twoLanes * twoLanes) * (twoLanes * twoLanes);
    }
    return blockRate;
  }

  /** Estimates how many distinct keys set so many of a filter's bits or counters. */
  public static long estimateKeys(long used, long cells, int probes) {
    // A saturated filter gives no estimate, so count it as half a cell short of that.
    double fill = Math.min((double) used, cells - 0.5) / cells;
    return Math.round(-StrictMath.log1p(-fill) * cells / probes);
  }

  /** Returns the least size in {@code [1, max]} that is enough, or {@code max + 1} if none is. */
  public static long leastSize(long max, LongPredicate enough) {
    long low = 1;
    long high = max + 1;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (enough.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
