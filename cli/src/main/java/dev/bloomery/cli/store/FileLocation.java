package dev.bloomery.cli.store;

import dev.bloomery.FilterLock;
import dev.bloomery.StorableFilter;
import dev.bloomery.cli.output.Console;
import dev.bloomery.internal.spelling.Parse;
import dev.bloomery.redis.internal.RedisAddress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file, which has one writer at a time. */
abstract sealed class FileLocation implements FilterLocation permits NativeFile, ForeignFile {
  private static final String PATIENCE_VARIABLE = "BLOOMERY_LOCK_WAIT";
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int ENDING_BYTES = 4096;

  final Path path;
  final Console console;
  private @Nullable FilterLock lock;

  /** How the file ended when this writer last read or wrote it. */
  private @Nullable ByteBuffer opened;

  FileLocation(Path path, Console console) {
    this.path = path;
    this.console = console;
  }

  static Path pathOf(String name) {
    if (name.isEmpty() || name.equals("-") || name.contains("://") || RedisAddress.hasLogin(name)) {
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
    Optional<String> wait = console.variable(PATIENCE_VARIABLE);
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
  public final OpenFilter open(Access access) throws IOException {
    console.overlaps().requireNotPrintedTo(List.of(path.toString()));
    if (access == Access.WRITE) {
      claim();
      requireWritable();
      opened = Files.exists(path) ? ending() : null;
    }
    try {
      return read(access);
    } catch (OutOfMemoryError tooLarge) {
      throw new IOException(OpenFilter.beyondHeap(path, Files.size(path)), tooLarge);
    }
  }

  @Override
  public void save(StorableFilter filter) throws IOException {
    if (opened != null && Files.exists(path) && !opened.equals(ending())) {
      throw replaced();
    }
    write(filter);
    opened = ending();
  }

  abstract void write(StorableFilter filter) throws IOException;

  final IOException replaced() {
    return new IOException(
        path
            + " was replaced by a program that does not take its lock, so nothing was saved; use 'bloomery copy --force' for that");
  }

  /** Returns the file's last bytes, which in ours include the checksum of the others. */
  private ByteBuffer ending() throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      in.skipNBytes(Math.max(0, Files.size(path) - ENDING_BYTES));
      return ByteBuffer.wrap(in.readAllBytes());
    }
  }

  @Override
  public final void requireApartFrom(List<String> inputs) throws IOException {
    console.overlaps().requireApart(path, "the filter that it writes", inputs);
  }

  @Override
  public final Path workFolder() {
    return lock().draft().resolveSibling("");
  }

  final FilterLock lock() {
    return Objects.requireNonNull(lock);
  }

  abstract OpenFilter read(Access access) throws IOException;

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
