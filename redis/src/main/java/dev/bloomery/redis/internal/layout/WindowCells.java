package dev.bloomery.redis.internal.layout;

import dev.bloomery.internal.window.WindowPlan;
import dev.bloomery.redis.internal.wire.Bytes;
import java.util.Objects;

/**
 * The layout of a window's cell: the number of the newest slice that touched it, that slice's
 * block, and the blocks of the slices before. Slice n is the ticks from n times the slice's length
 * on.
 */
public record WindowCells(WindowPlan plan) {
  /** What {@link #blockAt} returns for a slice that has no bits in a cell. */
  public static final int NOWHERE = -1;

  /** Allows for the nodes of a cluster disagreeing about the time. */
  private static final long SLACK_MILLIS = 1_000;

  /** Keeps a window of very short slices from moving its horizon at every add. */
  private static final long HEADROOM_MILLIS = 1_000;

  /** Less than any server allocates in a millisecond. */
  private static final long BYTES_PER_MILLI = 64 << 10;

  public static WindowCells of(Generation generation) {
    return new WindowCells(Objects.requireNonNull(generation.layout().window()));
  }

  /** Returns how many slices are live beside the newest. */
  public int slices() {
    return plan.slices();
  }

  public long sliceTicks() {
    return plan.step();
  }

  public long sliceAt(long ticks) {
    return Math.floorDiv(ticks, sliceTicks());
  }

  public static long newest(byte[] bytes, int cellAt) {
    return (long) Double.longBitsToDouble(Bytes.word(bytes, cellAt));
  }

  public static void setNewest(byte[] bytes, int cellAt, long slice) {
    Bytes.setWord(bytes, cellAt, Double.doubleToLongBits((double) slice));
  }

  /** Returns where a slice's block starts, or {@link #NOWHERE}. */
  public int blockAt(byte[] bytes, int cellAt, long slice) {
    long slot = newest(bytes, cellAt) - slice;
    return slot < 0 || slot > slices()
        ? NOWHERE
        : cellAt + Double.BYTES + (int) slot * KindLayout.BLOCK_BYTES;
  }

  /** Returns until when a timed window's shards must last, for keys that are added at a time. */
  public long horizonFor(long millis, Stage stage) {
    long forgotten = (sliceAt(millis) + slices() + 1) * sliceTicks();
    return forgotten + SLACK_MILLIS + HEADROOM_MILLIS + stage.bytes() / BYTES_PER_MILLI;
  }

  /** Returns the last slice whose keys are forgotten in good time before a horizon. */
  public long lastSliceBefore(long horizon) {
    return sliceAt(horizon - SLACK_MILLIS) - slices() - 1;
  }

  /** Returns whether shards with a horizon can no longer hold a live key, on any node. */
  public static boolean hasRunOut(long horizon, long millis) {
    return millis >= horizon - SLACK_MILLIS / 2;
  }
}
