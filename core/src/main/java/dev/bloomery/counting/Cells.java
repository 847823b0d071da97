package dev.bloomery.counting;

import static dev.bloomery.internal.math.Probing.BLOCK_BITS;
import static dev.bloomery.internal.math.Probing.LANES;

import dev.bloomery.FilterStats;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomPlan.Layout;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Where a key's counters are: exactly where a Bloom filter of the same plan has its bits. */
final class Cells {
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
    return new Cells(BloomPlan.fromShape(shape, 0, spec.capacity(), spec.rate()));
  }

  /** Returns the plan's shape, followed by a kind's own numbers. */
  long[] shape(long... more) {
    return LongStream.concat(Arrays.stream(plan.shape()), Arrays.stream(more)).toArray();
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
    FilterStats plain = plan.statsAt(used);
    return new FilterStats(
        capacity, rate, bits, plain.fill(), plain.estimatedKeys(), plain.currentRate());
  }

  @Override
  public String toString() {
    return plan.layout() + " " + segments + "x" + segmentCells + " counters, k=" + perKey;
  }
}
