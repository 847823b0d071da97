package dev.bloomery.cli.dedupe;

import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.AddableHashedFilter;
import dev.bloomery.DeduplicatingFilter;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.DaemonTasks;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.output.RowRouter;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.OpenFilter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pass of {@code dedupe}.
 *
 * <p>Reading can block for ever and cannot be interrupted, so it has a thread of its own. The
 * caller's thread stays free to save, between batches: every minute, at the end, after a fault, and
 * when the process is told to stop.
 */
public final class DedupeRun {
  private static final Duration CHECKPOINT = Duration.ofMinutes(1);

  /** How long a batch may take to get out before the output counts as stuck. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final AddableFilter<byte[]> filter;
  private final @Nullable Supplier<UnseenKeys> unseen;
  private final @Nullable StoredState state;
  private final RowRouter out;
  private final Console console;
  private final ReentrantLock batchLock = new ReentrantLock(true);
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private volatile boolean stopped;

  public DedupeRun(
      OpenFilter open, @Nullable FilterLocation location, RowRouter out, Console console)
      throws IOException {
    this.filter = open.addable();
    if (filter instanceof DeduplicatingFilter<byte[]> removing) {
      removing.disableRemoval();
    }
    this.unseen =
        filter instanceof AddableHashedFilter<byte[]> hashed
                && !open.type().can(Ability.FORGET)
                && UnseenKeys.PAYS
            ? () -> new UnseenKeys(hashed)
            : null;
    this.state = location == null ? null : new StoredState(open, location, out, console);
    this.out = out;
    this.console = console;
  }

  public void run(Input input, KeyFormat format) throws IOException {
    if (state != null) {
      console.onStop(() -> ended.complete(false));
    }
    try (Closeable finish = this::finish) {
      DaemonTasks.named("bloomery-dedupe").newThread(() -> read(input, format)).start();
      while (!awaitEnd()) {
        if (state != null && awaitPause()) {
          try (Closeable resume = batchLock::unlock) {
            state.save();
          }
        }
      }
    }
  }

  private void read(Input input, KeyFormat format) {
    try {
      // With a state, each batch is flushed as it is written.
      input.read(format, ReadPurpose.DEDUPE, this::pass, state == null ? out : () -> {});
      try (Closeable turn = takeTurn()) {
        if (state != null) {
          state.recover();
        }
        out.finish();
      }
      ended.complete(true);
    } catch (IOException | RuntimeException | Error failure) {
      ended.completeExceptionally(failure);
    }
  }

  private void pass(Batch batch) throws IOException {
    try (Closeable turn = takeTurn()) {
      if (state == null) {
        out.write(batch, unseen == null ? batch.addTo(filter) : batch.derived(unseen).add(batch));
      } else {
        state.pass(batch);
      }
    }
  }

  /** Keeps saves away until the result is closed. */
  private Closeable takeTurn() throws IOException {
    batchLock.lock();
    if (stopped) {
      batchLock.unlock();
      throw new InterruptedIOException("stopped");
    }
    return batchLock::unlock;
  }

  /** Returns whether the run has ended, or throws what ended it. */
  private boolean awaitEnd() throws IOException {
    try {
      ended.get(CHECKPOINT.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException stillRunning) {
      return false;
    } catch (InterruptedException e) {
      throw DaemonTasks.interrupted();
    } catch (ExecutionException failure) {
      throw DaemonTasks.unwrap(failure);
    }
  }

  private void finish() throws IOException {
    stopped = true;
    boolean stuck = !awaitPause();
    if (stuck) {
      out.abandon();
      batchLock.lock();
    }
    try (Closeable resume = batchLock::unlock;
        StoredState last = state) {
      if (last != null) {
        if (stuck && !last.readerGone()) {
          console.warn(
              "stopped while the output was stuck; its last line may be cut off, and comes again in the next run");
        }
        last.save();
      }
    }
  }

  /** Takes the lock between two batches, unless the one at hand does not end soon. */
  private boolean awaitPause() throws IOException {
    try {
      return batchLock.tryLock(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw DaemonTasks.interrupted();
    }
  }
}
