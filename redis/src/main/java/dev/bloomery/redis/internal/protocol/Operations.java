package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.AddOutcomeUnknownException;
import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.RemoveOutcomeUnknownException;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.protocol.Attempt.Effects;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.store.StageAllocator;
import dev.bloomery.redis.internal.wire.Answers;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Step;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Aims each lookup and change at the generation that is current, while others rebuild and swap. An
 * attempt that meets only whole, unmarked shards was right, and needs no further round trip. Any
 * other reads the manifest, and starts over if its generation has retired.
 */
public final class Operations {
  /** What an operation does to one generation. */
  private interface Action extends Function<Attempt, Step<Nothing>> {}

  private final ManifestTracker tracker;
  private final Dispatcher dispatcher;
  private final StageAllocator allocator;
  private final WindowGauge gauge;

  public Operations(ManifestTracker tracker) {
    this.tracker = tracker;
    this.dispatcher = tracker.lifecycle.dispatcher();
    this.allocator = new StageAllocator(tracker.lifecycle, tracker);
    this.gauge = new WindowGauge(tracker);
  }

  public Step<Answers> lookUp(long[] hashes) {
    return inRuns(
        hashes, (run, at) -> read(run, attempt -> protocolOf(attempt).lookUp(attempt, allocator)));
  }

  /** Returns the least counter of each key of a counting filter. */
  public Step<int[]> count(long[] hashes) {
    int[] counts = new int[hashes.length];
    return inRuns(hashes, (run, at) -> read(run, it -> CountingProtocol.count(it, counts, at)))
        .map(answers -> counts);
  }

  public Step<Answers> add(long[] hashes) {
    Action adding = attempt -> protocolOf(attempt).add(attempt, allocator);
    return gauge.admit(hashes.length, () -> change(hashes, adding, this::unknownAdd));
  }

  public Step<Answers> remove(long[] hashes) {
    return change(hashes, CountingProtocol::remove, this::unknownRemoval);
  }

  public RuntimeException unknownAdd(Throwable cause) {
    return new AddOutcomeUnknownException(name(), cause);
  }

  public RuntimeException unknownRemoval(Throwable cause) {
    return new RemoveOutcomeUnknownException(name(), cause);
  }

  private Step<Attempt> read(long[] run, Action reading) {
    return tracker
        .recent()
        .then(
            manifest -> {
              Attempt attempt = attempt(manifest.live(), run, new Effects());
              return Step.attempt(() -> reading.apply(attempt))
                  .andThen(() -> isStillRight(attempt))
                  .recover(FilterLostException.class, lost -> retired(attempt, lost))
                  .then(right -> right ? Step.of(attempt) : read(run, reading));
            });
  }

  private Step<Boolean> isStillRight(Attempt lookup) {
    return lookup.needsManifest
        ? tracker.refresh().map(manifest -> manifest.live().hasStagesOf(lookup.generation))
        : Step.of(true);
  }

  private Step<Boolean> retired(Attempt attempt, FilterLostException lost) {
    return tracker.failUnlessRetired(attempt.generation, lost).map(manifest -> false);
  }

  /** A failure is a plain one for as long as nothing can have changed. */
  private Step<Answers> change(
      long[] hashes, Action changer, Function<Throwable, RuntimeException> unknownOutcome) {
    Effects effects = new Effects();
    Supplier<Step<Nothing>> tidy = () -> tracker.recent().then(tracker::tidyIfDue);
    return inRuns(hashes, (run, at) -> tidy.get().andThen(() -> write(run, changer, effects)))
        .recover(
            RuntimeException.class,
            failure -> {
              boolean plain = !effects.possible || failure instanceof FilterLostException;
              throw plain ? failure : unknownOutcome.apply(failure);
            });
  }

  private Step<Attempt> write(long[] run, Action changer, Effects effects) {
    Attempt attempt = attempt(tracker.known().live(), run, effects);
    return Step.attempt(() -> changer.apply(attempt))
        .map(done -> true)
        .recover(FilterLostException.class, lost -> retired(attempt, lost))
        .then(done -> done && attempt.needsManifest ? forward(attempt, changer) : Step.of(done))
        .then(
            right -> {
              if (dispatcher.options().replicas() > 0 && attempt.metRollback()) {
                throw new RedisFilterException("Redis lost writes while the replicas were awaited");
              }
              return right
                  ? Step.of(attempt)
                  : write(run, changer, effects).then(again -> takeOver(attempt, again));
            });
  }

  /** Returns the repeat of an add whose generation retired, with the keys that it won there. */
  private Step<Attempt> takeOver(Attempt retired, Attempt again) {
    if (!again.generation.rebuilt()) {
      return Step.of(again);
    }
    SwapClaims claims = new SwapClaims(retired, again.answers);
    return claims.settle(again.answers).map(done -> again);
  }

  /**
   * Takes an add that met a mark to the generation that a rebuild is filling. Returns false if its
   * own has retired, so that its answers count for nothing.
   */
  private Step<Boolean> forward(Attempt add, Action changer) {
    return tracker.refresh().then(manifest -> forward(add, changer, manifest));
  }

  private Step<Boolean> forward(Attempt add, Action changer, Manifest manifest) {
    Generation next = manifest.next();
    if (!manifest.hasCurrent(add.generation) || next == null || !next.rebuilt()) {
      return Step.of(manifest.hasCurrent(add.generation));
    }
    Attempt twin = attempt(next, add.hashes, add.effects);
    // A rebuild that lacks a shard has not begun, will never be promoted, or is long past.
    return BloomProtocol.add(twin, false)
        .map(done -> true)
        .recover(FilterLostException.class, lost -> Step.of(false))
        .then(whole -> whole ? reconcile(add, twin, changer) : isCurrent(add));
  }

  private Step<Boolean> isCurrent(Attempt attempt) {
    return tracker.refresh().map(manifest -> manifest.hasCurrent(attempt.generation));
  }

  /** Answers for an add that has reached both generations. */
  private Step<Boolean> reconcile(Attempt add, Attempt twin, Action changer) {
    SwapClaims claims = new SwapClaims(add, twin.answers);
    Supplier<Step<Nothing>> repeat =
        () ->
            twin.needsManifest
                ? write(add.hashes, changer, add.effects).ignoringValue()
                : Step.done();
    return claims
        .enterForwarded()
        .andThen(() -> tracker.publish(twin.generation))
        .andThen(() -> isCurrent(add))
        .then(current -> current ? Step.done() : claims.settle(add.answers).andThen(repeat))
        .map(done -> true);
  }

  /** Applies an operation to as many hashes at a time as one pipeline may carry. */
  private Step<Answers> inRuns(
      long[] hashes, BiFunction<long[], Integer, Step<Attempt>> operation) {
    return Step.attempt(
        () -> inRuns(hashes, 0, new Answers(new boolean[hashes.length], true), operation));
  }

  private Step<Answers> inRuns(
      long[] hashes, int at, Answers before, BiFunction<long[], Integer, Step<Attempt>> operation) {
    if (at == hashes.length) {
      return Step.of(before);
    }
    int end = at + Math.min(hashes.length - at, Attempt.runLength(tracker.known().live()));
    return operation
        .apply(Arrays.copyOfRange(hashes, at, end), at)
        .then(
            attempt -> {
              System.arraycopy(attempt.answers, 0, before.each(), at, end - at);
              return isLoaded(attempt);
            })
        .map(loaded -> new Answers(before.each(), before.loaded() && loaded))
        .then(answers -> inRuns(hashes, end, answers, operation));
  }

  /** Acts on a rollback that an attempt met, and returns whether a guard may trust its answers. */
  private Step<Boolean> isLoaded(Attempt attempt) {
    if (!attempt.isRolledBack()) {
      return Step.of(attempt.generation.rebuilt());
    }
    boolean fails = dispatcher.options().failOnRollback();
    if (!fails) {
      attempt.detector.warnOnce();
    }
    Step<Nothing> told =
        attempt.detector.claimPublication() ? tracker.publish(attempt.generation) : Step.done();
    return told.then(done -> fails ? Step.fail(Failures.ofRollback(name())) : Step.of(false));
  }

  private Attempt attempt(Generation generation, long[] run, Effects effects) {
    return new Attempt(dispatcher, tracker.detector(generation), generation, run, effects);
  }

  private static Protocol protocolOf(Attempt attempt) {
    return switch (attempt.generation.layout().kind()) {
      case SCALABLE -> ScalableProtocol.INSTANCE;
      case WINDOW -> WindowProtocol.INSTANCE;
      case COUNTING -> CountingProtocol.INSTANCE;
      default -> BloomProtocol.INSTANCE;
    };
  }

  private String name() {
    return tracker.lifecycle.names().filter();
  }
}
