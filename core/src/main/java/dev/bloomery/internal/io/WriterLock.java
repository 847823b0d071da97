package dev.bloomery.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One writer per file, across threads and processes.
 *
 * <p>The lock is on a sibling file, because saving replaces the filter's own. The system drops a
 * process's lock when any of its descriptors for that file closes, so a registry keeps this JVM
 * from opening it twice.
 */
public final class WriterLock implements Closeable {
  private static final Map<Path, Holder> HELD = new HashMap<>();
  private static final long POLL_MILLIS = 10;
  private static final int TOKENS = 1 << 16;

  private static final class Holder {
    final RandomAccessFile file;
    final Thread owner = Thread.currentThread();
    int holds;
    @Nullable WriterLock exclusive;

    Holder(RandomAccessFile file) {
      this.file = file;
    }
  }

  private final Path target;
  private final Holder holder;
  private boolean closed;

  private WriterLock(Path target, Holder holder) {
    this.target = target;
    this.holder = holder;
    holder.holds++;
  }

  /** Takes the lock, which its thread may take again, or fails once patience runs out. */
  public static WriterLock acquire(Path path, Duration patience) throws IOException {
    Path target = resolve(path);
    long start = System.nanoTime();
    synchronized (HELD) {
      while (true) {
        Holder holder = HELD.get(target);
        if (holder == null) {
          RandomAccessFile file = new RandomAccessFile(lockFile(target).toFile(), "rw");
          if (lockOrClose(file, lockFile(target))) {
            holder = new Holder(file);
            HELD.put(target, holder);
          }
        }
        if (holder != null
            && holder.owner.equals(Thread.currentThread())
            && holder.exclusive == null) {
          return new WriterLock(target, holder);
        }
        if (Duration.ofNanos(System.nanoTime() - start).compareTo(patience) >= 0) {
          throw new IOException(path + " is in use by another writer");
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

  /** Shuts out even this lock's own thread, until this hold is closed. */
  public void makeExclusive() {
    synchronized (HELD) {
      holder.exclusive = this;
    }
  }

  /** Returns the locked file, with symbolic links followed. */
  public Path target() {
    return target;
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
      if (--holder.holds == 0) {
        HELD.remove(target);
        try (RandomAccessFile unused = holder.file) {
          // Where an open file cannot be deleted it stays, and the next writer uses it again.
          lockFile(target).toFile().delete();
        }
      }
    }
  }

  private static boolean lockOrClose(RandomAccessFile file, Path path) throws IOException {
    boolean locked = false;
    try {
      if (file.getChannel().tryLock() != null) {
        checkBlank(file, path);
        // The last holder may have deleted this file since we opened it. A random length shows
        // whether the path still leads here, without opening it again.
        long token = ThreadLocalRandom.current().nextLong(1, TOKENS);
        file.setLength(token);
        locked = path.toFile().length() == token;
        file.setLength(0);
      }
      return locked;
    } finally {
      if (!locked) {
        file.close();
      }
    }
  }

  /** Spares a file like Cargo.lock, which only has a lock file's name. Ours hold at most zeros. */
  private static void checkBlank(RandomAccessFile file, Path path) throws IOException {
    byte[] content = new byte[(int) Math.min(file.length(), TOKENS)];
    file.readFully(content);
    if (content.length == TOKENS || !Arrays.equals(content, new byte[content.length])) {
      throw new IOException(
          path + " holds data, but its name is needed for a lock; rename it or the filter");
    }
  }

  private static Path resolve(Path path) throws IOException {
    if (Files.exists(path)) {
      if (!Files.isRegularFile(path)) {
        throw new IOException(path + " is not a regular file");
      }
      return path.toRealPath();
    }
    Path folder = path.toAbsolutePath().resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(folder.toString(), null, "no such folder");
    }
    return folder.toRealPath().resolve(path.getFileName());
  }

  private static Path lockFile(Path target) {
    return target.resolveSibling(target.getFileName() + ".lock");
  }
}
