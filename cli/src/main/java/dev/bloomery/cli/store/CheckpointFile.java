package dev.bloomery.cli.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.FilterLock;
import dev.bloomery.cli.output.Console;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.internal.RedisAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;

/**
 * This host's {@linkplain RedisFilter#checkpoint checkpoint} of one filter in Redis, by which a run
 * notices that the writes of earlier runs were lost. It goes by the address, since a copy of the
 * data on another server is behind without having lost anything.
 */
final class CheckpointFile {
  private static final String FOLDER = "redis";
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Console console;
  private final Path path;

  CheckpointFile(RedisAddress address, Console console) {
    this.console = console;
    String name = UUID.nameUUIDFromBytes(address.toString().getBytes(UTF_8)).toString();
    this.path = StateFolder.locate(console, FOLDER).resolve(name);
  }

  /** Fails if there will be nowhere to write it, which is best known before Redis is changed. */
  void prepare() throws IOException {
    StateFolder.of(console, FOLDER);
  }

  boolean exists() {
    return Files.exists(path);
  }

  /** Returns whether a filter is rolled back, by what Redis, its handle and this file know. */
  boolean showsRollback(RedisFilter<?> filter) throws IOException {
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
  boolean update(RedisFilter<?> filter) throws IOException {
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
  void clear() throws IOException {
    Files.deleteIfExists(path);
  }

  private void write(FilterLock lock, byte[] checkpoint) throws IOException {
    if (!exists() || !Arrays.equals(Files.readAllBytes(path), checkpoint)) {
      Files.write(lock.draft(), checkpoint);
      lock.publish();
    }
  }
}
