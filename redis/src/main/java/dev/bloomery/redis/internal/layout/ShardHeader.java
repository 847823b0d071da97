package dev.bloomery.redis.internal.layout;

import dev.bloomery.redis.internal.wire.Bytes;
import java.nio.ByteBuffer;

/** The first bytes of a shard, as one reply showed them. The scripts spell out the same offsets. */
public record ShardHeader(ByteBuffer bytes) {
  /** The header and the id of the log's first record, which together differ after every change. */
  public static final int VERSION_BYTES = 72;

  /** How many counts of writes there are. Each handle raises one of them. */
  public static final int WRITERS = 7;

  private static final int MARK_AT = 8;
  private static final int FLAG_AT = 16;
  private static final int COUNTS_AT = 20;
  private static final int TALLY_AT = 56;
  private static final int LOG_AT = 64;
  private static final int RECORD_BYTES = 48;

  public ShardHeader(byte[] reply) {
    this(Bytes.view(reply));
  }

  /** Returns where the data starts in a shard whose log has so many records. */
  public static int dataAt(int logRecords) {
    return LOG_AT + logRecords * RECORD_BYTES;
  }

  public static int countAt(int writer) {
    return COUNTS_AT + writer * Integer.BYTES;
  }

  public static boolean isOf(Stage stage, byte[] reply) {
    return reply.length >= VERSION_BYTES && Bytes.word(reply, 0) == stage.id();
  }

  /** Returns whether the generation may be about to retire, so that the manifest must be read. */
  public boolean isMarked() {
    return (bytes.getInt(MARK_AT) & 1) != 0;
  }

  /** Returns whether some host has noticed a rollback of the generation. */
  public boolean isFlagged() {
    return bytes.getInt(FLAG_AT) != 0;
  }

  public int count(int writer) {
    return bytes.getInt(countAt(writer));
  }

  /** Returns the keys that a scalable filter's shard took, or the time of a window. */
  public long tally() {
    return (long) bytes.getDouble(TALLY_AT);
  }

  public byte[] version() {
    byte[] version = new byte[VERSION_BYTES];
    bytes.get(0, version);
    return version;
  }
}
