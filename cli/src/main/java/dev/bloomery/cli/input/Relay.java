package dev.bloomery.cli.input;

import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Passes batches to their consumer on a second thread, once the input has proved long, so that
 * reading and hashing overlap with the filter's cache misses and the output. The consumer still
 * gets the batches one at a time and in order, and none after it has failed.
 */
final class Relay implements Batch.Consumer, Flushable, Closeable {
  /** A short input is done before a second thread would pay. */
  private static final int DIRECT_BATCHES = 8;

  private static final int MOST_PENDING = 8;

  /** Text beyond this has an unusually long row, which is not worth the memory of a copy. */
  private static final int MOST_COPIED_BYTES = 1 << 20;

  private record Pending(Batch copy, Future<?> done) {}

  private final Batch.Consumer consumer;
  private final Flushable idle;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private final Deque<Batch> spare = new ArrayDeque<>();
  private @Nullable ExecutorService worker;
  private long batches;

  /** Read and written by the worker alone. */
  private boolean failed;

  Relay(Batch.Consumer consumer, Flushable idle) {
    this.consumer = consumer;
    this.idle = idle;
  }

  @Override
  public void accept(Batch batch) throws IOException {
    if (++batches <= DIRECT_BATCHES || batch.textBytes() > MOST_COPIED_BYTES) {
      awaitAll();
      consumer.accept(batch);
      return;
    }
    if (worker == null) {
      worker = Executors.newSingleThreadExecutor(Background.named("bloomery-relay"));
    }
    if (pending.size() == MOST_PENDING) {
      awaitOldest();
    }
    Batch copy = spare.isEmpty() ? new Batch() : spare.pop();
    copy.copyFrom(batch);
    Future<?> done =
        worker.submit(
            () -> {
              consume(copy);
              return null;
            });
    pending.add(new Pending(copy, done));
  }

  /** Waits for the consumer to catch up, and then flushes its output. */
  @Override
  public void flush() throws IOException {
    awaitAll();
    idle.flush();
  }

  @Override
  public void close() throws IOException {
    try {
      awaitAll();
    } finally {
      if (worker != null) {
        worker.shutdown();
      }
    }
  }

  private void consume(Batch copy) throws IOException {
    if (!failed) {
      failed = true;
      consumer.accept(copy);
      failed = false;
    }
  }

  private void awaitAll() throws IOException {
    while (!pending.isEmpty()) {
      awaitOldest();
    }
  }

  private void awaitOldest() throws IOException {
    Pending oldest = pending.remove();
    Background.await(oldest.done);
    spare.push(oldest.copy);
  }
}
