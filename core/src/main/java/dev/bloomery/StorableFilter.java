package dev.bloomery;

import dev.bloomery.internal.io.AtomicFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** A filter that can be written out. Its class reads it back with {@code load}. */
public interface StorableFilter {
  /**
   * Writes the filter to a stream, which is flushed and left open. Other threads may go on adding:
   * the copy holds at least the keys whose add had returned before this call.
   */
  void save(OutputStream out) throws IOException;

  /**
   * Writes the filter to a file. Whatever goes wrong, the path holds either the whole old file or
   * the whole new one.
   *
   * @throws IOException also if another writer holds the file's {@link FilterLock}
   */
  default void save(Path path) throws IOException {
    AtomicFile.replace(path, this::save);
  }
}
