package dev.bloomery.redis.internal.protocol;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.store.RollbackDetector;
import dev.bloomery.redis.internal.store.Shards;
import dev.bloomery.redis.internal.wire.Dispatcher;
import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * One try of an operation on a run of keys, aimed at one generation, and what it met on its way.
 */
public final class Attempt {
  /** The most keys in one run. */
  public static final int MOST_KEYS = 2048;

  /** The most cells in one pipeline, which bounds what the server has to buffer. */
  private static final int MOST_CELLS = 8192;

  /** Whether any try of a whole call may have changed anything in Redis. */
  public static final class Effects {
    boolean possible;
  }

  final Dispatcher dispatcher;
  final RollbackDetector detector;
  final long[] hashes;
  final boolean[] answers;
  final Effects effects;
  final long startedAt = System.nanoTime();
  private final int noticedBefore;
  private final int publishedBefore;

  /** The generation, with its stages as they were last read. */
  Generation generation;

  /** Whether the answers count only if the manifest shows that the generation is unchanged. */
  boolean needsManifest;

  private boolean flagged;

  public Attempt(
      Dispatcher dispatcher,
      RollbackDetector detector,
      Generation generation,
      long[] hashes,
      Effects effects) {
    this.dispatcher = dispatcher;
    this.detector = detector;
    this.generation = generation;
    this.hashes = hashes;
    this.answers = new boolean[hashes.length];
    this.effects = effects;
    this.publishedBefore = detector.published();
    this.noticedBefore = detector.noticed();
  }

  /** Returns how many keys a run on a generation may have. */
  static int runLength(Generation generation) {
    int cells = 0;
    for (Stage stage : generation.stages()) {
      cells += KeyCells.cellsPerKey(stage);
    }
    return Math.max(1, Math.min(MOST_KEYS, MOST_CELLS / cells));
  }

  Shards shards(Stage stage) {
    return detector.shards(dispatcher, stage);
  }

  KeyCells keyCells(Stage stage) {
    return new KeyCells(shards(stage), hashes);
  }

  int[] allKeys() {
    int[] keys = new int[hashes.length];
    Arrays.setAll(keys, key -> key);
    return keys;
  }

  /**
   * Returns the keys of a range without their repeats. Calls may run out of order, so repeats stay
   * here lest one of them be called new.
   */
  int[] distinctKeys(int from, int to) {
    int[] table = new int[4 * Integer.highestOneBit(to - from)];
    int[] keys = new int[to - from];
    int count = 0;
    for (int key = from; key < to; key++) {
      int slot = (int) Mix.avalanche(hashes[key]) & (table.length - 1);
      while (table[slot] != 0 && hashes[table[slot] - 1] != hashes[key]) {
        slot = (slot + 1) & (table.length - 1);
      }
      if (table[slot] == 0) {
        table[slot] = key + 1;
        keys[count++] = key;
      }
    }
    return Arrays.copyOf(keys, count);
  }

  static int[] select(int[] keys, IntPredicate chosen) {
    return Arrays.stream(keys).filter(chosen).toArray();
  }

  ShardHeader note(ShardHeader header) {
    needsManifest |= header.isMarked();
    flagged |= header.isFlagged();
    return header;
  }

  /** Takes the generation's latest stages from a manifest, and returns false if it has retired. */
  boolean follow(Manifest manifest) {
    if (!manifest.hasCurrent(generation)) {
      needsManifest = true;
      return false;
    }
    generation = manifest.live();
    return true;
  }

  /** Returns whether the generation is known to have lost writes. */
  boolean isRolledBack() {
    return flagged || detector.noticed() != publishedBefore;
  }

  boolean metRollback() {
    return detector.noticed() != noticedBefore;
  }
}
