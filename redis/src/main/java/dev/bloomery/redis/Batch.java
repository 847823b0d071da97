package dev.bloomery.redis;

import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** A range of hashes, and where each one's probes fall in a generation's shards. */
final class Batch {
  static final int BLOCK_BYTES = Probing.BLOCK_WORDS * Long.BYTES;

  /** The most probes in one pipeline, which bounds what the server has to buffer. */
  private static final int MOST_PROBES = 8192;

  /** The places in the batch of some keys that share a shard. */
  @SuppressWarnings("ArrayRecordComponent") // Groups are never compared.
  record Group(Shard shard, int[] places) {}

  final Shards shards;
  final long[] hashes;
  final int from;
  final int to;
  final boolean blocked;

  /** The blocks of each key, or in the classic layout its bits. */
  final int probes;

  private final int segments;
  private final int segmentsPerShard;
  private final int segmentBytes;
  private final long segmentBits;

  /** Takes as much of a range as one pipeline may carry. */
  Batch(Shards shards, long[] hashes, int from, int limit) {
    Generation generation = shards.generation();
    BloomPlan plan = generation.plan();
    this.shards = shards;
    this.hashes = hashes;
    this.blocked = plan.layout() == BloomPlan.Layout.BLOCKED;
    this.probes = blocked ? plan.probes() / Probing.LANES : plan.probes();
    this.from = from;
    this.to = from + Math.min(limit - from, MOST_PROBES / probes);
    this.segments = plan.segments();
    this.segmentsPerShard = generation.segmentsPerShard();
    this.segmentBytes = generation.segmentBytes();
    this.segmentBits = plan.segmentBits();
  }

  /** Sorts the chosen places by shard, into groups of limited size. It asks about each in order. */
  List<Group> groups(IntPredicate chosen, int largest) {
    long[] sorted = new long[to - from];
    int count = 0;
    for (int place = from; place < to; place++) {
      if (chosen.test(place)) {
        long shard = Probing.segment(hashes[place], segments) / segmentsPerShard;
        sorted[count++] = shard << Integer.SIZE | place;
      }
    }
    Arrays.sort(sorted, 0, count);
    List<Group> groups = new ArrayList<>();
    for (int start = 0, end = 0; start < count; start = end) {
      long shard = sorted[start] >>> Integer.SIZE;
      while (end < count && end - start < largest && sorted[end] >>> Integer.SIZE == shard) {
        end++;
      }
      int[] places = new int[end - start];
      for (int i = 0; i < places.length; i++) {
        places[i] = (int) sorted[start + i];
      }
      groups.add(new Group(shards.get((int) shard), places));
    }
    return groups;
  }

  /** Returns where in its shard's bits a probe's block starts, or its bit lies, in bytes. */
  int offset(long hash, long probe) {
    int segment = (int) Probing.segment(hash, segments) % segmentsPerShard;
    long inSegment =
        blocked
            ? Probing.block(probe, segmentBits / Probing.BLOCK_BITS) * BLOCK_BYTES
            : Mix.reduce(probe, segmentBits) / Byte.SIZE;
    return segment * segmentBytes + (int) inSegment;
  }

  /** Returns which bit of its byte a classic probe picks, from the least significant. */
  int bitInByte(long probe) {
    return (int) (Mix.reduce(probe, segmentBits) % Byte.SIZE);
  }
}
