package dev.bloomery.cli.input.source;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Keeps a decoder from holding finished lines back. Most fill the caller's array even if they must
 * wait for a pipe to do so. They are asked for a block only while enough input has arrived to give
 * one, and otherwise a byte at a time, up to the end of a line.
 */
final class LinePacedStream extends FilterInputStream {
  private static final int BLOCK_BYTES = 8 << 10;

  private final InputStream pipe;
  private final int enough;

  /** Takes the most input that the decoder can need for a block. */
  LinePacedStream(InputStream decoder, InputStream pipe, int enough) {
    super(decoder);
    this.pipe = pipe;
    this.enough = enough;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (pipe.available() >= enough) {
      return in.read(bytes, offset, Math.min(length, BLOCK_BYTES));
    }
    int count = 0;
    while (count < length) {
      int next = in.read();
      if (next < 0) {
        return count == 0 ? -1 : count;
      }
      bytes[offset + count++] = (byte) next;
      if (next == '\n' || next == '\r' || next == 0) {
        break;
      }
    }
    return count;
  }
}
