package dev.bloomery.internal.window;

import dev.bloomery.internal.bloom.Planner;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.scalable.Growth;
import java.time.Duration;
import java.util.Arrays;

/**
 * How a window is cut into slices, and the filter that each slice gets. A window is measured in
 * ticks, which are either milliseconds or adds.
 *
 * @param timed whether a tick is a millisecond
 * @param ticks the length of the window
 * @param slices how many slices cover it; one more is always being filled
 * @param generation the shape of one slice's filter
 */
public record WindowPlan(boolean timed, long ticks, int slices, Shape generation) {
  /** How many numbers a {@link #shape()} has. */
  public static final int SHAPE_LENGTH = 3 + Shape.LENGTH;

  // Four slices take 26% less memory than one at a rate of 1%, and more of them save little.
  private static final int COUNTED_SLICES = 4;

  // A burst can put a whole window's keys in any slice, so each one costs a whole filter.
  private static final int TIMED_SLICES = 2;

  /** The window unit, in a stored shape, of a timed window that has grown. */
  static final int GROWN = 2;

  /** Smaller stages would only add to the filters that every lookup asks. */
  private static final int LEAST_OVERFLOW = 1024;

  private static final int MOST_SLICES = 64;
  private static final Duration SHORTEST = Duration.ofMillis(1);
  private static final Duration LONGEST = Duration.ofDays(36_500);

  /** Plans a window of so many adds. */
  public static WindowPlan counted(long capacity, double rate) {
    long step = step(false, Limits.checkCapacity(capacity), COUNTED_SLICES);
    return new WindowPlan(false, capacity, COUNTED_SLICES, share(step, rate, COUNTED_SLICES + 1));
  }

  /** Plans a window of a duration, with at most so many distinct keys in it. */
  public static WindowPlan timed(long capacity, double rate, Duration duration) {
    if (duration.compareTo(SHORTEST) < 0 || duration.compareTo(LONGEST) > 0) {
      throw new IllegalArgumentException(
          "a window must last between 1 millisecond and 100 years, got " + duration);
    }
    long millisRoundedUp = duration.minusNanos(1).toMillis() + 1;
    Shape generation = share(Limits.checkCapacity(capacity), rate, TIMED_SLICES + 1);
    return new WindowPlan(true, millisRoundedUp, TIMED_SLICES, generation);
  }

  /** Rebuilds a stored plan for a home in which windows cannot grow, or refuses it. */
  public static WindowPlan fromShape(long[] shape, long capacity, double rate) {
    if (shape[0] == GROWN) {
      throw new IllegalArgumentException(
          "this window has grown past its capacity of "
              + capacity
              + " keys, which a window in Redis cannot do; make one there with a larger capacity,"
              + " or copy this one once the burst has aged out");
    }
    return ofFile(shape, capacity, rate);
  }

  /** Rebuilds the plan of a file, whose window may have grown, or refuses it. */
  public static WindowPlan ofFile(long[] shape, long capacity, double rate) {
    Limits.checkCapacity(capacity);
    Limits.checkRate(rate);
    boolean timed = Limits.checkCode("window unit", shape[0], GROWN + 1) != 0;
    long ticks =
        timed
            ? Limits.checkRange("window length", shape[1], 1, LONGEST.toMillis())
            : Limits.checkRange("window length", shape[1], capacity, capacity);
    int slices = (int) Limits.checkRange("slices", shape[2], 1, MOST_SLICES);

    return new WindowPlan(timed, ticks, slices, Shape.of(shape, 3));
  }

  /** Returns the plan as it is stored. */
  public long[] shape() {
    long[] shape = Arrays.copyOf(new long[] {timed ? 1 : 0, ticks, slices}, SHAPE_LENGTH);
    System.arraycopy(generation.numbers(), 0, shape, 3, Shape.LENGTH);
    return shape;
  }

  /** Returns the ticks in a slice. */
  public long step() {
    return step(timed, ticks, slices);
  }

  /** Returns the distinct keys that each generation is sized for. */
  public long generationCapacity(long capacity) {
    return timed ? capacity : step();
  }

  /** Returns the rate to expect of so many distinct keys, spread evenly over one window. */
  public double rateAt(long keys) {
    // A counted window has dropped whatever came before its last slices.
    long each = (long) Math.ceil((double) keys / slices);
    return Math.min(1, (slices + 1) * generation.rateAt(timed ? each : Math.min(each, step())));
  }

  /** Returns the size of all generations. */
  public long bits() {
    return (slices + 1) * generation.bits();
  }

  /**
   * Plans what a slice grows by. All slices share a third of the rate: see {@link GrowthTrigger}.
   */
  Growth overflow(long capacity, double rate) {
    double share = rate / (3 * (slices + 1));
    long first = Math.min(Math.max(capacity, LEAST_OVERFLOW), Growth.mostKeys(share));
    if (first == 0) {
      throw new IllegalArgumentException(
          "with 64-bit hashes, a rate of " + rate + " allows no more keys");
    }
    return new Growth(first, share);
  }

  private static long step(boolean timed, long ticks, int slices) {
    // A key's own add is a tick too, which comes on top of the window's.
    return Math.floorDiv(timed ? ticks - 1 : ticks, slices) + 1;
  }

  /** Plans one of several filters that are all asked, and so share a rate. */
  private static Shape share(long keys, double rate, int filters) {
    double total = Limits.structureRate(Math.min(keys * filters, Limits.MAX_CAPACITY), rate);
    return Planner.fastest(keys, rate / filters, total / filters);
  }
}
