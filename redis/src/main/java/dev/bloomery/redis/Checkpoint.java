package dev.bloomery.redis;

import java.io.ByteArrayOutputStream;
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
record Checkpoint(
    long identity, int revision, long generation, boolean unpublished, List<Counts> shards) {

  private static final int MAGIC = Bytes.view(Bytes.text("BLC1")).getInt();
  private static final int FIXED_BYTES = 25;
  private static final int COUNTS_BYTES = Long.BYTES + (1 + Head.WRITERS) * Integer.BYTES;

  /** The highest counts of writes that one shard has shown. */
  @SuppressWarnings("ArrayRecordComponent") // Counts are never compared whole.
  record Counts(long stage, int shard, int[] byWriter) {}

  static Checkpoint of(Follower follower) {
    Manifest manifest = follower.known();
    Generation generation = manifest.live();
    List<Counts> seen = new ArrayList<>();
    for (Stage stage : generation.ready()) {
      Shards shards = follower.shards(generation, stage);
      for (int index = 0; index < stage.shards(); index++) {
        int[] counts = shards.get(index).counts();
        if (counts != null) {
          seen.add(new Counts(stage.id(), index, counts));
        }
      }
    }
    Witness witness = follower.witness(generation);
    return new Checkpoint(
        manifest.identity(), manifest.revision(), generation.id(), witness.hasUnpublished(), seen);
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

  byte[] encode() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(
        Bytes.of(
            FIXED_BYTES,
            fixed ->
                fixed
                    .putInt(MAGIC)
                    .putLong(identity)
                    .putInt(revision)
                    .putLong(generation)
                    .put((byte) (unpublished ? 1 : 0))));
    for (Counts counts : shards) {
      out.writeBytes(
          Bytes.of(
              COUNTS_BYTES,
              fields -> {
                fields.putLong(counts.stage).putInt(counts.shard);
                Arrays.stream(counts.byWriter).forEach(fields::putInt);
              }));
    }
    return out.toByteArray();
  }

  static Checkpoint decode(byte[] bytes) {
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
        Counts counts = new Counts(in.getLong(), in.getInt(), new int[Head.WRITERS]);
        Arrays.setAll(counts.byWriter, writer -> in.getInt());
        shards.add(counts);
      }
      return new Checkpoint(identity, revision, generation, unpublished, shards);
    } catch (BufferUnderflowException cutOff) {
      throw new IllegalArgumentException("the checkpoint is cut off", cutOff);
    }
  }
}
