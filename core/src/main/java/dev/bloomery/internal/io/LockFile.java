package dev.bloomery.internal.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * The system's lock on {@code NAME.lock}, a sibling because saving replaces the filter's own file.
 *
 * <p>The system drops a process's lock when any of its descriptors for that file closes. So a JVM
 * must not open a lock file that it holds, and it notes those in the system properties: the one map
 * that every class loader shares.
 */
final class LockFile implements Closeable {
  private static final String PROPERTY = "dev.bloomery.lock:";

  private final Path path;
  private @Nullable FileChannel locked;
  private @Nullable FileChannel second;

  private LockFile(Path path) {
    this.path = path;
  }

  static Path pathFor(Path target) {
    return target.resolveSibling(target.getFileName() + ".lock");
  }

  /** Returns the lock of a file, or null if it is taken. */
  static synchronized @Nullable LockFile tryLock(Path target) throws IOException {
    Path path = pathFor(target);
    if (System.getProperties().putIfAbsent(PROPERTY + path, "held") != null) {
      return null;
    }
    LockFile file = new LockFile(path);
    // A pending interrupt would close the channels.
    boolean interrupted = Thread.interrupted();
    boolean taken = false;
    try {
      taken = file.take(target);
      return taken ? file : null;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
      if (!taken) {
        file.release();
      }
    }
  }

  @Override
  public void close() throws IOException {
    // Where an open file cannot be deleted it stays, and the next writer uses it again.
    path.toFile().delete();
    release();
  }

  private boolean take(Path target) throws IOException {

    try {
      Ownership.share(Files.createFile(path), target);
    } catch (FileAlreadyExistsException exists) {
      checkRegular();
    }
    try {
      return lock(false);
    } catch (AccessDeniedException anotherUsers) {
      return removeIfFree() && take(target);
    }
  }

  /** Removes a lock file that another user's dead process left, and that we may only read. */
  private boolean removeIfFree() throws IOException {
    // A shared lock keeps writers out, and the lock file's own lock keeps other removers out.
    try (LockFile removing = tryLock(path)) {
      if (removing == null || !lock(true)) {
        return false;
      }
      Files.delete(path);
      closeChannels();
      return true;
    }
  }

  private boolean lock(boolean shared) throws IOException {
    try {
      locked = open(shared);
      if (locked.tryLock(0, Long.MAX_VALUE, shared) == null) {
        return false;
      }
      // The last holder may have deleted the file since we opened it. The path still leads to it
      // if a second channel runs into our own lock.
      second = open(shared);
      if (!overlaps(second)) {
        return false;
      }
      // Spares a file like Cargo.lock, which only has a lock file's name.
      if (locked.size() > 0) {
        throw namesake("holds data");
      }
      return true;
    } catch (NoSuchFileException | OverlappingFileLockException releasedOrTaken) {
      return false;
    }
  }

  private FileChannel open(boolean shared) throws IOException {
    return FileChannel.open(path, READ, shared ? READ : WRITE, NOFOLLOW_LINKS);
  }

  /** Returns whether this JVM has a lock on a channel's file. */
  private static boolean overlaps(FileChannel channel) throws IOException {
    try (FileLock unused = channel.tryLock(0, Long.MAX_VALUE, true)) {
      return false;
    } catch (OverlappingFileLockException ours) {
      return true;
    }
  }

  private void checkRegular() throws IOException {
    try {
      if (!Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS).isRegularFile()) {
        throw namesake("is not a regular file");
      }
    } catch (NoSuchFileException justReleased) {
      // Opening it fails likewise, and the caller tries again.
    }
  }

  private IOException namesake(String problem) {
    return new IOException(
        path + " " + problem + ", but its name is needed for a lock; rename it or the filter");
  }

  private void release() throws IOException {
    try {
      closeChannels();
    } finally {
      System.getProperties().remove(PROPERTY + path);
    }
  }

  private void closeChannels() throws IOException {
    try (FileChannel unusedLocked = locked;
        FileChannel unusedSecond = second) {
      locked = null;
      second = null;
    }
  }
}
