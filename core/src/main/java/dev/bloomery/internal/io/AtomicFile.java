package dev.bloomery.internal.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Replaces a file so that a crash at any moment leaves the whole old one or the whole new one. */
public final class AtomicFile {
  // Enough for another save to finish, while a mapped writer is still reported soon.
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** The bytes of a file. */
  public interface Content {
    /** Writes all of them. */
    void writeTo(OutputStream out) throws IOException;
  }

  private AtomicFile() {}

  /** Writes a temporary file under the writer's lock, syncs it and renames it. */
  public static void replace(Path path, Content content) throws IOException {
    try (WriterLock lock = WriterLock.acquire(path, PATIENCE)) {
      replace(path, lock, content);
    }
  }

  /** Does the same under the lock that was taken on a path, whichever thread took it. */
  public static void replace(Path path, WriterLock lock, Content content) throws IOException {
    try (WriterLock hold = lock.exclusiveHold()) {
      Path target = hold.target();
      Path temporary = new TargetFile(target).saving();
      Files.deleteIfExists(temporary);
      try (NewFile file = new NewFile(temporary, target)) {
        content.writeTo(file);
        rename(file.finish(), temporary, target);
      } catch (IOException failure) {
        throw naming(path, failure);
      } finally {
        Files.deleteIfExists(temporary);
      }
    }
  }

  /** Replaces the file at a path by the {@linkplain WriterLock#draft draft} of its lock. */
  public static void publish(Path path, WriterLock lock) throws IOException {
    // The draft's own lock shows that no mapping is still changing it.
    try (WriterLock hold = lock.exclusiveHold();
        WriterLock unused = WriterLock.acquireFirst(hold.draft(), Duration.ZERO)) {
      try (FileChannel file = FileChannel.open(hold.draft(), WRITE, NOFOLLOW_LINKS)) {
        rename(file, hold.draft(), hold.target());
      } catch (IOException failure) {
        throw naming(path, failure);
      }
    }
  }

  private static void rename(FileChannel file, Path temporary, Path target) throws IOException {
    Ownership.inherit(temporary, target);
    file.force(true);
    file.close();
    boolean orphansParts = PartFolder.isUsedBy(target) && !FilePrefix.isIndex(temporary);
    Files.move(temporary, target, ATOMIC_MOVE);
    if (Ownership.isPosix(target)) {
      try (FileChannel folder = FileChannel.open(target.resolveSibling(""))) {
        folder.force(true);
      }
    }
    if (orphansParts) {
      try {
        PartFolder.delete(target);
      } catch (FileSystemException notOurs) {
        // The save is done, and parts that another user wrote are only litter now.
      }
    }
  }

  /** A failed write says only "File too large". Callers may catch a subclass, so those stay. */
  private static IOException naming(Path path, IOException failure) {
    if (failure.getClass() != IOException.class) {
      return failure;
    }
    IOException named = new FileSystemException(path.toString(), null, failure.getMessage());
    named.initCause(failure);
    return named;
  }
}
