package dev.bloomery.cli.input.pipeline;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/** Daemon threads, and waits that rethrow a task's failure on the calling thread. */
public final class DaemonTasks {
  private DaemonTasks() {}

  /** Makes threads that do not keep the process alive. */
  public static ThreadFactory named(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Waits for work to end, and throws what it threw. */
  public static void await(Future<?> work) throws IOException {
    try {
      work.get();
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException failure) {
      throw unwrap(failure);
    }
  }

  /** Returns the I/O failure that ended some work, or throws its unchecked one. */
  public static IOException unwrap(ExecutionException wrapper) {
    if (wrapper.getCause() instanceof IOException failure) {
      return failure;
    } else if (wrapper.getCause() instanceof RuntimeException failure) {
      throw failure;
    }
    throw (Error) Objects.requireNonNull(wrapper.getCause());
  }

  /** Keeps an interrupt for the thread's later waits, and returns it as a failure. */
  public static InterruptedIOException interrupted() {
    Thread.currentThread().interrupt();
    return new InterruptedIOException("interrupted");
  }
}
