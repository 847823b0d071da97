package dev.bloomery.redis.internal.layout;

import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.redis.internal.wire.Bytes;

/**
 * The shards that hold one Bloom plan. A scalable filter has several stages, and any other one.
 *
 * @param id what its shards' names and first bytes hold
 * @param cellBytes the bytes that stand for each 256 bits of the plan
 * @param segmentsPerShard the segments in each Redis key but perhaps the last
 * @param logRecords how many calls each shard remembers
 */
public record Stage(long id, BloomPlan plan, int cellBytes, int segmentsPerShard, int logRecords) {
  /** The longest log, which is that of every stage in layout 1. */
  public static final int FULL_LOG = 1024;

  private static final int SHORTEST_LOG = 16;

  /** For the kinds whose every change searches the log first. */
  private static final int SEARCHED_LOG = 256;

  /** From this size on, a stage has the longest log that its kind allows. */
  private static final int SMALL_BYTES = 32 << 10;

  private static final int DATA_BYTES_PER_RECORD = 64;

  /** The most data that keeps a shard within a 4 MiB allocation. */
  private static final int SHARD_DATA_BYTES = (4 << 20) - 64 - ShardHeader.dataAt(FULL_LOG);

  /** One segment of a counted window takes over 4 MiB, and a segment cannot be split. */
  private static final int WIDE_SHARD_DATA_BYTES = SHARD_DATA_BYTES + (4 << 20);

  public Stage {
    Limits.checkRange("segments per key", segmentsPerShard, 1, mostSegments(plan, cellBytes));
    Limits.checkRange("log records", logRecords, SHORTEST_LOG, FULL_LOG);
  }

  /** Describes a new stage, with as many segments in a shard as fit, up to a limit. */
  public static Stage of(BloomPlan plan, int cellBytes, int segmentLimit) {
    int segments = Math.min(segmentLimit, mostSegments(plan, cellBytes));
    long bytes = plan.segments() * segmentBytes(plan, cellBytes);
    int longest = cellBytes == KindLayout.BLOCK_BYTES ? FULL_LOG : SEARCHED_LOG;
    int records =
        bytes >= SMALL_BYTES
            ? longest
            : Math.max(SHORTEST_LOG, Integer.highestOneBit((int) bytes / DATA_BYTES_PER_RECORD));
    return new Stage(Bytes.randomId(), plan, cellBytes, segments, records);
  }

  private static int mostSegments(BloomPlan plan, int cellBytes) {
    long bytes = segmentBytes(plan, cellBytes);
    int most = cellBytes == KindLayout.BLOCK_BYTES ? SHARD_DATA_BYTES : WIDE_SHARD_DATA_BYTES;
    if (bytes > most) {
      throw new IllegalArgumentException(
          "a filter of explicit size is one segment, which in Redis can have at most %s bits, got %s; plan it by capacity and rate"
              .formatted(
                  (long) (most / cellBytes) * KindLayout.BLOCK_BYTES * Byte.SIZE, plan.bits()));
    }
    return (int) Math.max(1, Math.min(plan.segments(), SHARD_DATA_BYTES / bytes));
  }

  /** Plain bits are stored as in a file, so their last cell may be cut short. */
  private static long segmentBytes(BloomPlan plan, int cellBytes) {
    long bytes = plan.bytes() / plan.segments();
    return cellBytes == KindLayout.BLOCK_BYTES
        ? bytes
        : (bytes + KindLayout.BLOCK_BYTES - 1) / KindLayout.BLOCK_BYTES * cellBytes;
  }

  static Shape shapeOf(BloomPlan plan) {
    return Shape.of(plan.shape(), 0);
  }

  public Shape shape() {
    return shapeOf(plan);
  }

  Stage withId(long newId) {
    return new Stage(newId, plan, cellBytes, segmentsPerShard, logRecords);
  }

  public int segmentBytes() {
    return (int) segmentBytes(plan, cellBytes);
  }

  public long bytes() {
    return (long) plan.segments() * segmentBytes();
  }

  /** Returns a Bloom or counting stage's size in a file, which does not pad its last cell. */
  public long fileBytes() {
    return plan.bytes() * (cellBytes / KindLayout.BLOCK_BYTES);
  }

  public int shards() {
    return (plan.segments() + segmentsPerShard - 1) / segmentsPerShard;
  }
}
