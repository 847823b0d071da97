package dev.bloomery.redis.internal.wire;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Batches concurrent calls into shared round trips, with no timer. A call that finds a lane free
 * goes at once, and a blocking one does so on its own thread. Others queue, and whichever lane
 * comes free takes them all as one batch.
 */
public final class CallQueue {
  /** With two, one batch is prepared while Redis works on the other. */
  private static final int LANES = 2;

  private static final int BATCH_KEYS = 2048;

  private final Dispatcher dispatcher;
  private final Function<long[], Step<Answers>> work;
  private final @Nullable Function<Throwable, RuntimeException> unknownOutcome;
  private final Queue<Call<?>> waiting = new ArrayDeque<>(0);
  private int busyLanes;

  /**
   * Makes a queue for one operation.
   *
   * @param unknownOutcome reports a call that was given up after it set out; null if it only reads
   */
  public CallQueue(
      Dispatcher dispatcher,
      Function<long[], Step<Answers>> work,
      @Nullable Function<Throwable, RuntimeException> unknownOutcome) {
    this.dispatcher = dispatcher;
    this.work = work;
    this.unknownOutcome = unknownOutcome;
  }

  /** Answers for one hash, blocking. */
  public Answers run(long hash) {
    long[] hashes = {hash};
    Call<Answers> call = null;
    synchronized (this) {
      if (busyLanes < LANES) {
        busyLanes++;
      } else {
        call = new Call<>(hashes, answers -> answers, true);
        waiting.add(call);
      }
    }
    if (call != null) {
      return call.await();
    }
    try {
      return dispatcher.run(work.apply(hashes));
    } finally {
      takeNextBatch();
    }
  }

  /** Answers for a range of hashes, blocking. Several make a batch of their own. */
  public void run(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    if (to - from == 1) {
      answers[from] = run(hashes[from]).first();
    } else if (to > from) {
      Answers all = dispatcher.run(work.apply(Arrays.copyOfRange(hashes, from, to)));
      System.arraycopy(all.each(), 0, answers, from, to - from);
    }
  }

  /** Queues a call without blocking. The hashes become the queue's. */
  public <T> CompletableFuture<T> submit(long[] hashes, Function<Answers, T> result) {
    if (hashes.length == 0) {
      return CompletableFuture.completedFuture(result.apply(new Answers(new boolean[0], true)));
    }
    try {
      dispatcher.options().backlog().enter(hashes.length);
    } catch (RejectedExecutionException full) {
      return CompletableFuture.failedFuture(full);
    }
    Call<T> call = new Call<>(hashes, result, false);
    synchronized (this) {
      waiting.add(call);
      if (busyLanes == LANES) {
        return call;
      }
      busyLanes++;
    }
    takeNextBatch();
    return call;
  }

  /** Gives the caller's lane to the calls that wait, or frees it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Each call has a future of its own.
  private void takeNextBatch() {
    List<Call<?>> batch = drain();
    if (batch.isEmpty()) {
      return;
    }
    long[] hashes = new long[batch.stream().mapToInt(call -> call.hashes.length).sum()];
    int at = 0;
    for (Call<?> call : batch) {
      System.arraycopy(call.hashes, 0, hashes, at, call.hashes.length);
      call.offset = at;
      at += call.hashes.length;
    }
    dispatcher
        .start(Step.attempt(() -> work.apply(hashes)))
        .whenComplete(
            (answers, failure) -> {
              // Blocked threads come first, so that their next calls can join the next batch.
              // Callbacks come last, so that a slow one holds up no lane.
              batch.stream()
                  .filter(call -> call.blocks)
                  .forEach(call -> call.end(answers, failure));
              takeNextBatch();
              batch.stream()
                  .filter(call -> !call.blocks)
                  .forEach(call -> call.end(answers, failure));
            });
  }

  private synchronized List<Call<?>> drain() {
    List<Call<?>> batch = new ArrayList<>(Math.min(waiting.size(), BATCH_KEYS));
    for (int keys = 0; keys < BATCH_KEYS && !waiting.isEmpty(); ) {
      Call<?> call = waiting.remove();
      if (call.withdrawn) {
        call.leaveBacklog();
      } else {
        call.started = true;
        keys += call.hashes.length;
        batch.add(call);
      }
    }
    if (batch.isEmpty()) {
      busyLanes--;
    }
    return batch;
  }

  /** A call that knows, when it is cancelled or times out, whether it may have run. */
  private final class Call<T> extends CompletableFuture<T> {
    final long[] hashes;
    final boolean blocks;
    private final Function<Answers, T> result;
    int offset;

    // Both are guarded by the queue's lock.
    boolean started;
    boolean withdrawn;

    Call(long[] hashes, Function<Answers, T> result, boolean blocks) {
      this.hashes = hashes;
      this.result = result;
      this.blocks = blocks;
    }

    void end(Answers answers, @Nullable Throwable failure) {
      leaveBacklog();
      if (failure == null) {
        complete(result.apply(answers.slice(offset, hashes.length)));
      } else {
        super.completeExceptionally(failure);
      }
    }

    void leaveBacklog() {
      if (!blocks) {
        dispatcher.options().backlog().leave(hashes.length);
      }
    }

    T await() {
      try {
        return get();
      } catch (InterruptedException interrupt) {
        completeExceptionally(Failures.ofInterrupt(interrupt));
      } catch (ExecutionException failed) {
        // It is thrown below, unwrapped.
      }
      try {
        return join();
      } catch (CompletionException failed) {
        throw failed.getCause() instanceof RuntimeException failure ? failure : failed;
      }
    }

    @Override
    public boolean cancel(boolean unused) {
      completeExceptionally(new CancellationException("the call was cancelled"));
      return isCancelled();
    }

    /** This is also how {@code orTimeout} ends a future. */
    @Override
    public boolean completeExceptionally(Throwable reason) {
      boolean mayHaveRun;
      synchronized (CallQueue.this) {
        mayHaveRun = started;
        withdrawn = !started;
      }
      return super.completeExceptionally(
          mayHaveRun && unknownOutcome != null ? unknownOutcome.apply(reason) : reason);
    }
  }
}
