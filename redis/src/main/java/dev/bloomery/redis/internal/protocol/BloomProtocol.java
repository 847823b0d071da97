package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.internal.store.StageAllocator;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The plain Bloom filter. A few keys go straight to a script, in one round trip. A batch is read
 * first, which costs the server a quarter as much: keys that are present need nothing more.
 */
enum BloomProtocol implements Protocol {
  INSTANCE;

  /** How many batches skip the reading after it was wasted. */
  private static final int BACK_OFF = 16;

  @Override
  public Step<Nothing> lookUp(Attempt attempt, StageAllocator allocator) {
    return Protocol.sift(attempt, Fetch::hasBits);
  }

  @Override
  public Step<Nothing> add(Attempt attempt, StageAllocator allocator) {
    return add(attempt, true);
  }

  /**
   * Adds an attempt's keys.
   *
   * @param mayRead false for a generation that is being filled, whose shards change too often for a
   *     patch to apply
   */
  static Step<Nothing> add(Attempt attempt, boolean mayRead) {
    KeyCells keyCells = attempt.keyCells(attempt.generation.first());
    int[] keys = attempt.distinctKeys(0, attempt.hashes.length);
    BitWrites writes = new BitWrites(attempt, keyCells, false);
    AtomicInteger backOff = attempt.detector.addsWithoutReading;
    // A key that is present may not have reached the replicas yet, so it too needs a write to wait
    // on.
    if (!mayRead
        || keys.length < FEW_CELLS
        || attempt.dispatcher.options().replicas() > 0
        || backOff.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      return writes.byScript(keys).ignoringValue();
    }
    Fetch fetch = new Fetch(attempt, keyCells, keys);
    return fetch
        .send()
        .map(sent -> Attempt.select(keys, key -> !fetch.hasBits(key)))
        .then(absent -> writes.afterReading(fetch, absent))
        .map(undone -> 2 * writes.keysByScript > keys.length)
        .accept(wasted -> backOff.updateAndGet(left -> wasted ? BACK_OFF : left));
  }
}
