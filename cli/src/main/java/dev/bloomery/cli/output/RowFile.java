package dev.bloomery.cli.output;

import dev.bloomery.cli.input.source.Compression;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file of rows, which may be compressed. It is left as it was until {@link #open} is called, so
 * that a run which fails at once does not empty it.
 */
final class RowFile extends OutputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  private final Path path;
  private final ByteArrayOutputStream early = new ByteArrayOutputStream();
  private volatile @Nullable Output file;
  private final List<Compression> layers;
  private final boolean durable;
  private @Nullable OutputStream member;
  private boolean empty = true;

  /**
   * Names a file.
   *
   * @param layers the compression, from the outside in
   * @param durable whether each flush must leave a whole file, which ends a compressed member
   */
  RowFile(Path path, List<Compression> layers, boolean durable) {
    for (Compression layer : layers) {
      if (!layer.isWritable()) {
        throw new IllegalArgumentException(
            path + ": " + layer + " data is read but not written; unpack the input first");
      } else if (durable && !layer.hasMembers()) {
        throw new IllegalArgumentException(
            path + ": " + layer + " cannot be written a piece at a time, as --state needs; use xz");
      }
    }
    this.path = path;
    this.layers = layers;
    this.durable = durable;
  }

  /** Makes or empties the file, unless that is done, and gives it what was written so far. */
  void open() throws IOException {
    if (file == null) {
      file = Output.toFile(path);
      write(early.toByteArray());
    }
  }

  @Override
  public void write(int value) throws IOException {
    member().write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (length > 0) {
      member().write(bytes, offset, length);
    }
  }

  @Override
  public void flush() throws IOException {
    if (durable) {
      endMember();
    }
    if (file != null) {
      file.flush();
    }
  }

  @Override
  public void close() throws IOException {
    if (file == null) {
      return;
    }
    try (Closeable channel = file::abandon) {
      if (empty) {
        // No bytes at all are not a compressed file.
        member();
      }
      endMember();
      file.flush();
    }
  }

  /** Makes a write that is waiting for a pipe's reader fail. Any thread may. */
  void abandon() throws IOException {
    if (file != null) {
      file.abandon();
    }
  }

  private OutputStream member() throws IOException {
    if (file == null) {
      return early;
    } else if (member == null) {
      OutputStream out = CloseShieldOutputStream.wrap(file);
      for (Compression layer : layers) {
        out =
            durable || !ParallelCompressor.suits(layer)
                ? new BufferedOutputStream(layer.compress(out), BUFFER_BYTES)
                : new ParallelCompressor(layer, out);
      }
      member = out;
      empty = false;
    }
    return member;
  }

  private void endMember() throws IOException {
    OutputStream last = member;
    member = null;
    if (last != null) {
      last.close();
    }
  }
}
