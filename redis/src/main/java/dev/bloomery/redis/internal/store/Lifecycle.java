package dev.bloomery.redis.internal.store;

import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.Settings;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Options;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Script;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds, expires, deletes and cleans up the filter of one name.
 *
 * <p>A stage is listed in the manifest before its first key is made and until its last is deleted,
 * and every step can be repeated. So wherever a host dies, any other can finish its work.
 */
public record Lifecycle(Dispatcher dispatcher, KeyNames names, Settings settings) {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  public <T> T run(Step<T> step) {
    return dispatcher.run(step);
  }

  public Lifecycle with(Options options) {
    return new Lifecycle(dispatcher.with(options), names, settings);
  }

  public ManifestStore store() {
    return new ManifestStore(dispatcher, names);
  }

  /** Returns a stage's shards, with no memory of what they held before. */
  Shards shards(Stage stage) {
    return new RollbackDetector(names).shards(dispatcher, stage);
  }

  public Step<Nothing> eachStage(Generation generation, Function<Shards, Step<Nothing>> action) {
    return Step.each(generation.stages(), stage -> action.apply(shards(stage)));
  }

  /** Returns the manifest of a usable filter, waiting for one that is being created. */
  public Step<Optional<Manifest>> find() {
    return store().read().then(this::awaitUsable);
  }

  private Step<Optional<Manifest>> awaitUsable(Optional<Manifest> found) {
    if (found.isEmpty()) {
      return checkNotLost().map(whole -> found);
    } else if (found.get().current() != null) {
      return Step.of(found);
    }
    // Its creator may have finished, rather than died, since the manifest was read.
    return isAlive(found.get().next())
        .then(alive -> alive ? Step.of(false) : isUnchanged(found.get()))
        .then(dead -> dead ? Step.of(Optional.empty()) : pause().andThen(this::find));
  }

  private Step<Boolean> isUnchanged(Manifest manifest) {
    return store()
        .reread(manifest, List.of())
        .map(now -> now.filter(manifest::isSameAs).isPresent());
  }

  public Step<Nothing> checkNotLost() {
    return store()
        .remains()
        .then(left -> left.isEmpty() ? Step.done() : Step.fail(names.manifestLost()));
  }

  /** Clears away abandoned and retired generations, and returns the manifest that is left. */
  public Step<Optional<Manifest>> tidy() {
    return store().read().then(found -> found.isEmpty() ? Step.of(found) : tidy(found.get()));
  }

  private Step<Optional<Manifest>> tidy(Manifest manifest) {
    return isAlive(manifest.next())
        .then(
            alive -> {
              if (manifest.next() != null && !alive) {
                return store().swap(manifest, manifest.abandoningNext()).andThen(this::tidy);
              }
              return manifest.retired().isEmpty()
                  ? Step.of(Optional.of(manifest))
                  : dropRetired(manifest).andThen(this::tidy);
            });
  }

  private Step<Boolean> dropRetired(Manifest manifest) {
    // Deleting comes first, since a server that is out of memory refuses to change a mark.
    long even = 2L * manifest.revision();
    Manifest left = manifest.inUse().isEmpty() ? null : manifest.withoutRetired();
    return Step.each(manifest.retired(), this::deleteShards)
        .andThen(() -> manifest.next() == null ? mark(manifest, even) : Step.done())
        .andThen(() -> store().swap(manifest, left));
  }

  public Step<Nothing> deleteShards(Generation generation) {
    return eachStage(generation, Shards::delete);
  }

  /** Sends every user of the current generation to the manifest, until the next is dealt with. */
  public Step<Nothing> markCurrent(Manifest manifest) {
    return mark(manifest, 2L * manifest.revision() + 1);
  }

  private Step<Nothing> mark(Manifest manifest, long mark) {
    Generation current = manifest.current();
    return current == null ? Step.done() : eachStage(current, shards -> shards.mark(mark));
  }

  /**
   * Deletes the filter as far as its manifest or the copy tells, and returns whether there was any.
   */
  public Step<Boolean> delete() {
    return store().read().then(found -> found.isEmpty() ? deleteRemains() : delete(found.get()));
  }

  private Step<Boolean> delete(Manifest manifest) {
    return store()
        .deleteCopy()
        .andThen(() -> store().swap(manifest, manifest.retiringAll()))
        .then(swapped -> swapped ? tidy().map(left -> manifest.current() != null) : delete());
  }

  /** Deletes what a filter left behind when its manifest was lost, if anything. */
  public Step<Boolean> deleteRemains() {
    return store().remains().then(left -> left.isEmpty() ? Step.of(false) : deleteAll(left.get()));
  }

  private Step<Boolean> deleteAll(Manifest copy) {
    return Step.each(copy.all().toList(), this::deleteShards)
        .andThen(store()::deleteCopy)
        .map(deleted -> true);
  }

  /**
   * Returns the milliseconds since 1970 by the server's clock, which is the one that expires keys.
   */
  public Step<Long> now() {
    return dispatcher.send(Run.of(Script.TIME, names.manifest())).map(Bytes::parseDecimal);
  }

  /**
   * Gives the shards a manifest's deadline, and again if another host changes it meanwhile. Shards
   * that are missing or still to be made are passed over.
   */
  public Step<Nothing> spreadDeadline(Manifest manifest) {
    long deadline = manifest.deadline();
    return Step.each(
            manifest.inUse(), each -> eachStage(each, shards -> shards.expire(deadline, 0)))
        .andThen(() -> store().reread(manifest, List.of()))
        .map(now -> now.orElse(manifest))
        .then(now -> now.isSameAs(manifest) ? Step.done() : spreadDeadline(now));
  }

  public static Step<Nothing> pause() {
    return Step.pause(POLL_NANOS);
  }

  /** Returns whether some host is still filling a generation. */
  public Step<Boolean> isAlive(@Nullable Generation next) {
    return next == null ? Step.of(false) : Lease.isHeld(dispatcher, names.lease(next.id()));
  }
}
