package dev.bloomery.internal.parts;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Temporary storage for words: on the heap up to a bound, and then spilled to a file. Safe for many
 * threads.
 */
final class SpillStore implements Closeable {
  private static final int TRANSFER_WORDS = 1 << 15;

  /** Some stored words. */
  interface Item {
    /** Gives a stretch of them, in order. */
    void read(int from, int to, HashSource.Sink sink) throws IOException;
  }

  private final Path folder;
  private long heapWordsLeft;
  private @Nullable FileChannel file;
  private long fileBytes;
  private volatile boolean closed;

  SpillStore(Path folder, long heapBytes) {
    this.folder = folder;
    this.heapWordsLeft = heapBytes / Long.BYTES;
  }

  /** Stores a copy of the start of an array. */
  synchronized Item put(long[] words, int count) throws IOException {
    if (count <= heapWordsLeft) {
      heapWordsLeft -= count;
      long[] held = Arrays.copyOf(words, count);
      return (from, to, sink) -> {
        checkOpen();
        sink.accept(held, from, to);
      };
    }
    long start = fileBytes;
    try {
      FileChannel channel = open();
      ByteBuffer bytes = bufferFor(count);
      for (int at = 0, length; at < count; at += length) {
        length = Math.min(TRANSFER_WORDS, count - at);
        bytes.clear().limit(length * Long.BYTES).asLongBuffer().put(words, at, length);
        while (bytes.hasRemaining()) {
          fileBytes += channel.write(bytes, fileBytes);
        }
      }
      return (from, to, sink) -> read(channel, start + (long) from * Long.BYTES, to - from, sink);
    } catch (ClosedChannelException failure) {
      throw interrupted(failure);
    } catch (IOException failure) {
      // These failures say no more than the name of the file that could not be made.
      String reason =
          failure instanceof NoSuchFileException || failure instanceof AccessDeniedException
              ? "no file can be made there"
              : failure.getMessage();
      throw new IOException(
          "cannot put keys aside in %s (%s); it needs room for 8 bytes a key and the filter"
              .formatted(folder, reason),
          failure);
    }
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the builder is closed");
    }
  }

  /** An interrupt of any thread that uses the file closes it for all. */
  private InterruptedIOException interrupted(ClosedChannelException cause) {
    checkOpen();
    InterruptedIOException failure = ParallelTasks.interrupted();
    failure.initCause(cause);
    return failure;
  }

  private FileChannel open() throws IOException {
    if (file == null) {
      // On Unix this unlinks the file at once, so not even a killed process leaves it behind.
      file =
          FileChannel.open(
              Files.createTempFile(folder, "bloomery", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
    }
    return file;
  }

  private void read(FileChannel file, long start, int count, HashSource.Sink sink)
      throws IOException {
    ByteBuffer bytes = bufferFor(count);
    long[] words = new long[bytes.capacity() / Long.BYTES];
    for (int at = 0, length; at < count; at += length) {
      length = Math.min(TRANSFER_WORDS, count - at);
      bytes.clear().limit(length * Long.BYTES);
      try {
        while (bytes.hasRemaining()) {
          if (file.read(bytes, start + (long) at * Long.BYTES + bytes.position()) < 0) {
            throw new EOFException("the build's temporary file was cut short");
          }
        }
      } catch (ClosedChannelException failure) {
        throw interrupted(failure);
      }
      bytes.flip().asLongBuffer().get(words, 0, length);
      sink.accept(words, 0, length);
    }
  }

  private static ByteBuffer bufferFor(int words) {
    return ByteBuffer.allocate(Math.min(TRANSFER_WORDS, words) * Long.BYTES)
        .order(ByteOrder.nativeOrder());
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    if (file != null) {
      file.close();
    }
  }
}
