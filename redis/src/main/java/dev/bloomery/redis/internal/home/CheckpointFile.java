package dev.bloomery.redis.internal.home;

import dev.bloomery.FilterLock;
import dev.bloomery.redis.RedisFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/**
 * This host's {@linkplain RedisFilter#checkpoint checkpoint} of one filter in Redis, by which a run
 * notices that the writes of earlier runs were lost. It goes by the address, since a copy of the
 * data on another server is behind without having lost anything.
 */
public final class CheckpointFile {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Path path;

  /** Takes the file to keep it in. */
  public CheckpointFile(Path path) {
    this.path = path;
  }

  /** Returns whether this host has recorded anything. */
  public boolean exists() {
    return Files.exists(path);
  }

  /** Returns whether a filter is rolled back, by what Redis, its handle and this file know. */
  public boolean showsRollback(RedisFilter<?> filter) throws IOException {
    if (!exists()) {
      return filter.rolledBack();
    }
    try {
      return filter.rolledBackSince(Files.readAllBytes(path));
    } catch (IllegalArgumentException damage) {
      throw new IOException(path + ": " + damage.getMessage() + "; delete the file", damage);
    }
  }

  /** Like {@link #showsRollback}, and then records all that the handle has seen. */
  public boolean update(RedisFilter<?> filter) throws IOException {
    // The lock keeps another run's record from being replaced by one that has not taken it in.
    try (FilterLock lock = FilterLock.acquire(path, PATIENCE)) {
      try {
        boolean rolledBack = showsRollback(filter);
        write(lock, filter.checkpoint());
        return rolledBack;
      } catch (RuntimeException outOfReach) {
        // A server that has just crashed is the one that the record is for.
        write(lock, filter.checkpoint());
        throw outOfReach;
      }
    }
  }

  /** Forgets what was recorded, because this run has given the filter new contents. */
  public void clear() throws IOException {
    Files.deleteIfExists(path);
  }

  private void write(FilterLock lock, byte[] checkpoint) throws IOException {
    if (!exists() || !Arrays.equals(Files.readAllBytes(path), checkpoint)) {
      Files.write(lock.draft(), checkpoint);
      lock.publish();
    }
  }
}
