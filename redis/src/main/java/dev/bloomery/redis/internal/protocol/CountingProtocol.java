package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.store.StageAllocator;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A Bloom filter of 4-bit counters, after Fan, Cao, Almeida and Broder, "Summary Cache" (2000).
 * They are stored as in a file: each word of the plan becomes four, of which word p has bit p of 64
 * counters.
 */
public enum CountingProtocol implements Protocol {
  INSTANCE;

  private static final int PLANES = KindLayout.COUNTER_BITS;
  public static final int GROUP_BYTES = PLANES * Long.BYTES;

  /** The value at which a counter stays. */
  public static final int STUCK = (1 << PLANES) - 1;

  private static final int SHAPE_BYTES = 3;

  @Override
  public Step<Nothing> lookUp(Attempt attempt, StageAllocator allocator) {
    return Protocol.sift(attempt, CountingProtocol::isUsed);
  }

  @Override
  public Step<Nothing> add(Attempt attempt, StageAllocator allocator) {
    return change(attempt, false);
  }

  static Step<Nothing> remove(Attempt attempt) {
    return change(attempt, true);
  }

  /** Writes the least counter of each of an attempt's keys, from an index on. */
  static Step<Nothing> count(Attempt attempt, int[] counts, int at) {
    int[] keys = attempt.allKeys();
    Fetch fetch = new Fetch(attempt, attempt.keyCells(attempt.generation.first()), keys);
    return fetch
        .send()
        .andRun(() -> Arrays.stream(keys).forEach(key -> counts[at + key] = least(fetch, key)));
  }

  /** Returns a bit for each counter of a group: set if it is not 0. */
  public static long usedIn(byte[] bytes, int groupAt) {
    long used = 0;
    for (int plane = 0; plane < PLANES; plane++) {
      used |= Bytes.word(bytes, groupAt + plane * Long.BYTES);
    }
    return used;
  }

  private static Step<Nothing> change(Attempt attempt, boolean removing) {
    KeyCells keyCells = attempt.keyCells(attempt.generation.first());
    List<ShardWrite> calls = new ArrayList<>();
    for (KeyCells.Group group : ShardWrite.groups(keyCells, attempt.allKeys())) {
      byte[] shape = new byte[SHAPE_BYTES];
      Bytes.view(shape).putShort((short) group.keys().length).put(Bytes.flag(removing));
      calls.add(
          new ShardWrite(attempt, group, Script.COUNTERS, shape, keyCells.encodeMasks(group)));
    }
    return ShardWrite.sendAll(attempt, calls).ignoringValue();
  }

  private static boolean isUsed(Fetch fetch, int key, int cell) {
    long missing = 0;
    for (int word = 0; word < KeyCells.WORDS; word++) {
      long used = usedIn(fetch.bytes(key, cell), fetch.at(key, cell) + word * GROUP_BYTES);
      missing |= fetch.keyCells.mask(key, cell, word) & ~used;
    }
    return missing == 0;
  }

  private static int least(Fetch fetch, int key) {
    int least = STUCK;
    for (int cell = 0; cell < fetch.keyCells.perKey; cell++) {
      for (int word = 0; word < KeyCells.WORDS; word++) {
        int groupAt = fetch.at(key, cell) + word * GROUP_BYTES;
        for (long mask = fetch.keyCells.mask(key, cell, word); mask != 0; mask &= mask - 1) {
          int counter = Long.numberOfTrailingZeros(mask);
          least = Math.min(least, valueOf(fetch.bytes(key, cell), groupAt, counter));
        }
      }
    }
    return least;
  }

  private static int valueOf(byte[] bytes, int groupAt, int counter) {
    int value = 0;
    for (int plane = 0; plane < PLANES; plane++) {
      value |= (int) (Bytes.word(bytes, groupAt + plane * Long.BYTES) >>> counter & 1) << plane;
    }
    return value;
  }
}
