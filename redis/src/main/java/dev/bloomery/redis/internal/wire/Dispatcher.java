package dev.bloomery.redis.internal.wire;

import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Request.Wait;
import dev.bloomery.redis.internal.wire.Step.Nothing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests until they are answered: it loads scripts, waits out restarts and dropped
 * connections, and has replicas confirm writes. Every request is safe to send again.
 *
 * @param reached whether Redis has ever answered; until then an outage may be a wrong address
 */
public record Dispatcher(Transport transport, Options options, AtomicBoolean reached) {
  /** Enough to use up a pool of connections that the server dropped while they were idle. */
  private static final int PROMPT_RETRIES = 16;

  private static final long PROMPT_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final String REROUTED =
      "a redirect or a reconnection came between the write and its WAIT";

  public Dispatcher(Transport transport) {
    this(transport, Options.defaults(), new AtomicBoolean());
  }

  public Dispatcher with(Options changed) {
    return new Dispatcher(transport, changed, reached);
  }

  public <T> T run(Step<T> step) {
    return BlockingDriver.run(transport, step);
  }

  public <T> CompletableFuture<T> start(Step<T> step) {
    return AsyncDriver.start(transport, step);
  }

  /** Sends one request and returns its reply, blocking. */
  public byte[] call(Request request) {
    return run(send(request));
  }

  public Step<byte[]> send(Request request) {
    return send(List.of(request)).map(sent -> request.reply());
  }

  /** Returns a step that ends when every request has its reply, or fails. */
  public Step<Nothing> send(List<? extends Request> requests) {
    return requests.isEmpty() ? Step.done() : trip(requests, System.nanoTime(), 0);
  }

  private Step<Nothing> trip(List<? extends Request> requests, long startNanos, int retries) {
    requests.forEach(Request::reset);
    Map<ByteBuffer, Wait> waits = waitsFor(requests);
    List<? extends Request> all =
        waits.isEmpty()
            ? requests
            : Stream.concat(requests.stream(), waits.values().stream()).toList();
    return Step.send(all)
        .andThen(
            () -> {
              if (!waits.isEmpty()) {
                requests.forEach(request -> confirm(request, waits.get(nodeOf(request))));
              }
              return retryFailed(requests, startNanos, retries);
            });
  }

  private Step<Nothing> retryFailed(List<? extends Request> sent, long startNanos, int retries) {
    List<Request> failed = new ArrayList<>();
    for (Request request : sent) {
      if (!request.isAnswered()) {
        failed.add(request);
      }
    }
    if (failed.size() < sent.size()) {
      noteReached();
    }
    if (failed.isEmpty()) {
      return Step.done();
    }
    long elapsed = System.nanoTime() - startNanos;
    for (Request request : failed) {
      RedisFilterException failure = Objects.requireNonNull(request.failure());
      if (failure.refusal().isPresent()) {
        noteReached();
      }
      if (request instanceof Run run
          && Failures.isRefusal(failure, "NOSCRIPT")
          && !run.withSource) {
        run.withSource = true;
      } else if (!failure.isTransient() || !hasPatienceLeft(elapsed, retries)) {
        throw failure;
      }
    }
    // Pauses grow with the outage, so they add a tenth to it at most.
    Step<Nothing> pause =
        retries < PROMPT_RETRIES
            ? Step.done()
            : Step.pause(Math.min(elapsed / 10, LONGEST_PAUSE_NANOS));
    return pause.andThen(() -> trip(failed, startNanos, retries + 1));
  }

  private void noteReached() {
    if (!reached.get()) {
      reached.set(true);
    }
  }

  private boolean hasPatienceLeft(long elapsedNanos, int retries) {
    // However long its reply took to get lost, a request is sent again once.
    return retries == 0
        || (retries < PROMPT_RETRIES && elapsedNanos < PROMPT_NANOS)
        || (reached.get() && elapsedNanos < TimeUnit.NANOSECONDS.convert(options.patience()));
  }

  private Map<ByteBuffer, Wait> waitsFor(List<? extends Request> requests) {
    if (options.replicas() == 0) {
      return Map.of();
    }
    Map<ByteBuffer, Wait> waits = new LinkedHashMap<>();
    for (Request request : requests) {
      if (request instanceof Run run && run.needsReplicas) {
        waits.putIfAbsent(
            nodeOf(run),
            new Wait(run.key, options.replicas(), options.replicaTimeout().toMillis()));
      }
    }
    return waits;
  }

  /** Returns something that is equal only for requests that go to one node. */
  private ByteBuffer nodeOf(Request request) {
    return ByteBuffer.wrap(transport.isCluster() ? request.key : Bytes.NONE);
  }

  /** Takes a write's reply away again, unless the replicas have the write. */
  private void confirm(Request write, @Nullable Wait wait) {
    if (wait == null || !write.isAnswered()) {
      return;
    }
    RedisFilterException failure = wait.failure();
    if (failure != null) {
      write.fail(failure);
    } else if (write.wasRerouted() || wait.wasRerouted()) {
      // WAIT speaks only for its own connection.
      write.fail(new RedisFilterException(REROUTED, null, null, true));
    } else if (Bytes.parseDecimal(wait.reply()) < wait.replicas) {
      String shortfall =
          "%s of %s replicas confirmed the write within %s ms"
              .formatted(Bytes.parseText(wait.reply()), wait.replicas, wait.timeoutMillis);
      write.fail(new RedisFilterException(shortfall));
    }
  }
}
