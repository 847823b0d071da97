package dev.bloomery.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One writer per file, across threads, class loaders and processes.
 *
 * <p>A lock has one or more <i>holds</i>: the first, and those of saves and mappings that are made
 * under it. It also guards the file's temporary siblings, and removes them when it is taken, when
 * it is released and when the JVM exits.
 */
public final class WriterLock implements Closeable {
  private static final Map<TargetFile, Holder> HELD = new HashMap<>();
  private static final long POLL_MILLIS = 10;

  /** Registered only while a lock is held, since a hook keeps its class loader alive. */
  private static final Thread EXIT_HOOK =
      new Thread(null, WriterLock::clearAtExit, "bloomery-temporary-files", 0, false);

  private static final class Holder {
    final TargetFile target;
    final LockFile file;
    Thread owner = Thread.currentThread();
    int holds;
    @Nullable WriterLock exclusive;
    boolean keptUntilExit;

    Holder(TargetFile target, LockFile file) {
      this.target = target;
      this.file = file;
    }
  }

  private final Holder holder;
  private boolean closed;

  private WriterLock(Holder holder) {
    this.holder = holder;
    holder.holds++;
  }

  /** Takes the lock, or joins the one that this thread took, or fails once patience runs out. */
  public static WriterLock acquire(Path path, Duration patience) throws IOException {
    return acquire(path, patience, true);
  }

  private static WriterLock acquire(Path path, Duration patience, boolean join) throws IOException {
    TargetFile target = TargetFile.of(path);
    long start = System.nanoTime();
    synchronized (HELD) {
      while (true) {
        Holder holder = HELD.containsKey(target) ? HELD.get(target) : tryLock(target);
        if (holder != null && holder.holds == 0) {
          holder.owner = Thread.currentThread();
          removeTemporaries(target);
          return new WriterLock(holder);
        }
        boolean ours = holder != null && holder.owner.equals(Thread.currentThread());
        if (holder != null && ours && join && holder.exclusive == null) {
          return new WriterLock(holder);
        }
        if (Duration.ofNanos(System.nanoTime() - start).compareTo(patience) >= 0) {
          throw new IOException(
              path + " is in use by another writer" + (ours ? ", which this thread opened" : ""));
        }
        try {
          HELD.wait(POLL_MILLIS);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw new InterruptedIOException("interrupted while waiting to write " + path);
        }
      }
    }
  }

  /** Takes the lock only when no one has it, not even this thread, which may run many tasks. */
  public static WriterLock acquireFirst(Path path, Duration patience) throws IOException {
    return acquire(path, patience, false);
  }

  /** Returns one more hold, for any thread, that shuts out all others until it is closed. */
  public WriterLock exclusiveHold() throws IOException {
    synchronized (HELD) {
      if (closed) {
        throw new IllegalStateException("the lock on " + target() + " is closed");
      }
      if (holder.exclusive != null) {
        throw new IOException(target() + " is in use by another writer");
      }
      WriterLock hold = new WriterLock(holder);
      hold.makeExclusive();
      return hold;
    }
  }

  /** Shuts out even this lock's own thread, until this hold is closed. */
  public void makeExclusive() {
    synchronized (HELD) {
      holder.exclusive = this;
    }
  }

  /** Returns the locked file, with symbolic links followed. */
  public Path target() {
    return holder.target.path();
  }

  /** Returns the name under which a replacement for the file may be built. */
  public Path draft() {
    return holder.target.draft();
  }

  @Override
  public void close() throws IOException {
    synchronized (HELD) {
      if (closed) {
        return;
      }
      closed = true;
      if (holder.exclusive == this) {
        holder.exclusive = null;
      }
      if (--holder.holds > 0) {
        return;
      }
      removeTemporaries(holder.target);
      if (!holder.keptUntilExit) {
        HELD.remove(holder.target);
        if (HELD.isEmpty()) {
          setExitHook(false);
        }
        holder.file.close();
      }
    }
  }

  private static @Nullable Holder tryLock(TargetFile target) throws IOException {
    LockFile file = LockFile.tryLock(target.path());
    if (file == null) {
      return null;
    }
    if (HELD.isEmpty()) {
      setExitHook(true);
    }
    Holder holder = new Holder(target, file);
    HELD.put(target, holder);
    return holder;
  }

  private static void removeTemporaries(TargetFile target) {
    // One that stays is in the way only of a writer who needs its name, and who then reports it.
    target.temporaries().forEach(temporary -> temporary.toFile().delete());
  }

  private static void setExitHook(boolean wanted) {
    try {
      if (wanted) {
        Runtime.getRuntime().addShutdownHook(EXIT_HOOK);
      } else {
        Runtime.getRuntime().removeShutdownHook(EXIT_HOOK);
      }
    } catch (IllegalStateException exiting) {
      // A save from a shutdown hook is waited for, and clears up after itself.
    }
  }

  /**
   * Another hook may be waiting for a save, so the files go only after all hooks have ended. The
   * lock is kept that long, or they could be another process's by then.
   */
  private static void clearAtExit() {
    synchronized (HELD) {
      for (Holder holder : HELD.values()) {
        if (holder.target.temporaries().stream().anyMatch(path -> path.toFile().exists())) {
          holder.keptUntilExit = true;
          // The first to be named is deleted last.
          LockFile.pathFor(holder.target.path()).toFile().deleteOnExit();
          holder.target.temporaries().forEach(path -> path.toFile().deleteOnExit());
        }
      }
    }
  }
}
