package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.store.Shard;
import dev.bloomery.redis.internal.store.StageAllocator;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A chain of Bloom filters, after Almeida, Baquero, Preguiça and Hutchison, "Scalable Bloom
 * Filters" (2007).
 *
 * <p>Stages lie in different Redis keys, so no script sees two. Instead each shard takes its share
 * of its stage's capacity and then never changes again, which keeps the rate a ceiling. A key goes
 * to the first stage in which its shard is not full, once the full ones before it are seen to lack
 * it. Racers therefore meet in one shard, and one of them wins.
 */
enum ScalableProtocol implements Protocol {
  INSTANCE;

  /** The most bytes of full stages that a handle copies. */
  private static final long COPIED_BYTES = 4 << 20;

  @Override
  public Step<Nothing> lookUp(Attempt attempt, StageAllocator allocator) {
    return fetch(attempt, attempt.allKeys())
        .then(
            stages -> {
              Fetch last = stages.get(stages.size() - 1);
              for (int key = 0; key < attempt.hashes.length; key++) {
                attempt.answers[key] = holderOf(stages, key) != null;
                // Another host may have put the key in a stage that this one has not heard of.
                attempt.needsManifest |= !attempt.answers[key] && isFull(last.visitOf(key));
              }
              return Step.done();
            });
  }

  @Override
  public Step<Nothing> add(Attempt attempt, StageAllocator allocator) {
    return add(attempt, allocator, attempt.distinctKeys(0, attempt.hashes.length));
  }

  private static Step<Nothing> add(Attempt attempt, StageAllocator allocator, int[] keys) {
    return keys.length == 0
        ? Step.done()
        : fetch(attempt, keys).then(stages -> place(attempt, allocator, stages, keys));
  }

  private static Step<Nothing> place(
      Attempt attempt, StageAllocator allocator, List<Fetch> stages, int[] keys) {
    int[] absent = Attempt.select(keys, key -> holderOf(stages, key) == null);
    if (Arrays.stream(absent).anyMatch(key -> homeOf(stages, key) == null)) {
      return allocator
          .grow(attempt.generation)
          .then(manifest -> attempt.follow(manifest) ? add(attempt, allocator, keys) : Step.done());
    }
    IntStream.Builder undone = IntStream.builder();
    Function<Fetch, Step<Nothing>> fill =
        stage ->
            write(attempt, stage, Attempt.select(absent, key -> stage.equals(homeOf(stages, key))))
                .accept(left -> Arrays.stream(left).forEach(undone));
    return confirmPresent(attempt, stages, keys)
        .andThen(() -> Step.each(stages, fill))
        .andThen(() -> add(attempt, allocator, undone.build().toArray()));
  }

  private static Step<int[]> write(Attempt attempt, Fetch stage, int[] keys) {
    BitWrites writes = new BitWrites(attempt, stage.keyCells, true);
    // For a few keys, a patch saves less than its failure would cost.
    return keys.length < FEW_CELLS ? writes.byScript(keys) : writes.afterReading(stage, keys);
  }

  /** A key that is present may not have reached the replicas yet. */
  private static Step<Nothing> confirmPresent(Attempt attempt, List<Fetch> stages, int[] keys) {
    if (attempt.dispatcher.options().replicas() == 0) {
      return Step.done();
    }
    Map<Shard, ShardWrite> touches = new HashMap<>();
    for (int key : keys) {
      Fetch holder = holderOf(stages, key);
      if (holder != null) {
        BitWrites writes = new BitWrites(attempt, holder.keyCells, true);
        touches.computeIfAbsent(holder.visitOf(key).shard, writes::touch);
      }
    }
    return ShardWrite.sendAll(attempt, List.copyOf(touches.values())).ignoringValue();
  }

  private static @Nullable Fetch holderOf(List<Fetch> stages, int key) {
    // Later stages are larger, so they are more likely to hold the key.
    for (int i = stages.size() - 1; i >= 0; i--) {
      if (stages.get(i).hasBits(key)) {
        return stages.get(i);
      }
    }
    return null;
  }

  /** Returns the first stage in which a key's shard may have had room while it was read. */
  private static @Nullable Fetch homeOf(List<Fetch> stages, int key) {
    for (Fetch stage : stages) {
      Fetch.Visit visit = stage.visitOf(key);
      if (!isFull(visit) || !(visit.wasFull || visit.isHeaderFirst())) {
        return stage;
      }
    }
    return null;
  }

  private static boolean isFull(Fetch.Visit visit) {
    return visit.header().tally() >= visit.shard.quota;
  }

  /** Reads the keys' cells in every stage, in one round trip. */
  private static Step<List<Fetch>> fetch(Attempt attempt, int[] keys) {
    List<Fetch> stages = new ArrayList<>();
    long bytes = 0;
    for (Stage stage : attempt.generation.ready()) {
      bytes += stage.bytes();
      KeyCells keyCells = attempt.keyCells(stage);
      stages.add(new Fetch(attempt, keyCells, keys, 0, keyCells.perKey, bytes <= COPIED_BYTES));
    }
    return Fetch.sendAll(attempt, stages)
        .andThen(
            () -> {
              for (Fetch stage : stages) {
                stage.visits().forEach(visit -> visit.shard.full.known = isFull(visit));
              }
              return stages.stream().anyMatch(Fetch::usedStaleCopy)
                  ? fetch(attempt, keys)
                  : Step.of(stages);
            });
  }
}
