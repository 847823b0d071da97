package dev.bloomery.redis;

import dev.bloomery.redis.Transport.Read;
import dev.bloomery.redis.Transport.Reply;
import dev.bloomery.redis.Transport.Run;
import java.util.ArrayList;
import java.util.List;

/**
 * One Redis string that holds a run of segments, after a head and a log of recent adds. It has its
 * full length from the start, so anything shorter is a lost key and never a set of clear bits.
 *
 * <p>The head holds the generation's id, the mark, and the log's cursor. An odd mark says that the
 * generation may be about to retire, so whoever sees it must consult the manifest. Marks only rise,
 * which keeps a slow host's old news from undoing a newer change.
 *
 * <p>The scripts spell out the same offsets.
 */
final class Shard {
  static final int LOG_AT = 64;
  static final int LOG_RECORDS = 1024;
  static final int RECORD_BYTES = 48;
  static final int BITS_AT = LOG_AT + LOG_RECORDS * RECORD_BYTES;

  private static final int HEAD_BYTES = 12;

  /** Where in the whole filter this shard's bits start, in bytes. */
  final long start;

  /** The size of its bits, in bytes. */
  final int size;

  private final KeyNames names;
  private final long generation;
  private final String name;
  private final byte[] key;

  Shard(KeyNames names, Generation generation, int index) {
    long fullSize = (long) generation.segmentsPerShard() * generation.segmentBytes();
    this.start = index * fullSize;
    this.size = (int) Math.min(fullSize, generation.plan().bytes() - start);
    this.names = names;
    this.generation = generation.id();
    this.name = names.shard(generation.id(), index);
    this.key = Bytes.text(name);
  }

  /** Returns a call of a script that is told which generation and length to expect. */
  Run run(Script script, byte[]... arguments) {
    List<byte[]> all = new ArrayList<>(2 + arguments.length);
    all.add(Bytes.word(generation));
    all.add(Bytes.decimal(BITS_AT + size));
    all.addAll(List.of(arguments));
    return new Run(script, key, all);
  }

  Read readHead() {
    return Read.of(key, 0, HEAD_BYTES);
  }

  Read readLog() {
    return Read.of(key, LOG_AT, BITS_AT - LOG_AT);
  }

  Read readBits(int offset, int length) {
    return Read.of(key, BITS_AT + offset, length);
  }

  /** Reports the shard lost, unless the reply to {@link #readHead} is this generation's. */
  void checkHead(Reply head) {
    if (Bytes.view(expect(head, HEAD_BYTES)).getLong() != generation) {
      throw lost();
    }
  }

  /** Checks the reply to {@link #readHead}, and returns whether it shows a mark. */
  boolean isMarked(Reply head) {
    checkHead(head);
    return isMarked(Bytes.view(head.bytes()).getInt(Long.BYTES));
  }

  static boolean isMarked(int mark) {
    return (mark & 1) != 0;
  }

  /** Returns a reply that has at least so many bytes, or reports the shard lost. */
  byte[] expect(Reply reply, int length) {
    if (reply.bytes().length < length) {
      throw lost();
    }
    return reply.bytes();
  }

  private FilterLostException lost() {
    return FilterLostException.ofKey(names, name);
  }
}
