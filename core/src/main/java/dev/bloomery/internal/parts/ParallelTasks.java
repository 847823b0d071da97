package dev.bloomery.internal.parts;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Numbered tasks, shared between the calling thread and others that end before it returns. */
final class ParallelTasks<R> {
  /** Does tasks on one thread. */
  interface Worker<R> {
    R run(int task) throws IOException;
  }

  private final Supplier<Worker<R>> workers;
  private final AtomicReferenceArray<R> results;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  private ParallelTasks(int tasks, Supplier<Worker<R>> workers) {
    this.workers = workers;
    this.results = new AtomicReferenceArray<>(tasks);
  }

  /** Returns the results in order. After a failure or an interrupt, no more tasks are begun. */
  static <R> List<R> run(int tasks, int threads, Supplier<Worker<R>> workers) throws IOException {
    ParallelTasks<R> job = new ParallelTasks<>(tasks, workers);
    List<Thread> others = new ArrayList<>();
    for (int i = 1; i < Math.min(threads, tasks); i++) {
      Thread other = new Thread(job::work, "bloomery-build-" + i);
      other.start();
      others.add(other);
    }
    job.work();
    others.forEach(ParallelTasks::await);

    Throwable first = job.failure.get();
    if (first instanceof IOException checked) {
      throw checked;
    } else if (first instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (first instanceof Error error) {
      throw error;
    }
    return IntStream.range(0, tasks).mapToObj(job.results::get).toList();
  }

  static InterruptedIOException interrupted() {
    return new InterruptedIOException("the build was interrupted");
  }

  private void work() {
    try {
      Worker<R> worker = workers.get();
      for (int task;
          failure.get() == null && (task = next.getAndIncrement()) < results.length(); ) {
        if (Thread.currentThread().isInterrupted()) {
          throw interrupted();
        }
        results.set(task, worker.run(task));
      }
    } catch (IOException | RuntimeException | Error thrown) {
      failure.compareAndSet(null, thrown);
    }
  }

  /** The thread is on its last task by now, so an interrupt is kept for later. */
  private static void await(Thread other) {
    boolean interrupted = false;
    while (other.isAlive()) {
      try {
        other.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
