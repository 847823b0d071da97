package dev.bloomery.redis.internal.client;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Transport;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Requests through a client that may still have to connect. */
public record DeferredTransport(Supplier<CompletableFuture<Transport>> connection)
    implements Transport {

  @Override
  public void exchange(List<? extends Request> requests) {
    Transport connected;
    try {
      connected = await();
    } catch (RedisFilterException outage) {
      requests.forEach(request -> request.fail(outage));
      return;
    }
    connected.exchange(requests);
  }

  @Override
  public CompletableFuture<?> exchangeAsync(List<? extends Request> requests) {
    CompletableFuture<Transport> link = connection.get();
    return link.handle((connected, failure) -> Optional.ofNullable(failure))
        .thenCompose(
            failure -> {
              if (failure.isEmpty()) {
                return link.join().exchangeAsync(requests).thenApply(done -> true);
              }
              RedisFilterException outage = outage(failure.get());
              requests.forEach(request -> request.fail(outage));
              return CompletableFuture.completedFuture(false);
            });
  }

  /** What is right for a cluster is right for one server too, so that is the guess until then. */
  @Override
  public boolean isCluster() {
    CompletableFuture<Transport> link = connection.get();
    return !link.isDone() || link.isCompletedExceptionally() || link.join().isCluster();
  }

  @Override
  public boolean canWait() {
    return false;
  }

  @Override
  public List<Scanner> scanners() {
    return await().scanners();
  }

  private Transport await() {
    try {
      return connection.get().join();
    } catch (CompletionException failure) {
      throw outage(failure);
    }
  }

  private static RedisFilterException outage(Throwable failure) {
    return Failures.ofOutage(
        failure instanceof CompletionException
            ? Objects.requireNonNullElse(failure.getCause(), failure)
            : failure);
  }
}
