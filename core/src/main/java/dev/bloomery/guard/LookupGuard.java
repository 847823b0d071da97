package dev.bloomery.guard;

import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.Generations.Answer;
import dev.bloomery.guard.Generations.Rebuild;
import dev.bloomery.guard.MissBatches.Verdict;
import dev.bloomery.guard.MissPolicy.Outcome;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps lookups of keys that do not exist away from a database.
 *
 * <pre>{@code
 * LookupGuard<Long> guard =
 *     LookupGuard.create(Keys.LONG, FilterPlan.of(BLOOM, 1_000_000, 0.001))
 *         .confirmWith(users::existingIds);
 * guard.rebuild(keys -> users.forEachId(keys));
 * User user = cache.get(id, guard.wrap(users::find));
 * }</pre>
 *
 * <p>A key that the filter holds goes straight to the loader. Keys that it lacks are {@linkplain
 * #confirmWith confirmed} by the database, many in one query, so no committed row is hidden,
 * whoever wrote it. Every doubt ends at the loader: lookups pass until the first rebuild is done,
 * and whenever the filter or that query fails. A deleted key passes until the next rebuild. Any
 * number of threads may use it.
 *
 * <p>A guard that {@linkplain #trustFilter trusts its filter} rejects with no query, and must be
 * told of every write. Its rebuild loses no key because it starts the new generation, then waits
 * for the writes in flight, and only then scans. A write that started earlier is committed before
 * the scan, and a later one adds its key to the new generation itself.
 *
 * @param <K> the type of the keys
 */
public final class LookupGuard<K> {
  /**
   * Reads a key's value from the database.
   *
   * @param <K> the type of the keys
   * @param <V> the type of the values
   * @param <X> what it may throw
   */
  @FunctionalInterface
  public interface Loader<K, V, X extends Exception> {
    /** Returns the value, or null if there is none. */
    @Nullable V load(K key) throws X;
  }

  /**
   * Tells which of some keys the database has.
   *
   * @param <K> the type of the keys
   */
  @FunctionalInterface
  public interface Confirmer<K> {
    /**
     * Returns the stored keys that a lookup of any of these, at most 1,000, would find. It must see
     * every row that was committed before this call, so it must not read a cache, an older snapshot
     * or a lagging replica. It runs on the guard's thread, one call at a time. If it throws, or
     * returns a value that equals none of the keys, all of their lookups pass.
     */
    Collection<?> existing(List<K> keys) throws Exception;
  }

  /**
   * Makes new keys visible in the database.
   *
   * @param <X> what it may throw
   */
  @FunctionalInterface
  public interface Commit<X extends Exception> {
    /** Returns once the transaction is committed, and not merely queued or joined. */
    void run() throws X;
  }

  /**
   * Lists the keys in the database.
   *
   * @param <K> the type of the keys
   * @param <X> what it may throw
   */
  @FunctionalInterface
  public interface Scan<K, X extends Exception> {
    /**
     * Hands over every key that was committed before this call, so it must not read an older
     * snapshot or a lagging replica. Keys are batched: do not change one after handing it over.
     */
    void forEachKey(Consumer<K> keys) throws X;
  }

  private final Generations<K> generations;
  private final long graceNanos;
  private final OpenTickets<K> tickets;
  private final MissPolicy<K> misses = new MissPolicy<>(this::learn);
  private final LongAdder rejected = new LongAdder();
  private final LongAdder passed = new LongAdder();
  private final LongAdder passedButAbsent = new LongAdder();
  private final LongAdder notLoaded = new LongAdder();
  private final LongAdder failedOpen = new LongAdder();
  private final LongAdder unconfirmed = new LongAdder();
  private final LongAdder confirmingQueries = new LongAdder();
  private final LongAdder wrongRejections = new LongAdder();
  private volatile boolean shadow;
  private volatile Duration ticketPatience = Duration.ofMinutes(1);
  private volatile @Nullable RuntimeException lastFailure;

  private LookupGuard(Generations<K> generations) {
    Duration grace = generations.gracePeriod();
    if (grace.isNegative()) {
      throw new IllegalArgumentException("the grace period must not be negative, got " + grace);
    }
    this.generations = generations;
    this.graceNanos = TimeUnit.NANOSECONDS.convert(grace);
    this.tickets = new OpenTickets<>(generations, this::announce, graceNanos, this::note);
  }

  /**
   * Creates a guard with its filter on the heap. It passes everything until it has {@link
   * #confirmWith} and a first {@link #rebuild}. Its size follows its keys, from the plan's capacity
   * upwards. Keys without a seed get a random one, so that nobody can work out which absent keys
   * pass.
   *
   * @throws IllegalArgumentException if the kind forgets keys, takes none, or stores each repeat
   */
  public static <K> LookupGuard<K> create(Keys<K> keys, FilterPlan plan) {
    return new LookupGuard<>(new HeapGenerations<>(keys, plan));
  }

  /**
   * Like {@link #create(Keys, FilterPlan)}, but each rebuild takes one filter from the supplier.
   */
  public static <K> LookupGuard<K> create(Supplier<? extends AddableFilter<K>> emptyFilters) {
    return new LookupGuard<>(new LocalGenerations<>(null, emptyFilters));
  }

  /**
   * Like {@link #create(Supplier)}, but starts from a filter that already holds every key. If that
   * is of a kind that takes no adds, written keys go to a filter from the supplier beside it.
   */
  public static <K> LookupGuard<K> create(
      Filter<K> loaded, Supplier<? extends AddableFilter<K>> emptyFilters) {
    return new LookupGuard<>(new LocalGenerations<>(Objects.requireNonNull(loaded), emptyFilters));
  }

  /** Creates a guard over a filter that hosts share. One host's rebuild loads it for all. */
  public static <K> LookupGuard<K> over(Generations<K> shared) {
    return new LookupGuard<>(shared);
  }

  /** Like {@link #confirmWith(Confirmer, Duration, Duration)}, with 2 ms and one second. */
  public LookupGuard<K> confirmWith(Confirmer<K> confirmer) {
    return confirmWith(confirmer, Duration.ofMillis(2), Duration.ofSeconds(1));
  }

  /**
   * Has the database confirm each key that the filter lacks, and returns this guard. Concurrent
   * lookups share one query, which starts after all of them began. A key that it finds is added to
   * the filter, so writers need not know of the guard.
   *
   * @param pause the least time from the end of one query to the start of the next
   * @param timeout how long a lookup waits for the answer before it passes
   * @throws IllegalArgumentException unless the pause is shorter than the timeout
   */
  public LookupGuard<K> confirmWith(Confirmer<K> confirmer, Duration pause, Duration timeout) {
    misses.batches =
        new MissBatches<>(
            Objects.requireNonNull(confirmer), pause, timeout, confirmingQueries, this::note);
    return this;
  }

  /**
   * Rejects keys that the filter lacks with no query, and returns this guard. Every new key must
   * then be committed inside {@link #write} or under a {@link #ticket}, on every host, or its row
   * is hidden. One miss in a hundred is checked all the same. At the first that finds a row, the
   * guard logs a warning and confirms every miss from then on, or passes them if it cannot.
   */
  public LookupGuard<K> trustFilter() {
    misses.writesAnnounced = true;
    return this;
  }

  /**
   * Passes every miss for which a condition holds, and returns this guard. The condition is tested
   * on the lookup's thread. Use it where a lookup may see rows that the guard cannot, as inside a
   * transaction that has written.
   */
  public LookupGuard<K> passWhen(BooleanSupplier condition) {
    misses.exempt = Objects.requireNonNull(condition);
    return this;
  }

  /** Returns null if the key is absent, and otherwise what the loader returns. */
  public <V, X extends Exception> @Nullable V lookup(K key, Loader<? super K, V, X> loader)
      throws X {
    Answer answer = ask(key);
    if (answer == Answer.ABSENT) {
      return lookUpMiss(key, loader);
    }
    V value = loader.load(key);
    if (value == null && answer == Answer.MAYBE) {
      passedButAbsent.increment();
    }
    return value;
  }

  /**
   * Returns false if none of the keys exists, so that a query for all of them can be skipped. It
   * counts as one lookup.
   */
  public boolean anyMayExist(Collection<? extends K> keys) {
    for (K key : keys) {
      if (ask(key) != Answer.ABSENT) {
        return true;
      }
    }
    Outcome outcome = misses.judge(keys);
    count(outcome);
    if (outcome == Outcome.SAMPLE) {
      misses.confirm(keys, this::checkSample);
    }
    return outcome != Outcome.REJECT || shadow;
  }

  /** Returns a loader that goes through {@link #lookup}, in the form that caches take. */
  public <V> Function<K, @Nullable V> wrap(Function<? super K, ? extends @Nullable V> loader) {
    return key -> lookup(key, loader::apply);
  }

  /**
   * Adds a key to the filter, then commits it. If the add fails, a guard that trusts its filter
   * throws and does not run the commit, and one that confirms goes on. For a key that the database
   * generates, insert first and pass only the transaction's commit.
   */
  public <X extends Exception> void write(K key, Commit<X> commit) throws X {
    writeAll(List.of(key), commit);
  }

  /** Like {@link #write}, for a transaction that creates several keys. */
  public <X extends Exception> void writeAll(Collection<? extends K> keys, Commit<X> commit)
      throws X {
    try (WriteTicket<K> ticket = tickets.open(true)) {
      ticket.addAll(keys);
      commit.run();
    }
  }

  /**
   * Opens a write whose commit is someone else's to run, as in a declared transaction. Add the new
   * keys to the ticket before the commit, and close it once the transaction has ended.
   */
  public WriteTicket<K> ticket() {
    return tickets.open(false);
  }

  /**
   * Fills a new filter from the database and swaps it in, while lookups and writes go on. Before it
   * scans, it waits for this guard's open writes and for a shared filter's grace period. If
   * anything fails, the guard goes on as before.
   *
   * <p>A guard that was made from a plan sizes the filter for half as many keys again as it has, or
   * for the plan's capacity if that is more. If the scan shows the size to be too small, or over
   * twice too large, it scans once more.
   *
   * @return the number of keys scanned
   * @throws IllegalStateException if another rebuild is running
   */
  public <X extends Exception> long rebuild(Scan<K, X> scan) throws X, InterruptedException {
    if (!(generations instanceof PlannedGenerations<K> planned)) {
      return load(generations.beginRebuild(), scan);
    }
    long guess = capacityFor(planned.fill().map(FilterStats::estimatedKeys).orElse(0L));
    long found = load(planned.beginRebuild(guess), scan);
    long right = capacityFor(found);
    return found > guess || 2 * right < guess ? rebuild(right, scan) : found;
  }

  /**
   * Like {@link #rebuild(Scan)}, to exactly this capacity. It logs a warning if the keys are more.
   *
   * @throws IllegalStateException also if the guard was not made from a plan
   */
  public <X extends Exception> long rebuild(long capacity, Scan<K, X> scan)
      throws X, InterruptedException {
    long found = load(planned().beginRebuild(capacity), scan);
    if (found > capacity) {
      System.getLogger(LookupGuard.class.getName())
          .log(
              Level.WARNING,
              "a guard with room for {0} keys was given {1}, and passes more absent keys than its"
                  + " rate allows until it is rebuilt larger",
              capacity,
              found);
    }
    return found;
  }

  /**
   * Returns how the filter stands. A shared one is asked, and may throw.
   *
   * @throws IllegalStateException if the guard was not made from a plan
   */
  public GuardStatus status() {
    return planned().status();
  }

  /**
   * Returns how full the filter is, and whether it is overfull; nothing if there is none. A Bloom
   * filter is {@linkplain BloomView#sampleStats sampled}, and any other kind is read whole.
   *
   * @throws IllegalStateException if the guard was not made from a plan
   */
  public Optional<FilterStats> fill() {
    return planned().fill();
  }

  /**
   * Turns shadow mode on or off. In it, a lookup that counts as rejected runs its loader all the
   * same, and {@link #wrongRejections} counts those that find something.
   */
  public void setShadow(boolean shadow) {
    this.shadow = shadow;
  }

  /**
   * Sets the age at which an open ticket counts as leaked; the default is a minute. A rebuild stops
   * waiting for such a ticket, logs a warning, and takes its keys along.
   */
  public void setTicketPatience(Duration patience) {
    if (patience.isNegative()) {
      throw new IllegalArgumentException("the patience must not be negative, got " + patience);
    }
    ticketPatience = patience;
  }

  /** Returns whether misses are rejected with no query: on request, until that proves wrong. */
  public boolean trustsFilter() {
    return misses.isTrusting();
  }

  /** Returns how many sampled or shadowed lookups found a row that the guard would have hidden. */
  public long wrongRejections() {
    return wrongRejections.sum();
  }

  /** Returns how many tickets a rebuild has stopped waiting for. */
  public long leakedTickets() {
    return tickets.leaked.sum();
  }

  /** Returns the counts so far. */
  public GuardStats stats() {
    return new GuardStats(
        rejected.sum(),
        passed.sum(),
        passedButAbsent.sum(),
        notLoaded.sum(),
        failedOpen.sum(),
        unconfirmed.sum(),
        confirmingQueries.sum(),
        tickets.overdue.sum());
  }

  /** Returns the latest failure that was not thrown: why a lookup failed open, say. */
  public Optional<RuntimeException> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  /** Asks the filter, whose answer is null if it has none, and counts all answers but a miss. */
  private @Nullable Answer ask(K key) {
    try {
      Answer answer = generations.ask(key);
      if (answer != Answer.ABSENT) {
        (answer == Answer.MAYBE ? passed : notLoaded).increment();
      }
      return answer;
    } catch (RuntimeException failure) {
      note(failure);
      failedOpen.increment();
      return null;
    }
  }

  private <V, X extends Exception> @Nullable V lookUpMiss(K key, Loader<? super K, V, X> loader)
      throws X {
    List<K> keys = List.of(key);
    Outcome outcome = misses.judge(keys);
    count(outcome);
    if (outcome == Outcome.REJECT && !shadow) {
      return null;
    }
    V value = loader.load(key);
    if (value == null || outcome == Outcome.FOUND || outcome == Outcome.EXEMPT) {
      return value;
    } else if (outcome == Outcome.UNCONFIRMED) {
      learn(keys);
    } else if (misses.isTrusting()) {
      checkSample(keys);
    } else if (misses.confirm(keys, this::learn) == Verdict.ABSENT) {
      // In shadow mode, the loader has found a row that the confirming query cannot.
      wrongRejections.increment();
    }
    return value;
  }

  private void count(Outcome outcome) {
    LongAdder counter =
        switch (outcome) {
          case REJECT, SAMPLE -> rejected;
          case FOUND -> passed;
          case UNCONFIRMED, EXEMPT -> unconfirmed;
        };
    counter.increment();
  }

  /** Shadow mode hides nothing, so there the guard goes on counting its mistakes. */
  private void checkSample(List<K> present) {
    if (present.stream().anyMatch(this::isStillAbsent)) {
      wrongRejections.increment();
      if (!shadow) {
        misses.stopTrusting();
      }
    }
  }

  private void announce(List<K> keys) {
    if (misses.toleratesLostAdds()) {
      learn(keys);
    } else {
      generations.addAll(keys);
    }
  }

  /** Adds keys whose loss costs only a confirming query. */
  private void learn(List<K> keys) {
    try {
      generations.addPromptly(keys);
    } catch (RuntimeException failure) {
      note(failure);
    }
  }

  private void note(RuntimeException failure) {
    lastFailure = failure;
  }

  /** A key that was written since it was first asked about is no mistake of the filter's. */
  private boolean isStillAbsent(K key) {
    try {
      return generations.ask(key) == Answer.ABSENT;
    } catch (RuntimeException failure) {
      note(failure);
      return false;
    }
  }

  private <X extends Exception> long load(Rebuild<K> rebuild, Scan<K, X> scan)
      throws X, InterruptedException {
    try (rebuild) {
      tickets.awaitEarlier(rebuild, ticketPatience);
      TimeUnit.NANOSECONDS.sleep(graceNanos);
      ScannedKeys<K> keys = new ScannedKeys<>(rebuild);
      scan.forEachKey(keys);
      long count = keys.finish();
      rebuild.commit();
      return count;
    }
  }

  private long capacityFor(long keys) {
    return Math.max(planned().plan().capacity(), keys + keys / 2);
  }

  private PlannedGenerations<K> planned() {
    if (generations instanceof PlannedGenerations<K> planned) {
      return planned;
    }
    throw new IllegalStateException(
        "this needs a guard that was made from a FilterPlan, by LookupGuard.create(keys, plan) or"
            + " over RedisFilters.generations");
  }
}
