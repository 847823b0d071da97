package dev.bloomery.internal.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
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
      Path target = lock.target();
      boolean posix = target.getFileSystem().supportedFileAttributeViews().contains("posix");
      // The lock makes a fixed name safe, and a fixed name clears up after a killed writer.
      Path temporary = target.resolveSibling("." + target.getFileName() + ".saving");
      Files.deleteIfExists(temporary);
      try {
        try (FileChannel file = FileChannel.open(temporary, CREATE_NEW, WRITE)) {
          if (posix && Files.exists(target)) {
            Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
          }
          OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file));
          content.writeTo(out);
          out.flush();
          file.force(true);
        }
        Files.move(temporary, target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporary);
      }
      if (posix) {
        try (FileChannel folder = FileChannel.open(target.resolveSibling(""))) {
          folder.force(true);
        }
      }
    }
  }
}
