package dev.bloomery.counting;

import static dev.bloomery.internal.math.Probing.BLOCK_BITS;
import static dev.bloomery.internal.math.Probing.LANES;

import dev.bloomery.FilterStats;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomPlan.Layout;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import dev.bloomery.internal.math.Rates;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Where a key's counters are: exactly where a Bloom filter of the same plan has its bits. */
final class Cells {
  /** The numbers at the start of a file's shape that describe the plan. */
  static final int SHAPE_LENGTH = 4;

  private static final int LANE_CELLS = BLOCK_BITS / LANES;

  /** The bits of a probe that pick a cell in one lane. */
  private static final int LANE_BITS = 5;

  final BloomPlan plan;
  final boolean blocked;

  /** The cells that a key has. Two of them can be the same. */
  final int perKey;

  /** The cells that one probe picks. */
  final int perProbe;

  private final long segments;
  private final long segmentCells;
  private final long segmentBlocks;

  Cells(BloomPlan plan) {
    this.plan = plan;
    blocked = plan.layout() == Layout.BLOCKED;
    perKey = plan.probes();
    perProbe = blocked ? LANES : 1;
    segments = plan.segments();
    segmentCells = plan.segmentBits();
    segmentBlocks = segmentCells / BLOCK_BITS;
  }

  static Cells parse(Spec<?> spec, long[] shape) {
    Layout layout =
        Limits.checkRange("layout", shape[0], 0, 1) == 0 ? Layout.BLOCKED : Layout.CLASSIC;
    int segments = Math.toIntExact(shape[1]);
    int probes = Math.toIntExact(shape[3]);
    return new Cells(
        new BloomPlan(layout, segments, shape[2], probes, spec.capacity(), spec.rate()));
  }

  /** Returns the plan's shape, followed by a kind's own numbers. */
  long[] shape(long... more) {
    LongStream ours = LongStream.of(blocked ? 0 : 1, segments, segmentCells, perKey);
    return LongStream.concat(ours, Arrays.stream(more)).toArray();
  }

  /** Returns the number of cells to store: the plan's bits, rounded up to a multiple of 64. */
  long size() {
    return plan.words() * Long.SIZE;
  }

  /** Returns the first cell of the segment that holds all of a key's cells. */
  long segment(long hash) {
    return Probing.segment(hash, segments) * segmentCells;
  }

  /** Returns the first cell of the block that a probe picks, or its only cell if not blocked. */
  long first(long segment, long probe) {
    return segment
        + (blocked
            ? Probing.block(probe, segmentBlocks) * BLOCK_BITS
            : Mix.reduce(probe, segmentCells));
  }

  /** Returns one of the {@link #perProbe} cells that a probe picks. */
  long cell(long first, long probe, int lane) {
    long inLane = (probe >>> (LANE_BITS * lane)) & (LANE_CELLS - 1);
    return blocked ? first + (long) lane * LANE_CELLS + inLane : first;
  }

  /** Does {@link Table#locate}. A block of 4-bit counters has a cache line at each end. */
  int locate(long hash, boolean adding, long[] places, int count) {
    long segment = segment(hash);
    long probe = hash;
    for (int left = adding ? perKey : perProbe; left > 0; left -= perProbe) {
      probe = Mix.next(probe);
      long first = first(segment, probe);
      places[count++] = first;
      if (blocked) {
        places[count++] = first + BLOCK_BITS - 1;
      }
    }
    return count;
  }

  /** Describes a filter of so many bits, in which so many counters are not 0. */
  FilterStats stats(long capacity, double rate, long bits, long used) {
    double fill = Math.min(1, (double) used / plan.bits());
    long keys = Rates.estimateKeys(used, plan.bits(), perKey);
    return new FilterStats(capacity, rate, bits, fill, keys, fill == 1 ? 1 : plan.rateAt(keys));
  }

  @Override
  public String toString() {
    return plan.layout() + " " + segments + "x" + segmentCells + " counters, k=" + perKey;
  }
}
