package dev.bloomery.redis.internal.wire;

import dev.bloomery.redis.RedisFilterException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Circuit breaker: after a failure, calls fail at once until a background probe succeeds within
 * their deadline.
 */
public final class CircuitBreaker {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Supplier<CompletableFuture<?>> probe;
  private final long deadlineNanos;
  private final AtomicBoolean probing = new AtomicBoolean();
  private volatile @Nullable RuntimeException reason;
  private volatile long probeAt = System.nanoTime();

  public CircuitBreaker(Supplier<CompletableFuture<?>> probe, Duration deadline) {
    this.probe = probe;
    this.deadlineNanos = TimeUnit.NANOSECONDS.convert(deadline);
  }

  /** Makes a call, or throws the failure that opened the circuit. */
  public <T> T call(Supplier<T> call) {
    RuntimeException opened = reason;
    if (opened != null) {
      probeIfDue();
      throw opened;
    }
    try {
      return call.get();
    } catch (RedisFilterException failure) {
      reason = failure;
      probeIfDue();
      throw failure;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
  public void probeIfDue() {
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
