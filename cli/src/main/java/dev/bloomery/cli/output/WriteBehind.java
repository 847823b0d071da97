package dev.bloomery.cli.output;

import dev.bloomery.cli.input.pipeline.DaemonTasks;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Has another thread write each full buffer while the next is filled. Batches reach the filter one
 * at a time, and the system's copying, or a compressor, would otherwise be part of each one's turn.
 */
final class WriteBehind extends OutputStream {
  private static final int FIRST_BYTES = 4 << 10;
  private static final int BUFFER_BYTES = 512 << 10;

  private final OutputStream sink;
  private byte[] buffer = new byte[FIRST_BYTES];
  private byte[] spare = {};
  private int used;
  private @Nullable ExecutorService writer;
  private @Nullable Future<?> writing;

  WriteBehind(OutputStream sink) {
    this.sink = sink;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    while (length > buffer.length - used) {
      int part = buffer.length - used;
      System.arraycopy(bytes, offset, buffer, used, part);
      used += part;
      offset += part;
      length -= part;
      makeRoom();
    }
    System.arraycopy(bytes, offset, buffer, used, length);
    used += length;
  }

  /** Writes all that is held, on this thread. */
  @Override
  public void flush() throws IOException {
    int length = used;
    used = 0;
    await();
    sink.write(buffer, 0, length);
    sink.flush();
  }

  /** Flushes, and leaves the sink open. */
  @Override
  public void close() throws IOException {
    try {
      flush();
    } finally {
      if (writer != null) {
        writer.shutdown();
      }
    }
  }

  private void makeRoom() throws IOException {
    if (buffer.length < BUFFER_BYTES) {
      buffer = Arrays.copyOf(buffer, BUFFER_BYTES);
      return;
    }
    used = 0;
    await();
    if (writer == null) {
      writer = Executors.newSingleThreadExecutor(DaemonTasks.named("bloomery-output"));
      spare = new byte[BUFFER_BYTES];
    }
    byte[] full = buffer;
    buffer = spare;
    spare = full;
    writing =
        writer.submit(
            () -> {
              sink.write(full);
              return null;
            });
  }

  private void await() throws IOException {
    Future<?> last = writing;
    writing = null;
    if (last != null) {
      DaemonTasks.await(last);
    }
  }
}
