package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.store.FullShard;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of some keys in one stage, with plain reads and no script.
 *
 * <p>A read costs the server far more than the bytes it returns, so cells that lie close together
 * share one. A batch that is dense in a small filter thus reads all of it at once. Each shard's
 * header is read before its cells.
 */
final class Fetch {
  /** One more read takes about as long as this many more bytes in a reply. */
  static final int READ_WORTH_BYTES = 512;

  // A cell is sorted as one long: its shard, its offset there, and its place in the KeyCells.
  private static final int PLACE_BITS = 19;
  private static final int OFFSET_BITS = 23;

  /** What is read from one shard. */
  static final class Visit {
    final Shard shard;

    /** Whether the shard was known to be full before the reads went out. */
    final boolean wasFull;

    private final Shard.Look look;
    private final Read headerRead;
    private FullShard.@Nullable Copy copy;
    private @Nullable Range whole;
    private @Nullable ShardHeader header;

    private Visit(Shard shard) {
      this.shard = shard;
      this.wasFull = shard.full.known;
      this.look = shard.look();
      this.headerRead = shard.readHeader();
    }

    ShardHeader header() {
      return Objects.requireNonNull(header);
    }

    /** Returns whether the header was read first for certain, so that it vouches for the cells. */
    boolean isHeaderFirst() {
      return headerRead.keptItsPlace();
    }
  }

  /** A stretch of a shard's data. */
  private static final class Range {
    final Shard shard;
    final int start;
    int end;
    @Nullable Read read;
    byte[] bytes = Bytes.NONE;

    Range(Shard shard, int start, int end) {
      this.shard = shard;
      this.start = start;
      this.end = end;
    }
  }

  final KeyCells keyCells;
  private final Attempt attempt;
  private final List<Request> requests = new ArrayList<>();
  private final Map<Integer, Visit> visits = new HashMap<>();
  private final List<Range> ranges = new ArrayList<>();
  private final Range[] rangeOf;
  private boolean usedStaleCopy;

  /** Prepares to read all the cells of some keys. */
  Fetch(Attempt attempt, KeyCells keyCells, int[] keys) {
    this(attempt, keyCells, keys, 0, keyCells.perKey, false);
  }

  /**
   * Prepares to read a range of the cells of some keys.
   *
   * @param mayCopy whether full shards are answered from a local copy
   */
  Fetch(Attempt attempt, KeyCells keyCells, int[] keys, int fromCell, int toCell, boolean mayCopy) {
    this.attempt = attempt;
    this.keyCells = keyCells;
    this.rangeOf = new Range[keyCells.keys() * keyCells.perKey];
    long[] sorted = new long[keys.length * (toCell - fromCell)];
    int count = 0;
    for (int key : keys) {
      for (int cell = fromCell; cell < toCell; cell++) {
        long address = (long) keyCells.shardOf(key) << OFFSET_BITS | keyCells.offset(key, cell);
        sorted[count++] = address << PLACE_BITS | (key * keyCells.perKey + cell);
      }
    }
    Arrays.sort(sorted);
    for (int from = 0, to = 0; from < count; from = to) {
      int index = shardOf(sorted[from]);
      while (to < count && shardOf(sorted[to]) == index) {
        to++;
      }
      plan(visit(index), sorted, from, to, mayCopy);
    }
  }

  private static int shardOf(long sorted) {
    return (int) (sorted >>> (OFFSET_BITS + PLACE_BITS));
  }

  /** Returns what is read from a shard, which is at least its header. */
  Visit visit(int shardIndex) {
    Visit visit = visits.get(shardIndex);
    if (visit == null) {
      visit = new Visit(keyCells.shards.get(shardIndex));
      visits.put(shardIndex, visit);
      requests.add(visit.headerRead);
    }
    return visit;
  }

  Visit visitOf(int key) {
    return visit(keyCells.shardOf(key));
  }

  Collection<Visit> visits() {
    return visits.values();
  }

  private void plan(Visit visit, long[] sorted, int from, int to, boolean mayCopy) {
    Shard shard = visit.shard;
    int firstRange = ranges.size();
    Range range = mayCopy && visit.wasFull ? wholeIfWorthIt(visit, to - from) : null;
    for (int i = from; i < to; i++) {
      int offset = (int) (sorted[i] >>> PLACE_BITS) & ((1 << OFFSET_BITS) - 1);
      if (range == null || offset - range.end > READ_WORTH_BYTES) {
        range = new Range(shard, offset, offset);
        ranges.add(range);
      }
      range.end = Math.max(range.end, offset + shard.stage.cellBytes());
      rangeOf[(int) sorted[i] & ((1 << PLACE_BITS) - 1)] = range;
    }
    for (Range planned : ranges.subList(firstRange, ranges.size())) {
      planned.read = shard.readData(planned.start, storedLength(planned));
      requests.add(planned.read);
    }
  }

  private @Nullable Range wholeIfWorthIt(Visit visit, int cells) {
    Shard shard = visit.shard;
    FullShard.Copy copy = shard.full.copy;
    if (copy == null
        && shard.full.spentBytes.addAndGet((long) cells * READ_WORTH_BYTES) < shard.size) {
      return null;
    }
    Range whole = new Range(shard, 0, shard.size + KindLayout.BLOCK_BYTES);
    if (copy == null) {
      visit.whole = whole;
      ranges.add(whole);
    } else {
      visit.copy = copy;
      whole.bytes = copy.data();
    }
    return whole;
  }

  /** The last cell of a classic filter may reach past the shard's end. */
  private static int storedLength(Range range) {
    return Math.min(range.end, range.shard.size) - range.start;
  }

  /** Adds a request to the round trip. */
  <R extends Request> R include(R extra) {
    requests.add(extra);
    return extra;
  }

  Step<Nothing> send() {
    return sendAll(attempt, List.of(this));
  }

  /** Sends the reads of several stages as one round trip. */
  static Step<Nothing> sendAll(Attempt attempt, List<Fetch> fetches) {
    List<Request> all = new ArrayList<>();
    fetches.forEach(fetch -> all.addAll(fetch.requests));
    return attempt.dispatcher.send(all).andRun(() -> fetches.forEach(Fetch::receive));
  }

  private void receive() {
    visits.values().forEach(visit -> visit.header = attempt.note(visit.look.at(visit.headerRead)));
    for (Range range : ranges) {
      byte[] reply = range.shard.expect(Objects.requireNonNull(range.read), storedLength(range));
      int length = range.end - range.start;
      range.bytes = reply.length == length ? reply : Arrays.copyOf(reply, length);
    }
    visits.values().forEach(this::updateCopy);
  }

  private void updateCopy(Visit visit) {
    if (visit.whole != null) {
      visit.shard.full.copy = new FullShard.Copy(visit.header().version(), visit.whole.bytes);
    } else if (visit.copy != null
        && !Arrays.equals(visit.copy.version(), visit.header().version())) {
      visit.shard.full.copy = null;
      usedStaleCopy = true;
    }
  }

  /** Returns whether a shard has changed since its copy was made, as after a rollback. */
  boolean usedStaleCopy() {
    return usedStaleCopy;
  }

  /** Returns the array that holds a cell. Keys whose cells coincide share its bytes. */
  byte[] bytes(int key, int cell) {
    return rangeOf[key * keyCells.perKey + cell].bytes;
  }

  /** Returns where a cell starts in its {@link #bytes}. */
  int at(int key, int cell) {
    return keyCells.offset(key, cell) - rangeOf[key * keyCells.perKey + cell].start;
  }

  /** Returns whether a cell of plain bits has the key's. */
  boolean hasBits(int key, int cell) {
    return keyCells.isCovered(key, cell, bytes(key, cell), at(key, cell));
  }

  /** Returns whether all of a key's plain bits are set. */
  boolean hasBits(int key) {
    int cell = 0;
    while (cell < keyCells.perKey && hasBits(key, cell)) {
      cell++;
    }
    return cell == keyCells.perKey;
  }
}
