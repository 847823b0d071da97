package dev.bloomery.compressed;

import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Rates;

/**
 * Plans Bloom filters for their packed size, when sending costs more than memory.
 *
 * <p>A half-full filter is the best use of memory and cannot be compressed. A larger, sparser one
 * with fewer probes packs into the same bytes and errs less: in 8 bits a key, 1.8% with 14 bits a
 * key in memory and 1.1% with 92, against 2.2%. For each number of probes, the planner takes the
 * largest filter that fits both limits, and keeps the one with the lowest rate.
 */
public final class Transmission {
  private static final int DEFAULT_EXPANSION = 4;
  private static final int MOST_PROBES = 64;
  private static final long MOST_BYTES = BloomPlan.MAX_BITS / Byte.SIZE;

  /** A packed file's fixed parts, and 100 bytes for its keys id and metadata. */
  private static final int HEADER_BYTES = 248;

  /** From about this much code on, the header is padded to a page. */
  private static final int LARGE_CODE_BYTES = (64 << 10) - Long.BYTES;

  private static final int PADDED_HEADER_BYTES = 4096 + Long.BYTES + Integer.BYTES;

  /** The fill varies with the keys. It is this far above its mean once in 3 million filters. */
  private static final int DEVIATIONS = 5;

  /** An upper bound on what the coder's rounding costs for each bit of the filter. */
  private static final double ROUNDING_BITS = 1e-7;

  private Transmission() {}

  /** Plans a filter that packs into {@code transmitBytes}, and takes up to four times as many. */
  public static BloomPlan plan(long capacity, long transmitBytes) {
    long memoryBytes = DEFAULT_EXPANSION * Math.min(transmitBytes, MOST_BYTES / DEFAULT_EXPANSION);
    return plan(capacity, transmitBytes, memoryBytes);
  }

  /**
   * Plans the filter with the lowest rate that, up to its capacity, packs into {@code
   * transmitBytes} and unpacks into {@code memoryBytes}. The budget covers the whole file, with 100
   * bytes for the keys id and metadata. {@link BloomPlan#rate()} says what it promises.
   */
  public static BloomPlan plan(long capacity, long transmitBytes, long memoryBytes) {
    Limits.checkCapacity(capacity);
    Limits.checkRange("bytes to transmit", transmitBytes, HEADER_BYTES + 16, MOST_BYTES);
    Limits.checkRange("memory in bytes", memoryBytes, Long.BYTES, MOST_BYTES);
    BloomPlan best = largest(1, capacity, transmitBytes, memoryBytes);
    for (int probes = 2; probes <= MOST_PROBES; probes++) {
      BloomPlan plan = largest(probes, capacity, transmitBytes, memoryBytes);
      if (plan.rate() < best.rate()) {
        best = plan;
      }
    }
    if (best.rate() >= 1) {
      throw new IllegalArgumentException(
          Math.min(transmitBytes, memoryBytes)
              + " bytes are too few to tell "
              + capacity
              + " keys from any others");
    }
    return best;
  }

  /** Returns about how large a filter of this plan is when it is at capacity and packed. */
  public static long expectedBytes(BloomPlan plan) {
    double fill = -StrictMath.expm1(-load(plan.bits(), plan.probes(), plan.capacity()));
    return packedBytes(plan.bits(), fill);
  }

  private static BloomPlan largest(int probes, long capacity, long transmit, long memory) {
    long tooManyWords =
        Rates.leastSize(
            memory / Long.BYTES,
            words -> mostBytes(words * Long.SIZE, probes, capacity) > transmit);
    return BloomPlan.exact((tooManyWords - 1) * Long.SIZE, probes, capacity);
  }

  private static long mostBytes(long bits, int probes, long capacity) {
    double load = load(bits, probes, capacity);
    double clear = StrictMath.exp(-load);
    double fill = -StrictMath.expm1(-load);
    // The variance of the share of bins that are hit, when balls are thrown at random.
    double variance = Math.max(0, clear * (fill - load * clear)) / bits;
    // A filter that ends up more than half full was largest on the way there.
    return packedBytes(bits, Math.min(0.5, fill + DEVIATIONS * StrictMath.sqrt(variance)));
  }

  /** Returns the probes that fall on each bit. */
  private static double load(long bits, int probes, long keys) {
    return (double) probes * keys / bits;
  }

  private static long packedBytes(long bits, double fill) {
    double nats =
        fill < 1 ? -fill * StrictMath.log(fill) - (1 - fill) * StrictMath.log1p(-fill) : 0;
    long code = (long) Math.ceil(bits * (nats / StrictMath.log(2) + ROUNDING_BITS) / Byte.SIZE);
    return code + (code < LARGE_CODE_BYTES ? HEADER_BYTES : PADDED_HEADER_BYTES);
  }
}
