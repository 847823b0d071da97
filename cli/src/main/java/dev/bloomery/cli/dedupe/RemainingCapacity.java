package dev.bloomery.cli.dedupe;

import dev.bloomery.FilterStats;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomView;

/**
 * Tells how many more keys a Bloom filter takes within its rate. No filter counts its keys, so
 * their number is estimated from its bits, and estimated again when the allowance is used up.
 */
final class RemainingCapacity {
  /** A sample errs by up to 2%, so the last keys are judged by the whole filter. */
  private static final double SAMPLE_MARGIN = 0.95;

  /** A run takes this share of a shared filter's room, and then looks at what others have added. */
  private static final int SHARES = 8;

  /** It also looks again after so many times as long as the last look took. */
  private static final int TRUST = 20;

  /** Claiming so many keys costs more than a sample, so they get a new one. */
  private static final int WORTH_A_SAMPLE = 1024;

  private final BloomView<?> filter;
  private final boolean shared;
  private final double rate;
  private final long mostKeys;
  private double allowance;
  private long trustedUntil = System.nanoTime();
  private boolean measured;
  private boolean sampleSufficed;
  private boolean overfull;

  RemainingCapacity(BloomView<?> filter, boolean shared) {
    BloomPlan plan = filter.plan();
    this.filter = filter;
    this.shared = shared;
    this.rate = plan.rate();
    this.mostKeys = mostKeys(plan);
  }

  /** Plans leave room for a few keys past the capacity, which covers the noise in the estimate. */
  private static long mostKeys(BloomPlan plan) {
    long keys = plan.capacity();
    for (long step = Long.highestOneBit(keys); step > 0; step /= 2) {
      keys += plan.rateAt(keys + step) <= plan.rate() ? step : 0;
    }
    return keys;
  }

  /** Returns whether the filter is past its rate already, so that not even its lookups will do. */
  boolean isOverfull() {
    if (!measured || (shared && System.nanoTime() - trustedUntil > 0)) {
      measure(1);
    }
    return overfull;
  }

  /**
   * Returns how many of some new keys may be added now. Of a shared filter, more may be had once
   * those are in; none means that it is full.
   */
  int take(int wanted) {
    if (wanted > allowance || (shared && sampleSufficed && wanted >= WORTH_A_SAMPLE)) {
      measure(wanted);
    }
    int granted = (int) Math.max(0, Math.min(wanted, allowance));
    // The keys that looked present by mistake count towards the rate too.
    allowance -= granted / (1 - rate);
    return granted;
  }

  private void measure(int wanted) {
    long start = System.nanoTime();
    FilterStats stats = filter.sampleStats();
    double room = SAMPLE_MARGIN * mostKeys - stats.estimatedKeys();
    sampleSufficed = room >= wanted;
    if (!sampleSufficed) {
      stats = filter.stats();
      room = (double) Math.max(0, mostKeys - stats.estimatedKeys());
    }
    allowance = shared ? Math.ceil(room / SHARES) : room;
    // The estimate may land a little past the last key that was allowed.
    overfull = stats.estimatedKeys() > mostKeys + Math.sqrt((double) mostKeys);
    measured = true;
    long end = System.nanoTime();
    trustedUntil = end + TRUST * (end - start);
  }
}
