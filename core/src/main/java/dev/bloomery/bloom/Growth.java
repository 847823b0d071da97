package dev.bloomery.bloom;

import dev.bloomery.internal.math.Limits;

/**
 * The capacity and rate of each stage of a scalable filter. The rates form a geometric series whose
 * sum, with a reserve for hash collisions, is the rate that was asked for.
 */
record Growth(long firstCapacity, double rate) {
  private static final double TIGHTENING = 0.8;

  /** Stages grow fourfold up to here, to keep them few, and then twofold, to spare memory. */
  private static final long FAST_GROWTH_LIMIT = 1 << 24;

  Growth {
    Limits.checkCapacity(firstCapacity);
    Limits.structureRate(firstCapacity, rate);
    if (firstCapacity > mostKeys(rate)) {
      throw new IllegalArgumentException(
          "at rate " + rate + " a scalable filter holds at most " + mostKeys(rate) + " keys");
    }
  }

  /** Returns a stage's capacity, which is 0 once hash collisions would break the promise. */
  long capacity(int stage) {
    long room = mostKeys(rate);
    long capacity = firstCapacity;
    for (int i = 0; i < stage; i++) {
      room -= capacity;
      capacity = Math.min(room, capacity * (capacity < FAST_GROWTH_LIMIT ? 4 : 2));
    }
    return capacity;
  }

  double rate(int stage) {
    return (rate - reserve(rate)) * (1 - TIGHTENING) * StrictMath.pow(TIGHTENING, stage);
  }

  /** Hash collisions are paid for once: stage by stage, 1e-9 could not pass a billion keys. */
  private static double reserve(double rate) {
    return Math.min(0.6 * rate, Limits.hashFloor((double) Limits.MAX_CAPACITY));
  }

  private static long mostKeys(double rate) {
    return (long) (reserve(rate) / Limits.hashFloor(1));
  }
}
