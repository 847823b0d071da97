package dev.bloomery.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.GuardStatus;
import dev.bloomery.guard.PlannedGenerations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * A Bloom filter in Redis that the guards of many hosts share. Get it from {@link
 * RedisFilters#generations}.
 *
 * <p>It counts as loaded from a guard's rebuild until a server that holds a part of it restarts or
 * is replaced, which every lookup checks. A lookup waits no longer than the deadline, and once one
 * has failed the next ones fail at once, until Redis answers in time again. An add or a status
 * waits as long as {@link RedisFilters#retryingFor} says, whatever the client's own timeout.
 *
 * @param <K> the type of the keys
 */
public final class RedisGenerations<K> implements PlannedGenerations<K> {
  private static final String DECLARED = "guard.declared";
  private static final String BEGAN = "guard.began";

  /** The wait for an add's reply, for those who have chosen not to retry at all. */
  private static final Duration WITHOUT_RETRIES = Duration.ofSeconds(10);

  private final Keys<K> keys;
  private final FilterPlan plan;
  private final Duration gracePeriod;
  private final Duration deadline;
  private final Duration patience;
  private final Lifecycle lifecycle;
  private final Generation declared;
  private final RedisBloomFilter<K> filter;
  private final Follower hurried;
  private final Operations hurriedOperations;
  private final CallQueue lookups;
  private final Breaker breaker;

  RedisGenerations(
      Lifecycle origin, Keys<K> keys, FilterPlan plan, Duration gracePeriod, Duration deadline) {
    if (plan.kind() != FilterKind.BLOOM) {
      throw new IllegalArgumentException(
          "a guard in Redis needs a Bloom filter, got " + plan.variant());
    }
    if (deadline.isNegative() || deadline.isZero()) {
      throw new IllegalArgumentException("the deadline must be positive, got " + deadline);
    }
    // After a rollback, lookups pass and writes must go on.
    Options options = origin.dispatcher().options().withFailOnRollback(false);
    this.keys = keys;
    this.plan = plan;
    this.gracePeriod = gracePeriod;
    this.deadline = deadline;
    this.patience = options.patience().isZero() ? WITHOUT_RETRIES : options.patience();
    this.lifecycle = origin.with(options);
    this.declared =
        Generation.of(
            new Contents(keys, Scheme.of(plan), new Metadata()),
            false,
            origin.settings().segmentLimit(),
            false);
    // No server has this generation, so the first call finds it gone and follows the real manifest.
    Manifest imagined = Manifest.creating(declared).promoting(declared, Manifest.NEVER);
    Follower follower = new Follower(lifecycle, imagined, true);
    this.filter = new RedisBloomFilter<>(keys, follower);
    // A lookup has the database to turn to, so it waits out no outage.
    this.hurried = follower.with(options.withPatience(Duration.ZERO));
    this.hurriedOperations = new Operations(hurried);
    Dispatcher dispatcher = hurried.lifecycle.dispatcher();
    this.lookups = new CallQueue(dispatcher, this::lookUp, null);
    this.breaker =
        new Breaker(() -> dispatcher.start(Step.attempt(() -> lookUp(new long[1]))), deadline);
  }

  /**
   * Creates the filter, empty and not loaded, if there is none, so that adds work. A rebuild does
   * this too.
   *
   * @throws IllegalArgumentException if the name is taken by another kind, other keys or another
   *     seed
   */
  public void open() {
    SharedGenerations.recreateIfGone(lifecycle, declared);
    Generation stored = Changeover.findOrCreate(lifecycle, declared.contents(), false).live();
    if (!stored.servesLike(declared)) {
      throw new IllegalArgumentException(
          "Redis has a %s filter of %s keys named '%s', where a guard needs a bloom filter of %s keys with its own seed; delete it, or use another name"
              .formatted(stored.scheme().kind(), stored.spec().keys(), filter.name(), keys));
    }
  }

  @Override
  public Answer ask(K key) {
    breaker.check();
    long[] hash = {keys.hash(key)};
    try {
      return await(lookups.submit(hash, RedisGenerations::answerOf), deadline);
    } catch (RuntimeException failure) {
      breaker.open(failure);
      throw failure;
    }
  }

  private Step<Answers> lookUp(long[] hashes) {
    return Seal.of(hurried.known().live())
        .check(
            hurried.lifecycle.dispatcher(),
            hurriedOperations.lookUp(hashes),
            (answers, intact) -> new Answers(answers.each(), answers.loaded() && intact));
  }

  private static Answer answerOf(Answers answers) {
    if (!answers.loaded()) {
      return Answer.NOT_LOADED;
    }
    return answers.first() ? Answer.MAYBE : Answer.ABSENT;
  }

  @Override
  public void addAll(List<? extends K> batch) {
    long[] hashes = batch.stream().mapToLong(keys::hash).toArray();
    for (int at = 0; at < hashes.length; at += Attempt.MOST_KEYS) {
      long[] run = new long[Math.min(Attempt.MOST_KEYS, hashes.length - at)];
      System.arraycopy(hashes, at, run, 0, run.length);
      await(filter.adds().submit(run, Function.identity()), patience);
    }
  }

  @Override
  public Rebuild<K> beginRebuild(long capacity) {
    FilterPlan sized =
        capacity == plan.capacity() ? plan : FilterPlan.of(plan.variant(), capacity, plan.rate());
    open();
    Metadata notes =
        new Metadata()
            .put(Seal.NOTE, lifecycle.run(Seal.take(lifecycle)).ids())
            .put(DECLARED, declaration())
            .put(BEGAN, Instant.now().toString());
    Contents contents = new Contents(keys, Scheme.of(sized), notes);
    return SharedGenerations.adapt(
        new RedisRebuild<>(
            Changeover.begin(lifecycle, Changeover.Purpose.REBUILD, contents), keys));
  }

  @Override
  public GuardStatus status() {
    Step<GuardStatus> status =
        hurried
            .refresh()
            .then(manifest -> isRebuilding(manifest).then(busy -> statusOf(manifest.live(), busy)))
            .recover(
                FilterLostException.class,
                gone -> Step.of(new GuardStatus(false, false, false, null)));
    GuardStatus found = await(lifecycle.dispatcher().start(status), patience);
    // An idle host's breaker would otherwise stay open until its next lookup had passed.
    breaker.probeIfDue();
    return found;
  }

  private Step<Boolean> isRebuilding(Manifest manifest) {
    Generation next = manifest.next();
    return next == null
        ? Step.of(false)
        : Lease.isHeld(hurried.lifecycle.dispatcher(), lifecycle.names().lease(next.id()));
  }

  private Step<GuardStatus> statusOf(Generation generation, boolean rebuilding) {
    Metadata notes = generation.spec().metadata();
    Step<Boolean> whole =
        Seal.of(generation)
            .check(
                hurried.lifecycle.dispatcher(),
                hurried.shards(generation, generation.first()).heads(),
                (heads, intact) -> intact && heads.stream().noneMatch(Head::isFlagged))
            .then(intact -> hurried.publish(generation).map(told -> intact));
    return whole
        .recover(
            FilterLostException.class,
            lost ->
                // A generation that has just retired has a successor that is whole.
                hurried.refresh().map(manifest -> !manifest.hasCurrent(generation)))
        .map(
            intact ->
                new GuardStatus(
                    intact && generation.rebuilt(),
                    rebuilding || !hurried.known().hasCurrent(generation),
                    notes.get(DECLARED).filter(declaration()::equals).isPresent(),
                    notes.get(BEGAN).map(Instant::parse).orElse(null)));
  }

  @Override
  public Optional<FilterStats> fill() {
    try {
      return Optional.of(new RedisBloomFilter<>(keys, hurried).sampleStats());
    } catch (FilterLostException lost) {
      return Optional.empty();
    }
  }

  @Override
  public FilterPlan plan() {
    return plan;
  }

  @Override
  public Duration gracePeriod() {
    return gracePeriod;
  }

  private String declaration() {
    return plan.variant() + " " + plan.capacity() + " " + plan.rate();
  }

  private static <T> T await(CompletableFuture<T> call, Duration limit) {
    try {
      return call.get(NANOSECONDS.convert(limit), NANOSECONDS);
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof RedisFilterException failure
          ? failure
          : RedisFilterException.ofClient(failed);
    } catch (InterruptedException interrupt) {
      call.cancel(false);
      throw RedisFilterException.ofInterrupt(interrupt);
    } catch (TimeoutException silence) {
      call.cancel(false);
      throw new RedisFilterException(
          "Redis did not answer within " + limit.toMillis() + " ms", silence);
    }
  }
}
