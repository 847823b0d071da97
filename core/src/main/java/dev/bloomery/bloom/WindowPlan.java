package dev.bloomery.bloom;

import dev.bloomery.internal.math.Limits;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * How a window is cut into slices, and the filter that each slice gets. A window is measured in
 * ticks, which are either milliseconds or adds.
 *
 * @param timed whether a tick is a millisecond
 * @param ticks the length of the window
 * @param slices how many slices cover it; one more is always being filled
 * @param generation the plan of one slice's filter
 */
record WindowPlan(boolean timed, long ticks, int slices, BloomPlan generation) {
  static final int SHAPE_LENGTH = 3 + BloomPlan.SHAPE_LENGTH;

  // Four slices take 26% less memory than one at a rate of 1%, and more of them save little.
  private static final int COUNTED_SLICES = 4;

  // A burst can put a whole window's keys in any slice, so each one costs a whole filter.
  private static final int TIMED_SLICES = 2;

  private static final int MOST_SLICES = 64;
  private static final Duration SHORTEST = Duration.ofMillis(1);
  private static final Duration LONGEST = Duration.ofDays(36_500);

  static WindowPlan counted(long capacity, double rate) {
    long step = step(false, Limits.checkCapacity(capacity), COUNTED_SLICES);
    return new WindowPlan(false, capacity, COUNTED_SLICES, share(step, rate, COUNTED_SLICES + 1));
  }

  static WindowPlan timed(long capacity, double rate, Duration duration) {
    if (duration.compareTo(SHORTEST) < 0 || duration.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "a window must last between 1 millisecond and 100 years, got " + duration);
    }
    long millisRoundedUp = duration.minusNanos(1).toMillis() + 1;
    BloomPlan generation = share(Limits.checkCapacity(capacity), rate, TIMED_SLICES + 1);
    return new WindowPlan(true, millisRoundedUp, TIMED_SLICES, generation);
  }

  static WindowPlan fromShape(long[] shape, long capacity, double rate) {
    Limits.checkCapacity(capacity);
    boolean timed = Limits.checkRange("window unit", shape[0], 0, 1) == 1;
    long ticks =
        timed
            ? Limits.checkRange("window length", shape[1], 1, LONGEST.toMillis())
            : Limits.checkRange("window length", shape[1], capacity, capacity);
    int slices = (int) Limits.checkRange("slices", shape[2], 1, MOST_SLICES);
    long keys = timed ? capacity : step(false, ticks, slices);
    return new WindowPlan(
        timed, ticks, slices, BloomPlan.fromShape(shape, 3, keys, rate / (slices + 1)));
  }

  long[] shape() {
    return LongStream.concat(
            LongStream.of(timed ? 1 : 0, ticks, slices), Arrays.stream(generation.shape()))
        .toArray();
  }

  /** Returns the ticks in a slice. */
  long step() {
    return step(timed, ticks, slices);
  }

  long bits() {
    return (slices + 1) * generation.bits();
  }

  private static long step(boolean timed, long ticks, int slices) {
    // A key's own add is a tick too, which comes on top of the window's.
    return Math.floorDiv(timed ? ticks - 1 : ticks, slices) + 1;
  }

  /** Plans one of several filters that are all asked, and so share a rate. */
  private static BloomPlan share(long keys, double rate, int filters) {
    double total = Limits.structureRate(Math.min(keys * filters, Limits.MAX_CAPACITY), rate);
    return Planner.fastest(keys, rate / filters, total / filters);
  }
}
