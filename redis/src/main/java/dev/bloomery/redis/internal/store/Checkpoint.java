package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.wire.Bytes;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What a handle has seen of a filter, in a form that outlives its process.
 *
 * @param unpublished whether it knew of a rollback that it had not been able to flag in Redis
 */
public record Checkpoint(
    long identity, int revision, long generation, boolean unpublished, List<Counts> shards) {

  private static final int MAGIC = Bytes.view(Bytes.text("BLC1")).getInt();
  private static final int FIXED_BYTES = 25;
  private static final int COUNTS_BYTES = Long.BYTES + (1 + ShardHeader.WRITERS) * Integer.BYTES;

  /** The highest counts of writes that one shard has shown. */
  @SuppressWarnings("ArrayRecordComponent") // Counts are never compared whole.
  record Counts(long stage, int shard, int[] byWriter) {}

  public static Checkpoint of(ManifestTracker tracker) {
    Manifest manifest = tracker.known();
    Generation generation = manifest.live();
    List<Counts> seen = new ArrayList<>();
    for (Stage stage : generation.ready()) {
      Shards shards = tracker.shards(generation, stage);
      for (int index = 0; index < stage.shards(); index++) {
        int[] counts = shards.get(index).counts();
        if (counts != null) {
          seen.add(new Counts(stage.id(), index, counts));
        }
      }
    }
    RollbackDetector detector = tracker.detector(generation);
    return new Checkpoint(
        manifest.identity(), manifest.revision(), generation.id(), detector.hasUnpublished(), seen);
  }

  /** Returns whether a manifest that was read later shows that Redis went back. */
  boolean isAheadOf(Manifest manifest) {
    if (manifest.identity() != identity) {
      return false;
    }
    // Every swap raises the revision, so another generation at the same one has another history.
    return manifest.isBehind(revision)
        || (manifest.live().id() == generation ? unpublished : manifest.revision() == revision);
  }

  public byte[] encode() {
    ByteBuffer out = Bytes.view(new byte[FIXED_BYTES + shards.size() * COUNTS_BYTES]);
    out.putInt(MAGIC).putLong(identity).putInt(revision);
    out.putLong(generation).put(Bytes.flag(unpublished));
    for (Counts counts : shards) {
      out.putLong(counts.stage).putInt(counts.shard);
      Arrays.stream(counts.byWriter).forEach(out::putInt);
    }
    return Bytes.written(out);
  }

  public static Checkpoint decode(byte[] bytes) {
    ByteBuffer in = Bytes.view(bytes);
    try {
      if (in.getInt() != MAGIC) {
        throw new IllegalArgumentException("this is not a checkpoint of a filter in Redis");
      }
      long identity = in.getLong();
      int revision = in.getInt();
      long generation = in.getLong();
      boolean unpublished = in.get() != 0;
      List<Counts> shards = new ArrayList<>();
      while (in.hasRemaining()) {
        Counts counts = new Counts(in.getLong(), in.getInt(), new int[ShardHeader.WRITERS]);
        Arrays.setAll(counts.byWriter, writer -> in.getInt());
        shards.add(counts);
      }
      return new Checkpoint(identity, revision, generation, unpublished, shards);
    } catch (BufferUnderflowException cutOff) {
      throw new IllegalArgumentException("the checkpoint is cut off", cutOff);
    }
  }
}
