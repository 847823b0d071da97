package dev.bloomery.internal.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The temporary file of a save. It is created only once its first bytes show whether it holds a
 * seed: narrowing its mode later would not shut out someone who had opened it.
 */
final class NewFile extends OutputStream {
  // This only gathers the fields of a header: payloads come in larger pieces, which pass it by.
  private static final int BUFFER_BYTES = 512;

  private final Path path;
  private final Path target;
  private final ByteArrayOutputStream start = new ByteArrayOutputStream();
  private OutputStream out = start;
  private @Nullable FileChannel file;

  NewFile(Path path, Path target) {
    this.path = path;
    this.target = target;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int held = file == null ? Math.min(length, FilePrefix.BYTES - start.size()) : 0;
    start.write(bytes, offset, held);
    if (held < length) {
      create();
      out.write(bytes, offset + held, length - held);
    }
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  /** Returns the file, with all that was written in it. */
  FileChannel finish() throws IOException {
    FileChannel whole = create();
    out.flush();
    return whole;
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private FileChannel create() throws IOException {
    if (file == null) {
      // The replacement of a file that may be private is private too until it is whole.
      boolean ownerOnly = FilePrefix.hasSeed(start.toByteArray()) || Files.exists(target);
      file =
          ownerOnly && Ownership.isPosix(target)
              ? FileChannel.open(
                  path,
                  Set.of(CREATE_NEW, WRITE),
                  PosixFilePermissions.asFileAttribute(
                      PosixFilePermissions.fromString("rw-------")))
              : FileChannel.open(path, CREATE_NEW, WRITE);
      out = new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES);
      start.writeTo(out);
    }
    return file;
  }
}
