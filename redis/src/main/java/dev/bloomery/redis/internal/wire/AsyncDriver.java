package dev.bloomery.redis.internal.wire;

import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs steps on whichever thread ends each round trip or pause, and never waits itself. */
final class AsyncDriver<T> {
  private final Transport transport;
  private final CompletableFuture<T> result = new CompletableFuture<>();

  private AsyncDriver(Transport transport) {
    this.transport = transport;
  }

  static <T> CompletableFuture<T> start(Transport transport, Step<T> first) {
    AsyncDriver<T> driver = new AsyncDriver<>(transport);
    driver.run(() -> first);
    return driver.result;
  }

  private void run(Supplier<Step<T>> next) {
    try {
      Step<T> step = next.get();
      if (step instanceof Step.Send<T> send) {
        resumeAfter(transport.exchangeAsync(send.requests()), send.continuation());
      } else if (step instanceof Step.Pause<T> pause) {
        resumeAfter(timer(pause.nanos()), pause.continuation());
      } else if (step instanceof Step.Failed<T> failed) {
        result.completeExceptionally(failed.failure());
      } else {
        result.complete(((Step.Done<T>) step).value());
      }
    } catch (RuntimeException | Error failure) {
      // No caller is on this stack, so whoever waits for the result must be told.
      result.completeExceptionally(failure);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // run() reports every failure through the result.
  private void resumeAfter(CompletableFuture<?> event, Step.Continuation<Nothing, T> continuation) {
    event
        .<Step<Nothing>>handle(
            (unused, e) -> e == null ? Step.done() : Step.fail(Failures.ofClient(e)))
        .thenAccept(ended -> run(() -> continuation.after(ended)));
  }

  private static CompletableFuture<?> timer(long nanos) {
    return new CompletableFuture<>()
        .completeOnTimeout(Nothing.NOTHING, nanos, TimeUnit.NANOSECONDS);
  }
}
