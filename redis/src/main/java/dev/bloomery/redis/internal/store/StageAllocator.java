package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.WindowCells;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Allocates the stages that adds come to need: the next of a scalable filter, or a timed window's
 * after expiry. It also moves that expiry. Each step returns the latest manifest, whether this
 * host's change got in or another's.
 *
 * <p>A new stage is first listed as pending, by compare-and-set, so that racing hosts agree on one.
 * Any host then completes it, so none waits for one that died. A slow host could allocate a shard
 * again that has since been filled and evicted, and pass it off as whole. So shards are born under
 * a random id, and get their stage's only from a host that saw them before it saw the stage
 * pending.
 */
public record StageAllocator(Lifecycle lifecycle, ManifestTracker tracker) {
  /** Adds a stage to a scalable generation, unless another host has. */
  public Step<Manifest> grow(Generation full) {
    Step<Manifest> listed =
        full.pending()
            ? tracker.refresh()
            : amend(full, () -> full.grown(lifecycle.settings().segmentLimit()));
    return listed.then(
        manifest -> manifest.live().pending() ? complete(manifest.live()) : Step.of(manifest));
  }

  /** Allocates a generation's pending stage, and makes it ready. */
  public Step<Manifest> complete(Generation pending) {
    Shards shards = lifecycle.shards(pending.last());
    long expiry = pending.horizon() > 0 ? pending.horizon() : tracker.known().deadline();
    Step<Map<Shard, Long>> allocated = shards.allocate(Bytes.randomId(), expiry);
    ManifestStore store = lifecycle.store();
    return allocated.then(
        ids -> store.read().then(now -> activateIfPending(pending, shards, ids, now.orElse(null))));
  }

  private Step<Manifest> activateIfPending(
      Generation pending, Shards shards, Map<Shard, Long> ids, @Nullable Manifest manifest) {
    Generation current = manifest == null ? null : manifest.current();
    if (manifest == null || current == null || !current.stages().contains(shards.stage())) {
      // Whoever dropped the stage may have deleted its shards before this host made them.
      return shards.delete().andThen(tracker::refresh);
    }
    if (!current.hasStagesOf(pending)) {
      return tracker.refresh();
    }
    return shards.activate(ids).andThen(() -> ready(pending, pending.horizon(), manifest));
  }

  /** Moves a timed window's horizon past the keys that are added at a time. */
  public Step<Manifest> extend(Generation window, long millis) {
    long horizon = WindowCells.of(window).horizonFor(millis, window.first());
    return ifUnchanged(window, manifest -> ready(window, horizon, manifest));
  }

  /** Gives the last stage its expiry, and then tells the manifest that it lasts until a horizon. */
  private Step<Manifest> ready(Generation generation, long horizon, Manifest seen) {
    Shards shards = lifecycle.shards(generation.last());
    return shards
        .expire(seen.deadline(), horizon)
        .andThen(() -> generation.pending() ? Step.done() : shards.headers().ignoringValue())
        .andThen(() -> amend(generation, () -> generation.readyUntil(horizon)))
        .then(
            latest ->
                latest.deadline() == seen.deadline()
                    ? Step.of(latest)
                    : lifecycle.spreadDeadline(latest).map(spread -> latest));
  }

  /** Fails with the loss of a timed window's shard, unless the shard was due to expire. */
  public Step<Manifest> checkRanOut(Generation window, FilterLostException lost) {
    return tracker
        .refresh()
        .then(now -> now.live().hasStagesOf(window) ? checkRanOut(now, lost) : Step.of(now));
  }

  private Step<Manifest> checkRanOut(Manifest manifest, FilterLostException lost) {
    long horizon = manifest.live().horizon();
    return lifecycle
        .now()
        .then(now -> WindowCells.hasRunOut(horizon, now) ? Step.of(manifest) : Step.fail(lost));
  }

  /** Lists a new stage for a timed window whose shards have run out. */
  public Step<Manifest> revive(Generation window, FilterLostException lost) {
    return checkRanOut(window, lost)
        .then(now -> now.live().hasStagesOf(window) ? replaceStage(now.live()) : Step.of(now));
  }

  private Step<Manifest> replaceStage(Generation window) {
    // A shard that lingered would go on answering hosts that have not heard of the new stage.
    Step<Nothing> cleared = lifecycle.deleteShards(window);
    return cleared
        .andThen(lifecycle::now)
        .map(now -> WindowCells.of(window).horizonFor(now, window.first()))
        .then(horizon -> amend(window, () -> window.revived(horizon)));
  }

  /** Changes the current generation, unless another host has changed it first. */
  private Step<Manifest> amend(Generation expected, Supplier<Generation> changed) {
    ManifestStore store = lifecycle.store();
    return ifUnchanged(
        expected,
        now ->
            store
                .swapForAdd(now, now.amending(changed.get()))
                .andThen(() -> amend(expected, changed)));
  }

  /** Reads the manifest, and goes on from it unless another host has changed the generation. */
  private Step<Manifest> ifUnchanged(Generation expected, Function<Manifest, Step<Manifest>> next) {
    Predicate<Generation> same =
        it -> it.hasStagesOf(expected) && it.horizon() == expected.horizon();
    return tracker.refresh().then(now -> same.test(now.live()) ? next.apply(now) : Step.of(now));
  }
}
