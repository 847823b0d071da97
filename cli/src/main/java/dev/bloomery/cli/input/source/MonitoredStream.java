package dev.bloomery.cli.input.source;

import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;

/** The raw input. It reports progress, and flushes the output before a read that may block. */
final class MonitoredStream extends InputStream {
  /** A writer that sends this much at once is busy, and its next bytes are likely under way. */
  private static final int BURST_BYTES = 4 << 10;

  private static final long BURST_GAP_NANOS = 500_000;

  private final InputStream in;
  private final String name;
  private final Flushable idle;
  private final Progress progress;
  private boolean ended;
  private boolean inBurst;

  /** Flushes {@code idle} before each read that may wait. */
  MonitoredStream(InputStream in, String name, Flushable idle, Progress progress) {
    this.in = in;
    this.name = name;
    this.idle = idle;
    this.progress = progress;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (ended) {
      // A terminal would wait again after its end of input.
      return -1;
    }
    if (hasPaused()) {
      idle.flush();
    }
    try {
      int read = in.read(bytes, offset, length);
      ended = read < 0;
      inBurst = read >= BURST_BYTES;
      progress.advance(Math.max(read, 0));
      return read;
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** A flush stops all cores, so a busy writer gets a moment to fill the pipe again. */
  private boolean hasPaused() throws IOException {
    long start = System.nanoTime();
    while (available() == 0) {
      if (!inBurst || System.nanoTime() - start > BURST_GAP_NANOS) {
        return true;
      }
      LockSupport.parkNanos(1);
    }
    return false;
  }

  @Override
  public int available() throws IOException {
    try {
      return in.available();
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private InputException explain(IOException e) {
    return new InputException(name, String.valueOf(e.getMessage()), e);
  }
}
