package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One Redis string that holds a run of segments, after a {@link ShardHeader} and a log of recent
 * changes, and what one handle has seen of it. It has its full length from the start, so anything
 * shorter is a lost key and never a set of clear bits.
 */
public final class Shard {

  public final Stage stage;
  final byte[] key;

  /** Where in the whole stage this shard's data starts, in bytes. */
  public final long start;

  /** The size of its data, in bytes. */
  public final int size;

  /** Where in the string its data starts. */
  public final int dataAt;

  /** In a scalable filter, its share of the stage's capacity. It takes no key past that. */
  public final long quota;

  /** In a scalable filter, what this handle knows of it once it is full. */
  public final FullShard full = new FullShard();

  private final RollbackDetector detector;
  private final String name;

  /** The highest counts of writes that it has shown, or null if it has shown none yet. */
  private volatile int @Nullable [] counts;

  Shard(RollbackDetector detector, Stage stage, int index) {
    long fullSize = (long) stage.segmentsPerShard() * stage.segmentBytes();
    this.stage = stage;
    this.start = index * fullSize;
    this.size = (int) Math.min(fullSize, stage.bytes() - start);
    this.dataAt = ShardHeader.dataAt(stage.logRecords());
    this.quota = Math.max(1, shareOf(stage.plan().capacity()));
    this.detector = detector;
    this.name = detector.names.shard(stage.id(), index);
    this.key = Bytes.text(name);
  }

  /** Returns its share of so many keys of the stage, rounded down. */
  public long shareOf(long keys) {
    return keys * (size / stage.segmentBytes()) / stage.plan().segments();
  }

  /** Returns a call of a script that is told which stage and length to expect. */
  public Run run(Script script, byte[]... arguments) {
    return runAs(stage.id(), script, arguments);
  }

  /** Like {@link #run}, with something else in place of the stage's id. */
  Run runAs(long id, Script script, byte[]... arguments) {
    List<byte[]> all = new ArrayList<>(2 + arguments.length);
    all.add(Bytes.word(id));
    all.add(Bytes.decimal(dataAt + size));
    Collections.addAll(all, arguments);
    return new Run(script, key, all);
  }

  public Read readHeader() {
    return Read.of(key, 0, ShardHeader.VERSION_BYTES);
  }

  public Read readData(int offset, int length) {
    return Read.of(key, dataAt + offset, length);
  }

  /** Returns a reply that has at least so many bytes, or reports the shard lost. */
  public byte[] expect(Request request, int length) {
    if (request.reply().length < length) {
      throw Failures.ofLostKey(detector.names.filter(), name);
    }
    return request.reply();
  }

  int @Nullable [] counts() {
    return counts;
  }

  /** Takes counts that it showed to another process, as if it had shown them to this one. */
  void recall(int[] shown) {
    remember(shown.clone(), false);
  }

  /** Starts a look at the header. This must come before the request that fetches it is sent. */
  public Look look() {
    return new Look();
  }

  /** A header that is on its way, and what it cannot be behind unless Redis lost writes. */
  public final class Look {
    private final int @Nullable [] floor = counts;

    /** Returns the header at the start of a reply, or reports the shard lost. */
    public ShardHeader at(Request request) {
      return at(request, false);
    }

    /**
     * Like {@link #at(Request)}, for the header that a script found.
     *
     * @param raised whether the script then raised this handle's count
     */
    public ShardHeader at(Request request, boolean raised) {
      if (!ShardHeader.isOf(stage, request.reply())) {
        throw Failures.ofLostKey(detector.names.filter(), name);
      }
      ShardHeader header = new ShardHeader(request.reply());
      int[] shown = new int[ShardHeader.WRITERS];
      Arrays.setAll(shown, header::count);
      boolean wentBack = floor != null && isAnyBehind(shown, floor);
      if (wentBack) {
        detector.noticeRollback();
      }
      shown[detector.writer] += raised ? 1 : 0;
      if (!Arrays.equals(shown, floor)) {
        remember(shown, wentBack);
      }
      return header;
    }
  }

  // Counts wrap around, so they are compared by their difference.
  private static boolean isAnyBehind(int[] shown, int[] floor) {
    return IntStream.range(0, shown.length).anyMatch(i -> shown[i] - floor[i] < 0);
  }

  private synchronized void remember(int[] shown, boolean wentBack) {
    int[] known = counts;
    for (int i = 0; known != null && !wentBack && i < shown.length; i++) {
      shown[i] += Math.max(0, known[i] - shown[i]);
    }
    counts = shown;
  }
}
