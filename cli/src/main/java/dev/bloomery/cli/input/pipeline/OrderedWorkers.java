package dev.bloomery.cli.input.pipeline;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Takes pieces of work through three steps on all cores. Pieces are filled one at a time, prepared
 * all at once, and delivered one at a time in the order of their filling, none after a failure.
 *
 * <p>No thread has a step of its own. Whichever finds the oldest piece ready delivers it and all
 * ready ones after it, while the others fill and prepare. So the cores stay busy whichever step is
 * slowest, and a piece mostly stays in one core's cache.
 */
final class OrderedWorkers<T> {
  /** The steps. */
  interface Work<T> {
    T create();

    /** Returns false, leaving the piece unused, if there is no more work. */
    boolean fill(T piece);

    void prepare(T piece);

    void deliver(T piece) throws IOException;
  }

  /** Beyond this, more threads would only wait for the steps that go one at a time. */
  private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

  private static final int MOST_PIECES = 2 * THREADS + 2;

  /** A short input is done before more threads would pay. */
  private static final int PIECES_ALONE = 4;

  private static final class Slot<T> {
    final T piece;
    boolean ready;

    Slot(T piece) {
      this.piece = piece;
    }
  }

  private final Work<T> work;
  private final Object filling = new Object();

  /** Guarded by {@link #filling}. */
  private boolean exhausted;

  // These are guarded by this.
  private final Deque<Slot<T>> queue = new ArrayDeque<>();
  private final Deque<T> spare = new ArrayDeque<>();
  private boolean delivering;
  private @Nullable Throwable failure;

  OrderedWorkers(Work<T> work) {
    this.work = work;
  }

  /** Does all the work. Unless it is interrupted, no step is under way once it has ended. */
  void run() throws IOException {
    List<Thread> helpers = new ArrayList<>();
    if (takePart(PIECES_ALONE)) {
      for (int i = 1; i < THREADS; i++) {
        Thread helper =
            DaemonTasks.named("bloomery-input").newThread(() -> takePart(Long.MAX_VALUE));
        helper.start();
        helpers.add(helper);
      }
      takePart(Long.MAX_VALUE);
    }
    try {
      for (Thread helper : helpers) {
        helper.join();
      }
    } catch (InterruptedException e) {
      fail(DaemonTasks.interrupted());
    }
    awaitDelivery();
  }

  /** Waits until all filled pieces are delivered, or throws what stopped them. */
  synchronized void awaitDelivery() throws IOException {
    awaitQueue(0);
    if (failure != null) {
      throw DaemonTasks.unwrap(new ExecutionException(failure));
    }
  }

  /** Works on up to so many pieces, and returns whether there may be more. */
  private boolean takePart(long pieces) {
    try {
      for (long i = 0; i < pieces; i++) {
        Slot<T> slot = fill();
        if (slot == null) {
          return false;
        }
        work.prepare(slot.piece);
        for (Slot<T> next = claim(slot); next != null; next = advance()) {
          work.deliver(next.piece);
        }
      }
      return true;
    } catch (IOException | RuntimeException | Error e) {
      fail(e);
      return false;
    }
  }

  private @Nullable Slot<T> fill() {
    synchronized (filling) {
      T piece = exhausted ? null : emptyPiece();
      // It stays set if the step throws.
      exhausted = true;
      if (piece == null || !work.fill(piece)) {
        return null;
      }
      exhausted = false;
      Slot<T> slot = new Slot<>(piece);
      synchronized (this) {
        queue.add(slot);
      }
      return slot;
    }
  }

  private synchronized @Nullable T emptyPiece() {
    awaitQueue(MOST_PIECES - 1);
    if (failure != null) {
      return null;
    }
    return spare.isEmpty() ? work.create() : spare.pop();
  }

  /** Marks a piece as ready, and returns the first that its thread is to deliver. */
  private synchronized @Nullable Slot<T> claim(Slot<T> slot) {
    slot.ready = true;
    return delivering ? null : oldestIfReady();
  }

  private synchronized @Nullable Slot<T> advance() {
    spare.push(queue.remove().piece);
    notifyAll();
    return oldestIfReady();
  }

  private @Nullable Slot<T> oldestIfReady() {
    Slot<T> oldest = queue.peek();
    delivering = failure == null && oldest != null && oldest.ready;
    return delivering ? oldest : null;
  }

  private synchronized void awaitQueue(int most) {
    try {
      while (failure == null && queue.size() > most) {
        wait();
      }
    } catch (InterruptedException e) {
      fail(DaemonTasks.interrupted());
    }
  }

  private synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
    notifyAll();
  }
}
