package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.store.StageAllocator;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.Arrays;

/**
 * How one kind looks keys up and adds them. Each step leaves its answers in the attempt. Following
 * the filter from one generation to the next is left to {@link ManifestTracker}.
 */
interface Protocol {
  /** Up to this many cells, a second round trip costs more than it can save. */
  int FEW_CELLS = 128;

  Step<Nothing> lookUp(Attempt attempt, StageAllocator allocator);

  Step<Nothing> add(Attempt attempt, StageAllocator allocator);

  /** Says whether a cell that was fetched has what a key puts there. */
  interface CellTest {
    boolean passes(Fetch fetch, int key, int cell);
  }

  /**
   * Looks keys up in a generation of one stage. A large batch reads each key's first cell, and the
   * others only for keys that pass. A key's cells stay set for as long as it is held, so the reads
   * need not be atomic together.
   */
  static Step<Nothing> sift(Attempt attempt, CellTest test) {
    Stage stage = attempt.generation.first();
    KeyCells keyCells = attempt.keyCells(stage);
    int cells = keyCells.perKey;
    long count = attempt.hashes.length;
    boolean atOnce = count * cells <= FEW_CELLS || stage.bytes() <= count * Fetch.READ_WORTH_BYTES;
    Arrays.fill(attempt.answers, true);
    return cells == 1 || atOnce
        ? sift(attempt, keyCells, 0, cells, test)
        : sift(attempt, keyCells, 0, 1, test)
            .andThen(() -> sift(attempt, keyCells, 1, cells, test));
  }

  private static Step<Nothing> sift(
      Attempt attempt, KeyCells keyCells, int fromCell, int toCell, CellTest test) {
    int[] all = attempt.allKeys();
    int[] keys = fromCell == 0 ? all : Attempt.select(all, key -> attempt.answers[key]);
    Fetch fetch = new Fetch(attempt, keyCells, keys, fromCell, toCell, false);
    return fetch
        .send()
        .andRun(
            () -> {
              for (int key : keys) {
                for (int cell = fromCell; cell < toCell; cell++) {
                  attempt.answers[key] &= test.passes(fetch, key, cell);
                }
              }
            });
  }
}
