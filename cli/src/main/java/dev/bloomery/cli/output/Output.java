package dev.bloomery.cli.output;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Standard output or a file, with a buffer that takes no lock. It writes through a channel, which
 * tells how many bytes got out before a failure, and lets another thread end a write that is stuck.
 */
public final class Output extends OutputStream {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int FILE_TYPE = 0xF000;
  private static final int PIPE = 0x1000;
  private static final int SOCKET = 0xC000;

  /** The reader has had enough, as {@code head} does. That is no fault. */
  public static final class ReaderGoneException extends IOException {
    private static final long serialVersionUID = 1;

    ReaderGoneException(IOException cause) {
      super(cause);
    }
  }

  private final WritableByteChannel sink;
  private final @Nullable Path file;
  private final String name;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int used;
  private long delivered;

  /** Takes a channel, and a path that leads to what it writes, if there is one. */
  public Output(WritableByteChannel sink, @Nullable Path file) {
    this(sink, file, "the output");
  }

  private Output(WritableByteChannel sink, @Nullable Path file, String name) {
    this.sink = sink;
    this.file = file;
    this.name = name;
  }

  /** Makes or empties a file, which stays open until it is {@linkplain #abandon abandoned}. */
  static Output toFile(Path path) throws IOException {
    // Without a path, a reader that leaves is a failure like any other.
    return new Output(
        FileChannel.open(path, CREATE, WRITE, TRUNCATE_EXISTING), null, path.toString());
  }

  @Override
  public void write(int value) throws IOException {
    if (used == buffer.length) {
      flush();
    }
    buffer[used++] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (length > buffer.length - used) {
      flush();
    }
    if (length > buffer.length) {
      send(bytes, offset, length);
    } else {
      System.arraycopy(bytes, offset, buffer, used, length);
      used += length;
    }
  }

  @Override
  public void flush() throws IOException {
    int length = used;
    used = 0;
    if (length > 0) {
      send(buffer, 0, length);
    }
  }

  /** Returns the number of bytes that the system has taken. */
  public long delivered() {
    return delivered;
  }

  /** Makes a write that is waiting for the reader fail, and all later ones. Any thread may. */
  public void abandon() throws IOException {
    sink.close();
  }

  private void send(byte[] bytes, int offset, int length) throws IOException {
    try {
      for (int done = 0; done < length; ) {
        int written =
            sink.write(
                ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, BUFFER_BYTES)));
        done += written;
        delivered += written;
        if (written == 0) {
          // Another process has made the pipe non-blocking, and it is full.
          LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
      }
    } catch (ClosedChannelException abandoned) {
      throw new IOException("stopped while the output's reader was not reading", abandoned);
    } catch (IOException failure) {
      throw hasReader()
          ? new ReaderGoneException(failure)
          : new IOException("cannot write " + name + ": " + reason(failure), failure);
    }
  }

  /** The launcher puts a folder in the place of a closed stream. */
  private String reason(IOException failure) {
    return file != null && Files.isDirectory(file)
        ? "it is closed"
        : String.valueOf(failure.getMessage());
  }

  /** Returns whether it is a pipe or a socket, which refuses bytes only if its reader left. */
  boolean hasReader() throws IOException {
    if (file == null || !Files.exists(file)) {
      return false;
    }
    int type = (int) Files.getAttribute(file, "unix:mode") & FILE_TYPE;
    return type == PIPE || type == SOCKET;
  }
}
