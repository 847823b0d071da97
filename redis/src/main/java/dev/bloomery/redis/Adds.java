package dev.bloomery.redis;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import dev.bloomery.redis.Batch.Group;
import dev.bloomery.redis.Transport.Reply;
import dev.bloomery.redis.Transport.Run;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Adds keys to one generation. All of a key's bits are set by one script call, so of racing clients
 * at most one is told that it is new.
 *
 * <p>A call whose reply is lost gets sent again, and then finds all its keys present. So a call
 * that finds a new key writes its id, the time and its answers to a ring in the shard. Only when a
 * resent call finds nothing new is the ring read: it holds the first run's answers, or reaches back
 * far enough to show that there were none, or the outcome is unknown.
 */
final class Adds {
  /** The answers that a record of the log has room for. */
  private static final int KEYS_PER_CALL = 256;

  /** Holds the server for two or three milliseconds. */
  private static final int PROBES_PER_CALL = 1024;

  // A reply is laid out like a record of the log, with the shard's mark in place of the id.
  private static final int TIME_AT = 8;
  private static final int ANSWERS_AT = 16;

  private final Batch batch;
  private final long firstId = Bytes.randomId();
  private final long startNanos = System.nanoTime();

  private Adds(Batch batch) {
    this.batch = batch;
  }

  /** Adds a range of hashes, and returns whether any shard was marked. */
  static boolean run(Shards shards, long[] hashes, int from, int to, boolean[] answers) {
    boolean marked = false;
    for (int at = from; at < to; ) {
      Batch batch = new Batch(shards, hashes, at, to);
      marked |= new Adds(batch).run(answers);
      at = batch.to;
    }
    return marked;
  }

  private boolean run(boolean[] answers) {
    // Calls may run out of order, so a key's repeats stay here lest one of them be called new.
    Set<Long> distinct = new HashSet<>(2 * (batch.to - batch.from));
    List<Group> groups =
        batch.groups(
            place -> distinct.add(batch.hashes[place]),
            Math.min(KEYS_PER_CALL, PROBES_PER_CALL / batch.probes));
    List<Run> calls = new ArrayList<>(groups.size());
    groups.forEach(group -> calls.add(call(group, firstId + calls.size())));
    List<Reply> replies = batch.shards.transport().send(calls);
    long elapsedMicros = TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - startNanos);

    Arrays.fill(answers, batch.from, batch.to, false);
    boolean marked = false;
    for (int i = 0; i < groups.size(); i++) {
      Group group = groups.get(i);
      ByteBuffer reply = Bytes.view(group.shard().expect(replies.get(i), Shard.RECORD_BYTES));
      marked |= Shard.isMarked(reply.getInt(0));
      BitSet fresh = answersOf(reply, 0);
      if (fresh.isEmpty() && replies.get(i).resent()) {
        fresh = recall(group.shard(), firstId + i, reply.getDouble(TIME_AT) - elapsedMicros);
      }
      fresh.stream().forEach(key -> answers[group.places()[key]] = true);
    }
    return marked;
  }

  private Run call(Group group, long id) {
    int probes = group.places().length * batch.probes;
    ByteBuffer lanes = ByteBuffer.allocate(batch.blocked ? probes * Probing.LANES : 0);
    byte[][] arguments = new byte[3 + (batch.blocked ? 2 : 1) * probes][];
    int count = 0;
    arguments[count++] = Bytes.word(id);
    arguments[count++] = Bytes.decimal(batch.probes);
    arguments[count++] = lanes.array();
    // Offsets go as decimal text, which Lua would be slower to make than to pass on.
    for (int place : group.places()) {
      long hash = batch.hashes[place];
      long probe = hash;
      for (int i = 0; i < batch.probes; i++) {
        probe = Mix.next(probe);
        long offset = Shard.BITS_AT + (long) batch.offset(hash, probe);
        if (batch.blocked) {
          arguments[count++] = Bytes.decimal(offset);
          arguments[count++] = Bytes.decimal(offset + Batch.BLOCK_BYTES - 1);
          putLanes(probe, lanes);
        } else {
          // Redis numbers a byte's bits from the most significant.
          arguments[count++] = Bytes.decimal(offset * Byte.SIZE + 7 - batch.bitInByte(probe));
        }
      }
    }
    return group.shard().run(Script.ADD, arguments);
  }

  /** Writes which bit the probe sets in each 32-bit lane, counting from 1 as Lua does. */
  private static void putLanes(long probe, ByteBuffer lanes) {
    for (int word = 0; word < Probing.BLOCK_WORDS; word++) {
      long mask = Probing.mask(probe, word);
      lanes.put((byte) (1 + Long.numberOfTrailingZeros(mask)));
      lanes.put((byte) (1 + Long.numberOfTrailingZeros(mask >>> Integer.SIZE)));
    }
  }

  /** Finds the answers of a call's first run, which was not before the given server time. */
  private BitSet recall(Shard shard, long id, double earliestMicros) {
    Reply reply = batch.shards.transport().send(List.of(shard.readLog())).get(0);
    ByteBuffer log = Bytes.view(shard.expect(reply, Shard.LOG_RECORDS * Shard.RECORD_BYTES));
    boolean reachesBack = false;
    for (int at = 0; at < log.limit(); at += Shard.RECORD_BYTES) {
      if (log.getLong(at) == id) {
        return answersOf(log, at);
      }
      reachesBack |= log.getDouble(at + TIME_AT) < earliestMicros;
    }
    if (!reachesBack) {
      throw new AddOutcomeUnknownException(batch.shards.names().filter());
    }
    return new BitSet();
  }

  private static BitSet answersOf(ByteBuffer records, int at) {
    return BitSet.valueOf(records.slice(at + ANSWERS_AT, KEYS_PER_CALL / Byte.SIZE));
  }
}
