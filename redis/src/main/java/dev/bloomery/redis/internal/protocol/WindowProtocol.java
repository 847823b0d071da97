package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.WindowCells;
import dev.bloomery.redis.internal.store.StageAllocator;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * A window of slices, each a Bloom filter of the same plan.
 *
 * <p>A key has the same blocks in every slice, so those lie side by side in one {@linkplain
 * WindowCells cell}. A lookup is then one read, however many slices there are, and an add is atomic
 * across them. A cell drops its dead slices when it is next written, so the window never turns as a
 * whole, and there is no turning for a dying host to leave half done.
 *
 * <p>A timed window's shards expire at a horizon just past the last moment of their newest key. The
 * manifest has the horizon too, which tells shards that ran out from shards that were lost. A
 * counted window's clock is the tally of its first shard.
 */
enum WindowProtocol implements Protocol {
  INSTANCE;

  private static final int SHAPE_BYTES = 27;
  private static final long BY_THE_CLOCK = -1;

  @Override
  public Step<Nothing> lookUp(Attempt attempt, StageAllocator allocator) {
    Generation generation = attempt.generation;
    if (generation.pending()) {
      attempt.needsManifest = true;
      return Step.done();
    }
    WindowCells cells = WindowCells.of(generation);
    Fetch fetch = new Fetch(attempt, attempt.keyCells(generation.first()), attempt.allKeys());
    if (!cells.plan().timed()) {
      Fetch.Visit clock = fetch.visit(0);
      return fetch.send().andRun(() -> answer(attempt, fetch, key -> clock.header().tally()));
    }
    // Each key ages by the clock of the node that took it.
    Map<Fetch.Visit, Run> clocks = new HashMap<>();
    for (Fetch.Visit visit : fetch.visits()) {
      clocks.put(visit, fetch.include(visit.shard.run(Script.TIME)));
    }
    Map<Fetch.Visit, Long> times = new HashMap<>();
    return fetch
        .send()
        .andRun(
            () -> {
              clocks.forEach((visit, clock) -> times.put(visit, Bytes.parseDecimal(clock.reply())));
              answer(attempt, fetch, key -> Objects.requireNonNull(times.get(fetch.visitOf(key))));
            })
        .recover(
            FilterLostException.class,
            lost ->
                allocator.checkRanOut(generation, lost).andRun(() -> attempt.needsManifest = true));
  }

  private static void answer(Attempt attempt, Fetch fetch, IntFunction<Long> ticksOfKey) {
    WindowCells cells = WindowCells.of(attempt.generation);
    for (int key = 0; key < attempt.hashes.length; key++) {
      long newest = WindowCells.newest(fetch.bytes(key, 0), fetch.at(key, 0));
      long oldest = Math.max(newest, cells.sliceAt(ticksOfKey.apply(key))) - cells.slices();
      for (long slice = newest; slice >= oldest && !attempt.answers[key]; slice--) {
        attempt.answers[key] = isHeld(cells, fetch, key, slice);
      }
    }
  }

  private static boolean isHeld(WindowCells cells, Fetch fetch, int key, long slice) {
    for (int cell = 0; cell < fetch.keyCells.perKey; cell++) {
      byte[] bytes = fetch.bytes(key, cell);
      int blockAt = cells.blockAt(bytes, fetch.at(key, cell), slice);
      if (blockAt == WindowCells.NOWHERE || !fetch.keyCells.isCovered(key, cell, bytes, blockAt)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Step<Nothing> add(Attempt attempt, StageAllocator allocator) {
    return WindowCells.of(attempt.generation).plan().timed()
        ? addTimed(attempt, allocator, attempt.distinctKeys(0, attempt.hashes.length))
        : addCounted(attempt, attempt.keyCells(attempt.generation.first()), 0);
  }

  /** Adds the keys from an index on, a slice at a time. */
  private static Step<Nothing> addCounted(Attempt attempt, KeyCells keyCells, int from) {
    if (from == attempt.hashes.length) {
      return Step.done();
    }
    WindowCells cells = WindowCells.of(attempt.generation);
    ShardWrite tick =
        new ShardWrite(
            attempt,
            keyCells.shards.get(0),
            Script.TICK,
            Bytes.decimal(attempt.hashes.length - from),
            Bytes.decimal(cells.sliceTicks()));
    return ShardWrite.sendAll(attempt, List.of(tick))
        .andThen(
            () -> {
              int to = from + (int) tick.number(1);
              long slice = cells.sliceAt(tick.number(0));
              return ShardWrite.sendAll(
                      attempt, calls(attempt, keyCells, attempt.distinctKeys(from, to), slice))
                  .andThen(() -> addCounted(attempt, keyCells, to));
            });
  }

  private static Step<Nothing> addTimed(Attempt attempt, StageAllocator allocator, int[] keys) {
    Generation generation = attempt.generation;
    if (generation.pending()) {
      return resume(attempt, allocator, keys, allocator.complete(generation));
    }
    List<ShardWrite> calls =
        calls(attempt, attempt.keyCells(generation.first()), keys, BY_THE_CLOCK);
    // The step after the calls is chosen here and taken below, outside the reach of the recovery.
    Step<Supplier<Step<Nothing>>> choice =
        ShardWrite.sendAll(attempt, calls)
            .then(
                undone ->
                    undone.length == 0
                        ? Step.of(() -> Step.done())
                        : allocator
                            .extend(generation, latestMillis(generation, calls))
                            .map(
                                manifest ->
                                    () -> resume(attempt, allocator, undone, Step.of(manifest))));
    return choice
        .recover(
            FilterLostException.class,
            lost ->
                Step.of(() -> resume(attempt, allocator, keys, allocator.revive(generation, lost))))
        .then(Supplier::get);
  }

  private static Step<Nothing> resume(
      Attempt attempt, StageAllocator allocator, int[] keys, Step<Manifest> repair) {
    return repair.then(
        manifest -> attempt.follow(manifest) ? addTimed(attempt, allocator, keys) : Step.done());
  }

  /** Returns the time by which the shards go, which is ahead of the clock if that went back. */
  private static long latestMillis(Generation generation, List<ShardWrite> calls) {
    long sliceMillis = WindowCells.of(generation).sliceTicks();
    return calls.stream()
        .mapToLong(call -> Math.max(call.serverMillis(), call.header().tally() * sliceMillis))
        .max()
        .orElseThrow();
  }

  private static List<ShardWrite> calls(
      Attempt attempt, KeyCells keyCells, int[] keys, long slice) {
    WindowCells cells = WindowCells.of(attempt.generation);
    List<ShardWrite> calls = new ArrayList<>();
    for (KeyCells.Group group : ShardWrite.groups(keyCells, keys)) {
      byte[] shape = new byte[SHAPE_BYTES];
      Bytes.view(shape)
          .putShort((short) group.keys().length)
          .put((byte) cells.slices())
          .putDouble((double) cells.sliceTicks())
          .putDouble((double) slice)
          .putDouble((double) cells.lastSliceBefore(attempt.generation.horizon()));
      calls.add(new ShardWrite(attempt, group, Script.WINDOW, shape, keyCells.encodeMasks(group)));
    }
    return calls;
  }
}
