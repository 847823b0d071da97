package dev.bloomery.cli.store;

import dev.bloomery.FilterLock;
import dev.bloomery.cli.units.Parse;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file, which has one writer at a time. */
abstract sealed class FilePlace implements Place permits NativeFile, ForeignFile {
  private static final String PATIENCE_VARIABLE = "BLOOMERY_LOCK_WAIT";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  final Path path;
  final Surroundings around;
  private @Nullable FilterLock lock;

  FilePlace(Path path, Surroundings around) {
    this.path = path;
    this.around = around;
  }

  static Path pathOf(String name) {
    if (name.isEmpty() || name.equals("-") || name.contains("://")) {
      throw new IllegalArgumentException(
          "a filter is a file or redis://HOST:PORT/NAME, got '" + name + "'");
    }
    return Path.of(name);
  }

  @Override
  public final boolean claim() throws IOException {
    if (lock == null) {
      lock = FilterLock.acquire(path, patience());
    }
    return Files.exists(path);
  }

  private Duration patience() {
    Optional<String> wait = around.variable(PATIENCE_VARIABLE);
    if (wait.isEmpty()) {
      return PATIENCE;
    }
    return Parse.duration(wait.get())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    PATIENCE_VARIABLE + " must be a time such as 1s or 10min, got " + wait.get()));
  }

  @Override
  public final Stored open(Access access) throws IOException {
    if (access == Access.WRITE) {
      claim();
      requireWritable();
    }
    return read(access);
  }

  abstract Stored read(Access access) throws IOException;

  /** Saving renames a new file over the old one, which the system would allow in any case. */
  private void requireWritable() throws IOException {
    if (Files.exists(path) && !Files.isWritable(path)) {
      throw new AccessDeniedException(path.toString());
    }
  }

  @Override
  public void close() throws IOException {
    if (lock != null) {
      lock.close();
    }
  }

  @Override
  public final String toString() {
    return path.toString();
  }
}
