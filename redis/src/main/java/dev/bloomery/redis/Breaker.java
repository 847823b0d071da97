package dev.bloomery.redis;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spares calls the wait for a server that has just failed one. No call is sacrificed to find out
 * whether it is back: a probe runs beside them, and must be answered within their deadline.
 */
final class Breaker {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Supplier<CompletableFuture<?>> probe;
  private final long deadlineNanos;
  private final AtomicBoolean probing = new AtomicBoolean();
  private volatile @Nullable RuntimeException reason;
  private volatile long probeAt = System.nanoTime();

  Breaker(Supplier<CompletableFuture<?>> probe, Duration deadline) {
    this.probe = probe;
    this.deadlineNanos = TimeUnit.NANOSECONDS.convert(deadline);
  }

  /** Throws the failure that opened it, unless it is closed. */
  void check() {
    RuntimeException failure = reason;
    if (failure != null) {
      probeIfDue();
      throw failure;
    }
  }

  void open(RuntimeException failure) {
    reason = failure;
    probeIfDue();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
  void probeIfDue() {
    long started = System.nanoTime();
    if (reason == null || started - probeAt < 0 || probing.get() || probing.getAndSet(true)) {
      return;
    }
    probe
        .get()
        .whenComplete(
            (answer, failure) -> {
              long now = System.nanoTime();
              if (failure == null && now - started <= deadlineNanos) {
                reason = null;
              }
              probeAt = started + PAUSE_NANOS;
              probing.set(false);
            });
  }
}
