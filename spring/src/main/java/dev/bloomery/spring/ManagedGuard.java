package dev.bloomery.spring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.bloomery.FilterStats;
import dev.bloomery.guard.GuardStatus;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.spring.internal.config.Declaration;
import dev.bloomery.spring.internal.config.Declaration.GuardSettings;
import dev.bloomery.spring.internal.config.KeyConverter;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A guard, and the threads that watch and rebuild it. Every instance watches a shared filter, and
 * the first that begins a rebuild does it for all. Monitoring reads what was last seen, and so
 * never waits for Redis.
 */
final class ManagedGuard<K> {
  private static final Log LOG = LogFactory.getLog(ManagedGuard.class);
  private static final long WATCH_MILLIS = 500;
  private static final long FILL_NANOS = SECONDS.toNanos(10);

  /** Rebuilds that do not help are tried at doubling intervals, up to 2^this seconds. */
  private static final int MOST_DOUBLINGS = 6;

  final Declaration declared;
  final GuardSettings settings;
  final KeyConverter<K> type;
  final LookupGuard<K> guard;
  final AtomicLong rebuilds = new AtomicLong();
  final AtomicLong rebuildNanos = new AtomicLong();
  final AtomicLong failedRebuilds = new AtomicLong();

  /** Null while the filter does not answer. */
  volatile @Nullable GuardStatus status;

  volatile @Nullable FilterStats fill;
  volatile @Nullable String outage;
  volatile @Nullable String rebuildFailure;

  private final AtomicBoolean requested = new AtomicBoolean();

  /** Whether a requested rebuild has failed. It is tried again, with pauses, until one succeeds. */
  private volatile boolean owed;

  private volatile boolean rebuildingHere;
  private volatile long retryAt = System.nanoTime();
  private @Nullable ScheduledExecutorService threads;

  // The watcher alone uses these.
  private long filledAt;
  private int fruitlessTries;
  private boolean seenAsDeclared;

  ManagedGuard(Declaration declared, KeyConverter<K> type, LookupGuard<K> guard) {
    this.declared = declared;
    this.settings = Objects.requireNonNull(declared.guard);
    this.type = type;
    this.guard = guard;
    guard.setShadow(settings.given().shadow());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The watcher catches its own failures.
  synchronized void start(KeySource<?> source) {
    ScheduledExecutorService pool =
        Executors.newScheduledThreadPool(2, Daemons.named(declared.name));
    rebuildingHere = false;
    pool.scheduleWithFixedDelay(() -> watch(pool, source), 0, WATCH_MILLIS, MILLISECONDS);
    threads = pool;
  }

  /** Gives a running rebuild a moment to clean up, so that another instance can take over. */
  synchronized void stop() {
    if (threads != null) {
      threads.shutdownNow();
      try {
        threads.awaitTermination(2, SECONDS);
      } catch (InterruptedException interrupt) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Returns whether a write must fail if the filter does not get its keys. */
  boolean reliesOnWrites() {
    return !settings.given().confirm();
  }

  /** Asks for a rebuild that begins after this call. */
  void requestRebuild() {
    requested.set(true);
  }

  private void watch(ScheduledExecutorService pool, KeySource<?> source) {
    try {
      boolean busy = rebuildingHere;
      GuardStatus now = look();
      String reason = reasonToRebuild(now);
      if (reason == null) {
        fruitlessTries = 0;
      } else if (!busy && !now.rebuilding() && (requested.get() || isPast(retryAt))) {
        long pause = SECONDS.toNanos(1L << Math.min(fruitlessTries++, MOST_DOUBLINGS));
        rebuildingHere = true;
        pool.execute(() -> rebuild(source, reason, pause));
      }
    } catch (RuntimeException failure) {
      if (outage == null && !pool.isShutdown()) {
        LOG.warn("Guard '" + declared.name + "' passes every lookup: " + failure.getMessage());
      }
      outage = String.valueOf(failure.getMessage());
      status = null;
    }
  }

  private GuardStatus look() {
    GuardStatus before = status;
    GuardStatus now = guard.status();
    if (!now.equals(before) || isPast(filledAt + FILL_NANOS)) {
      FilterStats old = fill;
      FilterStats measured = guard.fill().orElse(null);
      if (isOverfull(measured) && !isOverfull(old) && !now.rebuilding()) {
        LOG.warn("Guard '" + declared.name + "' is overfull: " + measured);
      }
      fill = measured;
      filledAt = System.nanoTime();
    }
    if (outage != null) {
      LOG.info("Guard '" + declared.name + "' has its filter back");
    }
    outage = null;
    status = now;
    return now;
  }

  private @Nullable String reasonToRebuild(GuardStatus now) {
    // Only until then, or two versions of a service would rebuild in turns during a deployment.
    seenAsDeclared |= now.asDeclared();
    Duration every = settings.rebuildEvery();
    Instant last = now.rebuiltAt();
    if (requested.get() || owed) {
      return "it was asked to";
    } else if (!now.loaded()) {
      return last == null ? "it is empty" : "it may have lost keys";
    } else if (!seenAsDeclared) {
      return "its properties have changed";
    } else if (isOverfull(fill) && !settings.given().fixedCapacity()) {
      return "it is overfull";
    }
    boolean due = every != null && last != null && last.plus(every).isBefore(Instant.now());
    return due ? "it is due" : null;
  }

  private void rebuild(KeySource<?> source, String reason, long pauseNanos) {
    long started = System.nanoTime();
    if (requested.getAndSet(false)) {
      owed = true;
    }
    AtomicBoolean scanning = new AtomicBoolean();
    LookupGuard.Scan<K, Exception> scan =
        keys -> {
          scanning.set(true);
          source.forEachKey(value -> handOver(value, keys));
          scanning.set(false);
        };
    try {
      long keys =
          settings.given().fixedCapacity()
              ? guard.rebuild(declared.plan.capacity(), scan)
              : guard.rebuild(scan);
      long nanos = System.nanoTime() - started;
      rebuildNanos.addAndGet(nanos);
      rebuilds.incrementAndGet();
      rebuildFailure = null;
      owed = false;
      LOG.info(
          "Guard '%s' was filled with %d keys in %d ms, because %s"
              .formatted(declared.name, keys, nanos / 1_000_000, reason));
    } catch (InterruptedException | CancellationException stopped) {
      LOG.debug("The rebuild of '" + declared.name + "' was stopped");
    } catch (Exception | Error failure) {
      if (failure instanceof IllegalStateException && !scanning.get()) {
        LOG.debug("Another instance began to rebuild '" + declared.name + "' first");
      } else if (!Thread.currentThread().isInterrupted()) {
        failedRebuilds.incrementAndGet();
        rebuildFailure = failure.toString();
        LOG.error("Guard '" + declared.name + "' could not be rebuilt", failure);
      }
    } finally {
      retryAt = System.nanoTime() + pauseNanos;
      rebuildingHere = false;
    }
  }

  /** A null is no key: a lookup of one always passes. */
  private void handOver(@Nullable Object value, Consumer<K> keys) {
    if (Thread.interrupted()) {
      throw new CancellationException("the application is stopping");
    }
    if (value != null) {
      keys.accept(type.convert(value));
    }
  }

  private static boolean isOverfull(@Nullable FilterStats stats) {
    return stats != null && stats.overCapacity();
  }

  private static boolean isPast(long nanoTime) {
    return System.nanoTime() - nanoTime >= 0;
  }
}
