package dev.bloomery.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.GuardStatus;
import dev.bloomery.guard.PlannedGenerations;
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
    final Follower hurried;
    final Operations operations;
    final CallQueue lookups;

    Seeded(long seed) {
      keys = givenKeys.withSeed(seed);
      declared =
          Generation.of(
              new Contents(keys, Scheme.of(plan), new Metadata()),
              false,
              lifecycle.settings().segmentLimit(),
              false);
      // No server has this generation, so the first call finds it gone and follows the manifest.
      Manifest imagined = Manifest.creating(declared).promoting(declared, Manifest.NEVER);
      Follower follower = new Follower(lifecycle, imagined, true);
      filter = new RedisBloomFilter<>(keys, follower);
      hurried = follower.with(impatient.dispatcher().options());
      operations = new Operations(hurried);
      lookups = new CallQueue(impatient.dispatcher(), this::lookUp, null);
    }

    Step<Answers> lookUp(long[] hashes) {
      return Seal.of(hurried.known().live())
          .check(
              impatient.dispatcher(),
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
  private final Lifecycle impatient;

  private final Breaker breaker;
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
    this.impatient = origin.with(options.withPatience(Duration.ZERO));
    this.seeded = new Seeded(keys.seed() == 0 ? new SecureRandom().nextLong() : keys.seed());
    this.breaker = new Breaker(this::probe, deadline);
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
    Generation stored = Changeover.findOrCreate(lifecycle, declared.contents(), false).live();
    if (!stored.servesLike(adoptSeed(stored).declared)) {
      throw new IllegalArgumentException(
          "Redis has a %s filter of %s keys named '%s', where a guard needs a bloom filter of %s keys with its own seed; delete it, or use another name"
              .formatted(
                  stored.scheme().kind(),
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
    return impatient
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
      Seeded stored = await(impatient.dispatcher().start(readSeed()), limit);
      if (stored.equals(tried)) {
        throw lost;
      }
      return await(start.apply(stored), limit);
    }
  }

  @Override
  public Answer ask(K key) {
    breaker.check();
    try {
      return call(
          it -> it.lookups.submit(new long[] {it.keys.hash(key)}, RedisGenerations::answerOf),
          deadline);
    } catch (RedisFilterException failure) {
      breaker.open(failure);
      throw failure;
    }
  }

  private CompletableFuture<?> probe() {
    return impatient
        .dispatcher()
        .start(Step.attempt(() -> readSeed().then(it -> it.lookUp(new long[1]))));
  }

  private static Answer answerOf(Answers answers) {
    if (!answers.loaded()) {
      return Answer.NOT_LOADED;
    }
    return answers.first() ? Answer.MAYBE : Answer.ABSENT;
  }

  @Override
  public void addAll(List<? extends K> keys) {
    add(keys, patience);
  }

  @Override
  public void addPromptly(List<? extends K> keys) {
    breaker.check();
    try {
      add(keys, deadline);
    } catch (RedisFilterException failure) {
      breaker.open(failure);
      throw failure;
    }
  }

  private void add(List<? extends K> keys, Duration limit) {
    for (int at = 0; at < keys.size(); at += Attempt.MOST_KEYS) {
      List<? extends K> run = keys.subList(at, Math.min(keys.size(), at + Attempt.MOST_KEYS));
      call(
          it ->
              it.filter
                  .adds()
                  .submit(run.stream().mapToLong(it.keys::hash).toArray(), Function.identity()),
          limit);
    }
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
            .put(Seal.NOTE, lifecycle.run(Seal.take(lifecycle)).ids())
            .put(DECLARED, declaration())
            .put(BEGAN, Instant.now().toString());
    Contents contents = new Contents(keys, Scheme.of(sized), notes);
    return SharedGenerations.adapt(
        new RedisRebuild<>(
            Changeover.begin(lifecycle, Changeover.Purpose.REBUILD, contents), keys));
  }

  /**
   * While a failover lasts, some hosts write to the old primary and some to the new, and no filter
   * has all keys. All of them see the seal broken and pass their lookups, so nobody may seal
   * another generation until it is over.
   */
  private void awaitEndOfFailover() {
    Seal old = Seal.of(lifecycle.run(seeded.hurried.refresh()).live());
    if (old.hadReplicas() && !old.isSameAs(lifecycle.run(Seal.take(lifecycle)))) {
      try {
        NANOSECONDS.sleep(FAILOVER.toNanos());
      } catch (InterruptedException interrupt) {
        throw RedisFilterException.ofInterrupt(interrupt);
      }
      open();
    }
  }

  @Override
  public GuardStatus status() {
    Step<GuardStatus> status =
        readSeed()
            .then(it -> statusOf(it.hurried))
            .recover(
                FilterLostException.class,
                gone -> Step.of(new GuardStatus(false, false, false, null)));
    GuardStatus found = await(lifecycle.dispatcher().start(status), patience);
    // An idle host's breaker would otherwise stay open until its next lookup had passed.
    breaker.probeIfDue();
    return found;
  }

  private Step<GuardStatus> statusOf(Follower hurried) {
    return hurried
        .refresh()
        .then(
            manifest ->
                isRebuilding(manifest).then(busy -> statusOf(hurried, manifest.live(), busy)));
  }

  private Step<Boolean> isRebuilding(Manifest manifest) {
    Generation next = manifest.next();
    return next == null
        ? Step.of(false)
        : Lease.isHeld(impatient.dispatcher(), lifecycle.names().lease(next.id()));
  }

  private Step<GuardStatus> statusOf(Follower hurried, Generation generation, boolean rebuilding) {
    Metadata notes = generation.spec().metadata();
    Step<Boolean> whole =
        Seal.of(generation)
            .check(
                impatient.dispatcher(),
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
      Seeded stored = impatient.run(readSeed());
      return Optional.of(new RedisBloomFilter<>(stored.keys, stored.hurried).sampleStats());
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
