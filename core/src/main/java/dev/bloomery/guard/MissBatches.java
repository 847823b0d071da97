package dev.bloomery.guard;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.bloomery.guard.LookupGuard.Confirmer;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Asks the database about the keys that a filter lacks, many in one query.
 *
 * <p>Lookups join the open batch and wait. One thread closes that batch and only then queries, so
 * the query sees every row that was committed before any of the lookups began. The next batch fills
 * meanwhile. The thread ends when it is idle, so there is nothing to shut down.
 */
final class MissBatches<K> {
  /** What the database said of some keys. */
  enum Verdict {
    ABSENT,
    PRESENT,
    UNKNOWN
  }

  /** The longest {@code IN} list that every common database takes. */
  static final int MOST_KEYS = 1000;

  private static final long IDLE_SECONDS = 10;
  private static final long WARNING_NANOS = MINUTES.toNanos(1);

  private final class Batch {
    final Set<K> keys = new HashSet<>();

    /** Those of the keys that exist, or null if that is not known. */
    final CompletableFuture<@Nullable Set<?>> found = new CompletableFuture<>();
  }

  private final Confirmer<K> confirmer;
  private final long pauseNanos;
  private final long timeoutNanos;
  private final LongAdder queries;
  private final Consumer<RuntimeException> failures;
  private final ThreadPoolExecutor thread =
      new ThreadPoolExecutor(
          0, 1, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(), MissBatches::newThread);

  private @Nullable Batch open;

  /** A batch that a lookup has given up on. Until it is answered, no other lookup waits. */
  private volatile @Nullable Batch overdue;

  private volatile @Nullable Thread answering;
  private volatile long nextQueryAt = System.nanoTime();
  private volatile long nextWarningAt = System.nanoTime();

  MissBatches(
      Confirmer<K> confirmer,
      Duration pause,
      Duration timeout,
      LongAdder queries,
      Consumer<RuntimeException> failures) {
    if (pause.isNegative() || timeout.compareTo(pause) <= 0) {
      throw new IllegalArgumentException(
          "the pause must be from zero to below the timeout, got " + pause + " and " + timeout);
    }
    this.confirmer = confirmer;
    this.pauseNanos = NANOSECONDS.convert(pause);
    this.timeoutNanos = NANOSECONDS.convert(timeout);
    this.queries = queries;
    this.failures = failures;
  }

  /** It inherits no thread-local values, such as the tenant of the lookup that starts it. */
  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "bloomery-confirm", 0, false);
    thread.setDaemon(true);
    return thread;
  }

  /**
   * Waits for a query that starts after this call, and tells whether any of the keys exists.
   *
   * @param present is given those that do, if any, on the caller's thread
   */
  Verdict confirm(Collection<? extends K> keys, Consumer<List<K>> present) {
    Batch batch = mayWait() ? join(keys) : null;
    Set<?> found = batch == null ? null : await(batch);
    if (found == null) {
      return Verdict.UNKNOWN;
    } else if (found.isEmpty() || keys.stream().noneMatch(found::contains)) {
      return Verdict.ABSENT;
    }
    present.accept(keys.stream().filter(found::contains).<K>map(key -> key).toList());
    return Verdict.PRESENT;
  }

  /** A confirmer may itself call a guarded lookup, which must not wait for its own thread. */
  private boolean mayWait() {
    Batch late = overdue;
    return (late == null || late.found.isDone()) && !Thread.currentThread().equals(answering);
  }

  /** Returns null if the open batch has no room. */
  private synchronized @Nullable Batch join(Collection<? extends K> keys) {
    if ((open == null ? 0 : open.keys.size()) + keys.size() > MOST_KEYS) {
      return null;
    }
    if (open == null) {
      Batch batch = new Batch();
      thread.execute(() -> answer(batch));
      open = batch;
    }
    open.keys.addAll(keys);
    return open;
  }

  private synchronized void closeBatch() {
    open = null;
  }

  private @Nullable Set<?> await(Batch batch) {
    try {
      return batch.found.get(timeoutNanos, NANOSECONDS);
    } catch (TimeoutException slow) {
      overdue = batch;
      report("took over " + NANOSECONDS.toMillis(timeoutNanos) + " ms", slow);
    } catch (ExecutionException failed) {
      report("failed: " + failed.getCause(), failed);
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  private void answer(Batch batch) {
    answering = Thread.currentThread();
    awaitTurn();
    closeBatch();
    try {
      batch.found.complete(find(batch.keys));
    } catch (Exception | Error failure) {
      batch.found.completeExceptionally(failure);
    }
  }

  /**
   * Returns those of the keys that exist, or null if the database returned a value that is none of
   * them. One row may answer for several keys, as "ann" does for "Ann" too in a column that ignores
   * case. So after a find the others are asked about again, until nothing comes back.
   */
  private @Nullable Set<?> find(Set<K> keys) throws Exception {
    Set<Object> found = new HashSet<>();
    while (true) {
      Set<?> returned = query(keys);
      if (!keys.containsAll(returned)) {
        return null;
      }
      found.addAll(returned);
      keys.removeAll(returned);
      if (keys.isEmpty() || returned.stream().allMatch(MissBatches::equalsOnlyItself)) {
        return found;
      }
      awaitTurn();
    }
  }

  private static boolean equalsOnlyItself(Object key) {
    return key instanceof Long || key instanceof Integer || key instanceof UUID;
  }

  private Set<?> query(Set<K> keys) throws Exception {
    queries.increment();
    try {
      return new HashSet<>(confirmer.existing(List.copyOf(keys)));
    } finally {
      nextQueryAt = System.nanoTime() + pauseNanos;
    }
  }

  private void awaitTurn() {
    for (long left; (left = nextQueryAt - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(left);
    }
  }

  private void report(String what, Exception cause) {
    String problem = "the query that confirms a guard's misses " + what;
    failures.accept(new IllegalStateException(problem, cause));
    long now = System.nanoTime();
    if (now - nextWarningAt >= 0) {
      nextWarningAt = now + WARNING_NANOS;
      System.getLogger(LookupGuard.class.getName())
          .log(Level.WARNING, problem + "; its lookups go to the database one by one");
    }
  }
}
