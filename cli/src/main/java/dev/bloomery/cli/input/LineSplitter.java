package dev.bloomery.cli.input;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

/**
 * Cuts a stream into lines without copying them. Each read lands in one buffer that is small enough
 * to stay in the processor's cache while its lines are found, hashed and written.
 */
final class LineSplitter {
  static final int MAX_LINE_BYTES = 64 << 20;

  private static final int READ_BYTES = 256 << 10;
  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private final Batcher batcher;
  private byte[] buffer = new byte[READ_BYTES];
  private long line;

  LineSplitter(Batcher batcher) {
    this.batcher = batcher;
  }

  void split(String name, InputStream in) throws IOException {
    line = 1;
    int held = 0;
    for (int read; (read = in.read(buffer, held, Math.min(READ_BYTES, room(held)))) >= 0; ) {
      held = takeLines(held, held + read);
      if (held > MAX_LINE_BYTES) {
        throw new InputException(Source.place(name, line), "longer than the limit of 64 MiB");
      }
      if (room(held) < READ_BYTES / 2) {
        buffer = Arrays.copyOf(buffer, 2 * buffer.length);
      }
    }
    if (held > 0) {
      buffer[held] = '\n';
      takeLines(held, held + 1);
    }
  }

  private int room(int held) {
    return buffer.length - Long.BYTES - held;
  }

  /** Hands over the whole lines, moves the rest to the front, and returns its length. */
  private int takeLines(int searched, int limit) throws IOException {
    byte[] bytes = buffer;
    batcher.setText(bytes);
    // A line end just past the data stops the search without a second test in its loop.
    bytes[limit] = '\n';
    int start = 0;
    for (int end = find(bytes, searched); end < limit; end = find(bytes, start)) {
      batcher.line(start, end > start && bytes[end - 1] == '\r' ? end - 1 : end, end + 1, line++);
      start = end + 1;
    }
    batcher.flush();
    System.arraycopy(bytes, start, bytes, 0, limit - start);
    return limit - start;
  }

  private static int find(byte[] bytes, int from) {
    for (int i = from; ; i += Long.BYTES) {
      long word = (long) LONGS.get(bytes, i) ^ (ONES * '\n');
      long zeros = (word - ONES) & ~word & (ONES << 7);
      if (zeros != 0) {
        return i + (Long.numberOfTrailingZeros(zeros) >>> 3);
      }
    }
  }
}
