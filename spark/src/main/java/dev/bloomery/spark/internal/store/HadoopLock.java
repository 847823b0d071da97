package dev.bloomery.spark.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writer's lock on a filter. Object stores let two writers create one name, so each creates a
 * file of its own and then lists the folder. It has the lock if it finds no other's, and otherwise
 * withdraws and tries again. Of two writers, the one that lists later always sees the other.
 *
 * <p>The lock is held for a commit and not for a job, so an old file was left by a writer that
 * died.
 */
final class HadoopLock implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(HadoopLock.class);
  private static final Duration ABANDONED = Duration.ofMinutes(10);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);
  private static final int QUIET_TRIES = 10;

  private final FileSystem files;
  private final String prefix;
  private final Path own;

  private HadoopLock(HadoopPath filter) {
    files = filter.files();
    prefix = "." + filter.path().getName() + ".lock.";
    own = filter.sibling(prefix + UUID.randomUUID());
  }

  /** Waits until the lock is free or abandoned, and takes it. */
  static HadoopLock acquire(HadoopPath filter) throws IOException {
    for (int tries = 1; ; tries++) {
      HadoopLock lock = new HadoopLock(filter);
      Optional<Path> rival = lock.request();
      if (rival.isEmpty()) {
        return lock;
      } else if (tries == QUIET_TRIES) {
        LOG.warn("waiting for another writer of {}; if none runs, delete {}", filter, rival.get());
      }
      pause(filter);
    }
  }

  /** Takes the lock, or withdraws and returns the file of another writer. */
  private Optional<Path> request() throws IOException {
    boolean held = false;
    try {
      files.createNewFile(own);
      Optional<Path> rival = findRival();
      held = rival.isEmpty();
      return rival;
    } finally {
      if (!held) {
        close();
      }
    }
  }

  /** Ages are taken from this writer's own file, so that only the storage's clock counts. */
  private Optional<Path> findRival() throws IOException {
    long limit = files.getFileStatus(own).getModificationTime() - ABANDONED.toMillis();
    for (FileStatus other : files.listStatus(own.getParent(), this::isAnothers)) {
      if (other.getModificationTime() >= limit) {
        return Optional.of(other.getPath());
      }
      files.delete(other.getPath(), false);
    }
    return Optional.empty();
  }

  private boolean isAnothers(Path file) {
    return file.getName().startsWith(prefix) && !file.getName().equals(own.getName());
  }

  private static void pause(HadoopPath filter) throws InterruptedIOException {
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(LONGEST_PAUSE.toMillis()));
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting to write " + filter);
    }
  }

  @Override
  public void close() throws IOException {
    if (!files.delete(own, false) && files.exists(own)) {
      throw new IOException("cannot delete " + own);
    }
  }
}
