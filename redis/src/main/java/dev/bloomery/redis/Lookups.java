package dev.bloomery.redis;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import dev.bloomery.redis.Batch.Group;
import dev.bloomery.redis.Transport.Read;
import dev.bloomery.redis.Transport.Reply;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * Looks keys up in one generation, with plain reads and no script.
 *
 * <p>A read costs the server far more than the bytes it returns. So a batch that is dense in a
 * small filter reads all of it, and any other reads each key's first probe, and the later ones only
 * for keys that pass. Bits are never cleared, so the reads need not be atomic together.
 */
final class Lookups {
  /** Up to this many probes, a second round trip costs more than it can save. */
  private static final int FEW_PROBES = 128;

  /** One more read takes about as long as this many more bytes in a reply. */
  private static final int READ_WORTH_BYTES = 256;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final Batch batch;
  private final boolean[] answers;
  private final int width;
  private final boolean dense;
  private boolean marked;

  private Lookups(Batch batch, boolean[] answers) {
    this.batch = batch;
    this.answers = answers;
    this.width = batch.blocked ? Batch.BLOCK_BYTES : 1;
    long likelyReads = (batch.to - batch.from) * (1L + batch.probes) / 2;
    this.dense = batch.shards.generation().plan().bytes() <= likelyReads * READ_WORTH_BYTES;
  }

  /** Answers for a range of hashes, and returns whether any shard was marked. */
  static boolean run(Shards shards, long[] hashes, int from, int to, boolean[] answers) {
    boolean marked = false;
    for (int at = from; at < to; ) {
      Batch batch = new Batch(shards, hashes, at, to);
      marked |= new Lookups(batch, answers).run();
      at = batch.to;
    }
    return marked;
  }

  private boolean run() {
    Arrays.fill(answers, batch.from, batch.to, true);
    if (dense || batch.probes == 1 || (batch.to - batch.from) * batch.probes <= FEW_PROBES) {
      round(0, batch.probes);
    } else {
      round(0, 1);
      round(1, batch.probes);
    }
    return marked;
  }

  /** Tests a range of the probes of each key that has passed so far. */
  private void round(int first, int end) {
    List<Group> groups = batch.groups(place -> answers[place], Integer.MAX_VALUE);
    if (groups.isEmpty()) {
      return;
    }
    List<Read> reads = new ArrayList<>();
    groups.forEach(group -> ask(group, first, end, reads));
    Iterator<Reply> replies = batch.shards.transport().send(reads).iterator();
    groups.forEach(group -> answer(group, first, end, replies));
  }

  private void ask(Group group, int first, int end, List<Read> reads) {
    Shard shard = group.shard();
    reads.add(shard.readHead());
    if (dense) {
      reads.add(shard.readBits(0, shard.size));
    } else {
      eachProbe(
          group, first, end, (place, probe, offset) -> reads.add(shard.readBits(offset, width)));
    }
  }

  private void answer(Group group, int first, int end, Iterator<Reply> replies) {
    Shard shard = group.shard();
    marked |= shard.isMarked(replies.next());
    byte[] all = dense ? shard.expect(replies.next(), shard.size) : Bytes.NONE;
    eachProbe(
        group,
        first,
        end,
        (place, probe, offset) ->
            answers[place] &=
                dense
                    ? isSet(probe, all, offset)
                    : isSet(probe, shard.expect(replies.next(), width), 0));
  }

  private interface Visitor {
    void visit(int place, long probe, int offset);
  }

  private void eachProbe(Group group, int first, int end, Visitor visitor) {
    for (int place : group.places()) {
      long hash = batch.hashes[place];
      long probe = hash;
      for (int i = 0; i < end; i++) {
        probe = Mix.next(probe);
        if (i >= first) {
          visitor.visit(place, probe, batch.offset(hash, probe));
        }
      }
    }
  }

  private boolean isSet(long probe, byte[] bytes, int at) {
    if (!batch.blocked) {
      return (bytes[at] >> batch.bitInByte(probe) & 1) != 0;
    }
    long missing = 0;
    for (int word = 0; word < Probing.BLOCK_WORDS; word++) {
      missing |= ~(long) WORDS.get(bytes, at + word * Long.BYTES) & Probing.mask(probe, word);
    }
    return missing == 0;
  }
}
