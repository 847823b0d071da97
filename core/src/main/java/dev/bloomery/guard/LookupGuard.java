package dev.bloomery.guard;

import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import dev.bloomery.guard.Generations.Answer;
import dev.bloomery.guard.Generations.Rebuild;
import dev.bloomery.guard.WritesInFlight.Ticket;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps lookups of keys that certainly do not exist away from a database.
 *
 * <pre>{@code
 * LookupGuard<Long> guard = LookupGuard.create(() -> BloomFilter.ofLongs(10_000_000, 0.001));
 * guard.rebuild(keys -> users.forEachId(keys));
 * User user = cache.get(id, guard.wrap(users::find));
 * guard.write(id, () -> users.insert(id, name));
 * }</pre>
 *
 * <p>Here a false negative would hide a real row, so every doubt ends at the database: lookups pass
 * until the first rebuild is done, and whenever the filter cannot answer. In return, every new key
 * must be committed inside {@link #write}, and the filter must not be a kind that forgets keys. A
 * deleted key needs no call; it passes until the next rebuild. Any number of threads may use it.
 *
 * <p>A rebuild loses no key because it starts the new generation, then waits for the writes in
 * flight, and only then scans. A write that started earlier is committed before the scan, and a
 * later one adds its key to the new generation itself.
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
  private final WritesInFlight writes = new WritesInFlight();
  private final LongAdder rejected = new LongAdder();
  private final LongAdder passed = new LongAdder();
  private final LongAdder passedButAbsent = new LongAdder();
  private final LongAdder notLoaded = new LongAdder();
  private final LongAdder failedOpen = new LongAdder();
  private final LongAdder overdueWrites = new LongAdder();
  private volatile @Nullable RuntimeException lastFailure;

  private LookupGuard(Generations<K> generations) {
    Duration grace = generations.gracePeriod();
    if (grace.isNegative()) {
      throw new IllegalArgumentException("the grace period must not be negative, got " + grace);
    }
    this.generations = generations;
    this.graceNanos = TimeUnit.NANOSECONDS.convert(grace);
  }

  /**
   * Creates a guard for a database that only this process writes. It passes everything until the
   * first {@link #rebuild}. Each rebuild takes one filter from the supplier.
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

  /** Returns null if the key is certainly absent, and otherwise what the loader returns. */
  public <V, X extends Exception> @Nullable V lookup(K key, Loader<? super K, V, X> loader)
      throws X {
    Answer answer = ask(key);
    if (answer == Answer.ABSENT) {
      return null;
    }
    V value = loader.load(key);
    if (value == null && answer == Answer.MAYBE) {
      passedButAbsent.increment();
    }
    return value;
  }

  /** Returns a loader that goes through {@link #lookup}, in the form that caches take. */
  public <V> Function<K, @Nullable V> wrap(Function<? super K, ? extends @Nullable V> loader) {
    return key -> lookup(key, loader::apply);
  }

  /**
   * Adds a key to the filter, then commits it. If the add fails, its exception is thrown and the
   * commit is not run. For a key that the database generates, insert first and pass only the
   * transaction's commit.
   */
  public <X extends Exception> void write(K key, Commit<X> commit) throws X {
    writeAll(List.of(key), commit);
  }

  /** Like {@link #write}, for a transaction that creates several keys. */
  public <X extends Exception> void writeAll(Collection<? extends K> keys, Commit<X> commit)
      throws X {
    List<K> written = List.copyOf(keys);
    long started = System.nanoTime();
    Ticket ticket = writes.start();
    try {
      generations.addAll(written);
      try {
        commit.run();
      } finally {
        // A commit that throws may have taken effect all the same.
        addAgainIfOverdue(written, started);
      }
    } finally {
      writes.end(ticket);
    }
  }

  /**
   * Fills a new filter from the database and swaps it in, while lookups and writes go on. Before it
   * scans, it waits for this guard's writes in flight and for a shared filter's grace period. If
   * anything fails, the guard goes on as before.
   *
   * @return the number of keys scanned
   * @throws IllegalStateException if another rebuild is running
   */
  public <X extends Exception> long rebuild(Scan<K, X> scan) throws X, InterruptedException {
    try (Rebuild<K> rebuild = generations.beginRebuild()) {
      writes.awaitEarlier();
      TimeUnit.NANOSECONDS.sleep(graceNanos);
      ScannedKeys<K> keys = new ScannedKeys<>(rebuild);
      scan.forEachKey(keys);
      long count = keys.finish();
      rebuild.commit();
      return count;
    }
  }

  /** Returns the counts so far. */
  public GuardStats stats() {
    return new GuardStats(
        rejected.sum(),
        passed.sum(),
        passedButAbsent.sum(),
        notLoaded.sum(),
        failedOpen.sum(),
        overdueWrites.sum());
  }

  /** Returns the filter's latest failure that was not thrown: why a lookup failed open, say. */
  public Optional<RuntimeException> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  /** Asks the filter and counts its answer, which is null if it has none. */
  private @Nullable Answer ask(K key) {
    try {
      Answer answer = generations.ask(key);
      LongAdder counter =
          switch (answer) {
            case ABSENT -> rejected;
            case MAYBE -> passed;
            case NOT_LOADED -> notLoaded;
          };
      counter.increment();
      return answer;
    } catch (RuntimeException failure) {
      lastFailure = failure;
      failedOpen.increment();
      return null;
    }
  }

  /** Mends the gap that a write leaves when another host's rebuild stopped waiting for it. */
  private void addAgainIfOverdue(List<K> keys, long started) {
    if (graceNanos > 0 && System.nanoTime() - started >= graceNanos) {
      overdueWrites.increment();
      try {
        generations.addAll(keys);
      } catch (RuntimeException failure) {
        // Throwing would tell the caller that a committed write had failed.
        lastFailure = failure;
      }
    }
  }
}
