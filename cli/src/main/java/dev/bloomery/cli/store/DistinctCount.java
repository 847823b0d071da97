package dev.bloomery.cli.store;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;

/** Estimates how many hashes are distinct, in 64 KiB. Their order makes no difference. */
public final class DistinctCount {
  /** The sketch then errs by 0.3%, so the margin of 3% is ten standard deviations. */
  private static final int PRECISION = 16;

  private final UltraLogLog sketch = UltraLogLog.create(PRECISION);
  private long count;

  /** Takes a hash. */
  public void add(long hash) {
    sketch.add(hash);
    count++;
  }

  /** Returns about how many are distinct. */
  public double estimate() {
    return sketch.getDistinctCountEstimate();
  }

  /** Returns a capacity that holds the distinct ones: their number, or at most 3% above it. */
  public long capacity() {
    return Math.max(1, Math.min(count, (long) (estimate() * 1.03) + 8));
  }
}
