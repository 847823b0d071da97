package dev.bloomery.internal.scalable;

import dev.bloomery.internal.bloom.Planner;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.math.Limits;

/**
 * The capacity and rate of each stage of a scalable filter. The rates form a geometric series whose
 * sum, with a reserve for hash collisions, is the rate that was asked for.
 */
public record Growth(Schedule schedule, long firstCapacity, double rate) {
  private static final double TIGHTENING = 0.8;

  /** How fast stages grow: fast at first, to keep them few, and then twofold, to spare memory. */
  public enum Schedule {
    /** Fourfold up to 2^24 keys. */
    STEADY,
    /** Sixteenfold up to 2^22 keys and fourfold up to 2^28, for a home where each stage costs. */
    STEEP;

    private int factorAfter(long capacity) {
      return switch (this) {
        case STEADY -> capacity < 1 << 24 ? 4 : 2;
        case STEEP -> capacity < 1 << 22 ? 16 : capacity < 1 << 28 ? 4 : 2;
      };
    }

    /** Returns the number that stands for this schedule in files. */
    public int code() {
      return this == STEADY ? 0 : 1;
    }

    /** Returns the schedule that a file names, or refuses an unknown one. */
    public static Schedule of(long code) {
      return Limits.checkCode("growth schedule", code, 2) == 0 ? STEADY : STEEP;
    }
  }

  /** Refuses a start or a rate that is out of reach. */
  public Growth {
    Limits.structureRate(firstCapacity, rate);
    if (firstCapacity > mostKeys(rate)) {
      throw new IllegalArgumentException(
          "at rate " + rate + " a scalable filter holds at most " + mostKeys(rate) + " keys");
    }
  }

  /** Grows as a filter on the heap does. */
  public Growth(long firstCapacity, double rate) {
    this(Schedule.STEADY, firstCapacity, rate);
  }

  /** Returns a stage's capacity, which is 0 once hash collisions would break the promise. */
  public long capacity(int stage) {
    long room = mostKeys(rate);
    long capacity = firstCapacity;
    for (int i = 0; i < stage; i++) {
      room -= capacity;
      capacity = Math.min(room, capacity * schedule.factorAfter(capacity));
    }
    return capacity;
  }

  /** Returns the rate that a full stage may have. */
  public double rate(int stage) {
    return (rate - reserve(rate)) * (1 - TIGHTENING) * StrictMath.pow(TIGHTENING, stage);
  }

  /** Returns the shape of a new stage. */
  public Shape shape(int stage) {
    return Planner.fastest(capacity(stage), rate(stage), rate(stage));
  }

  /** Returns the rate to expect once the filter has grown to hold so many distinct keys. */
  public double rateAt(long keys) {
    double sum = 0;
    for (int stage = 0; keys > 0 && capacity(stage) > 0; keys -= capacity(stage++)) {
      sum += shape(stage).rateAt(Math.min(keys, capacity(stage)));
    }
    return sum;
  }

  /** Hash collisions are paid for once: stage by stage, 1e-9 could not pass a billion keys. */
  private static double reserve(double rate) {
    return Math.min(0.6 * rate, Limits.hashFloor((double) Limits.MAX_CAPACITY));
  }

  /** Returns the most keys that 64-bit hashes allow a scalable filter of some rate. */
  public static long mostKeys(double rate) {
    return (long) (reserve(rate) / Limits.hashFloor(1));
  }
}
