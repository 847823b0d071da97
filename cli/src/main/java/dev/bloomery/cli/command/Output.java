package dev.bloomery.cli.command;

import java.io.IOException;
import java.io.OutputStream;

/** Standard output, with a buffer that takes no lock and failures that say whose they are. */
final class Output extends OutputStream {
  private static final int BUFFER_BYTES = 1 << 16;

  /** The reader has had enough, as {@code head} does. That is no fault. */
  static final class ReaderGoneException extends IOException {
    private static final long serialVersionUID = 1;

    ReaderGoneException(IOException cause) {
      super(cause);
    }
  }

  private final OutputStream sink;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int used;

  Output(OutputStream sink) {
    this.sink = sink;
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

  private void send(byte[] bytes, int offset, int length) throws IOException {
    try {
      sink.write(bytes, offset, length);
    } catch (IOException failure) {
      // Java gives no error number. The launcher's locale keeps the system's message in English.
      if ("Broken pipe".equals(failure.getMessage())) {
        throw new ReaderGoneException(failure);
      }
      throw new IOException("cannot write the output: " + failure.getMessage(), failure);
    }
  }
}
