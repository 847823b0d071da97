package dev.bloomery.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.GuardStatus;
import dev.bloomery.guard.PlannedGenerations;
import dev.bloomery.redis.internal.layout.Contents;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.protocol.Attempt;
import dev.bloomery.redis.internal.protocol.GenerationSwap;
import dev.bloomery.redis.internal.protocol.Operations;
import dev.bloomery.redis.internal.store.Lifecycle;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.store.ReplicationIds;
import dev.bloomery.redis.internal.wire.Answers;
import dev.bloomery.redis.internal.wire.CallQueue;
import dev.bloomery.redis.internal.wire.CircuitBreaker;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Options;
import dev.bloomery.redis.internal.wire.Step;
import java.security.SecureRandom;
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
 * <p>If the keys have no seed, the host that creates the filter draws a random one, and every other
 * host takes it from Redis.
 *
 * @param <K> the type of the keys
 */
public final class RedisGenerations<K> implements PlannedGenerations<K> {
  private static final String DECLARED = "guard.declared";
  private static final String BEGAN = "guard.began";

  /** The wait for an add's reply, for those who have chosen not to retry at all. */
  private static final Duration WITHOUT_RETRIES = Duration.ofSeconds(10);

  /** Longer than Sentinel lets a replaced primary go on taking writes, which is about 10 s. */
  private static final Duration FAILOVER = Duration.ofSeconds(30);

  /** The means to read and write the filter under one seed. */
  private final class Seeded {
    final Keys<K> keys;
    final Generation declared;
    final RedisBloomFilter<K> filter;
    final ManifestTracker fastTracker;
    final Operations operations;
    final CallQueue lookups;

    Seeded(long seed) {
      keys = givenKeys.withSeed(seed);
      Contents contents = new Contents(keys, KindLayout.of(plan), new Metadata());
      declared = Generation.of(contents, false, lifecycle.settings().segmentLimit());
      // No server has this generation, so the first call finds it gone and follows the manifest.
      Manifest placeholder = Manifest.creating(declared).promoting(declared, Manifest.NEVER);
      ManifestTracker tracker = new ManifestTracker(lifecycle, placeholder, true);
      filter = new RedisBloomFilter<>(keys, tracker);
      fastTracker = tracker.with(failFast.dispatcher().options());
      operations = new Operations(fastTracker);
      lookups = new CallQueue(failFast.dispatcher(), this::lookUp, null);
    }

    Step<Answers> lookUp(long[] hashes) {
      return ReplicationIds.of(fastTracker.known().live())
          .check(
              failFast.dispatcher(),
              operations.lookUp(hashes),
              (answers, intact) -> new Answers(answers.each(), answers.loaded() && intact));
    }
  }

  private final Keys<K> givenKeys;
  private final FilterPlan plan;
  private final Duration gracePeriod;
  private final Duration deadline;
  private final Duration patience;
  private final Lifecycle lifecycle;

  /** A lookup has the database to turn to, so it waits out no outage. */
  private final Lifecycle failFast;

  private final CircuitBreaker breaker;
  private volatile Seeded seeded;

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
    this.givenKeys = keys;
    this.plan = plan;
    this.gracePeriod = gracePeriod;
    this.deadline = deadline;
    this.patience = options.patience().isZero() ? WITHOUT_RETRIES : options.patience();
    this.lifecycle = origin.with(options);
    this.failFast = origin.with(options.withPatience(Duration.ZERO));
    this.seeded = new Seeded(keys.seed() == 0 ? new SecureRandom().nextLong() : keys.seed());
    this.breaker = new CircuitBreaker(this::probe, deadline);
  }

  /**
   * Creates the filter, empty and not loaded, if there is none, so that adds work. A rebuild does
   * this too.
   *
   * @throws IllegalArgumentException if the name is taken by another kind, other keys or another
   *     seed
   */
  public void open() {
    Generation declared = seeded.declared;
    SharedGenerations.recreateIfGone(lifecycle, declared);
    Generation stored = GenerationSwap.findOrCreate(lifecycle, declared.contents()).live();
    if (!stored.servesLike(adoptSeed(stored).declared)) {
      throw new IllegalArgumentException(
          "Redis has a %s filter of %s keys named '%s', where a guard needs a bloom filter of %s keys with its own seed; delete it, or use another name"
              .formatted(
                  stored.layout().kind(),
                  stored.spec().keys(),
                  lifecycle.names().filter(),
                  givenKeys));
    }
  }

  private synchronized Seeded adoptSeed(Generation stored) {
    long seed = stored.spec().keys().seed();
    if (givenKeys.seed() == 0 && seed != seeded.keys.seed()) {
      seeded = new Seeded(seed);
    }
    return seeded;
  }

  private Step<Seeded> readSeed() {
    return failFast
        .store()
        .read()
        .map(found -> found.map(Manifest::current).map(this::adoptSeed).orElse(seeded));
  }

  /** Makes a call, and once more if it failed because the stored filter has another seed. */
  private <T> T call(Function<Seeded, CompletableFuture<T>> start, Duration limit) {
    Seeded tried = seeded;
    try {
      return await(start.apply(tried), limit);
    } catch (FilterLostException lost) {
      Seeded stored = await(failFast.dispatcher().start(readSeed()), limit);
      if (stored.equals(tried)) {
        throw lost;
      }
      return await(start.apply(stored), limit);
    }
  }

  @Override
  public Answer ask(K key) {
    return breaker.call(
        () ->
            call(
                it -> it.lookups.submit(new long[] {it.keys.hash(key)}, Answers::forGuard),
                deadline));
  }

  private CompletableFuture<?> probe() {
    return failFast
        .dispatcher()
        .start(Step.attempt(() -> readSeed().then(it -> it.lookUp(new long[1]))));
  }

  @Override
  public void addAll(List<? extends K> keys) {
    add(keys, patience);
  }

  @Override
  public void addPromptly(List<? extends K> keys) {
    breaker.call(() -> add(keys, deadline));
  }

  private Step.Nothing add(List<? extends K> keys, Duration limit) {
    for (int at = 0; at < keys.size(); at += Attempt.MOST_KEYS) {
      List<? extends K> run = keys.subList(at, Math.min(keys.size(), at + Attempt.MOST_KEYS));
      Function<Seeded, long[]> hashes = it -> run.stream().mapToLong(it.keys::hash).toArray();
      call(it -> it.filter.adds().submit(hashes.apply(it), Function.identity()), limit);
    }
    return Step.Nothing.NOTHING;
  }

  @Override
  public Rebuild<K> beginRebuild(long capacity) {
    FilterPlan sized =
        capacity == plan.capacity() ? plan : FilterPlan.of(plan.variant(), capacity, plan.rate());
    open();
    awaitEndOfFailover();
    Keys<K> keys = seeded.keys;
    Metadata notes =
        new Metadata()
            .put(ReplicationIds.NOTE, lifecycle.run(ReplicationIds.take(lifecycle)).ids())
            .put(DECLARED, declaration())
            .put(BEGAN, Instant.now().toString());
    Contents contents = new Contents(keys, KindLayout.of(sized), notes);
    return new RedisRebuild<>(
        GenerationSwap.begin(lifecycle, GenerationSwap.Purpose.REBUILD, contents), keys);
  }

  /**
   * While a failover lasts, some hosts write to the old primary and some to the new, and no filter
   * has all keys. All of them see other replication ids and pass their lookups, so no rebuild may
   * begin until it is over.
   */
  private void awaitEndOfFailover() {
    ReplicationIds old = ReplicationIds.of(lifecycle.run(seeded.fastTracker.refresh()).live());
    if (old.hadReplicas() && !old.isSameAs(lifecycle.run(ReplicationIds.take(lifecycle)))) {
      try {
        NANOSECONDS.sleep(FAILOVER.toNanos());
      } catch (InterruptedException interrupt) {
        throw Failures.ofInterrupt(interrupt);
      }
      open();
    }
  }

  @Override
  public GuardStatus status() {
    GuardStatus none = new GuardStatus(false, false, false, null);
    Step<GuardStatus> status =
        readSeed()
            .then(it -> statusOf(it.fastTracker))
            .recover(FilterLostException.class, gone -> Step.of(none));
    GuardStatus found = await(lifecycle.dispatcher().start(status), patience);
    // An idle host's breaker would otherwise stay open until its next lookup had passed.
    breaker.probeIfDue();
    return found;
  }

  private Step<GuardStatus> statusOf(ManifestTracker fastTracker) {
    return fastTracker
        .refresh()
        .then(
            manifest ->
                failFast
                    .isAlive(manifest.next())
                    .then(busy -> statusOf(fastTracker, manifest.live(), busy)));
  }

  private Step<GuardStatus> statusOf(
      ManifestTracker fastTracker, Generation generation, boolean rebuilding) {
    Metadata notes = generation.spec().metadata();
    Step<Boolean> whole =
        ReplicationIds.of(generation)
            .check(
                failFast.dispatcher(),
                fastTracker.shards(generation, generation.first()).headers(),
                (headers, intact) -> intact && headers.stream().noneMatch(ShardHeader::isFlagged))
            .then(intact -> fastTracker.publish(generation).map(told -> intact));
    return whole
        .recover(
            FilterLostException.class,
            lost ->
                // A generation that has just retired has a successor that is whole.
                fastTracker.refresh().map(manifest -> !manifest.hasCurrent(generation)))
        .map(
            intact ->
                new GuardStatus(
                    intact && generation.rebuilt(),
                    rebuilding || !fastTracker.known().hasCurrent(generation),
                    notes.get(DECLARED).filter(declaration()::equals).isPresent(),
                    notes.get(BEGAN).map(Instant::parse).orElse(null)));
  }

  @Override
  public Optional<FilterStats> fill() {
    try {
      Seeded stored = failFast.run(readSeed());
      return Optional.of(new RedisBloomFilter<>(stored.keys, stored.fastTracker).sampleStats());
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
          : Failures.ofClient(failed);
    } catch (InterruptedException interrupt) {
      call.cancel(false);
      throw Failures.ofInterrupt(interrupt);
    } catch (TimeoutException silence) {
      call.cancel(false);
      throw Failures.ofTimeout(limit, silence);
    }
  }
}
