package dev.bloomery.internal.format;

import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * Writes a payload and then its checksum. The checksum is taken of the buffered copy, so it holds
 * even while other threads change the source.
 */
public final class PayloadWriter {
  static final int BUFFER_BYTES = 64 << 10;

  private final OutputStream out;
  private final byte[] staged = new byte[BUFFER_BYTES];
  private final ByteBuffer buffer = Header.buffer(staged);
  private final CRC32C crc = new CRC32C();
  private long owed;

  PayloadWriter(OutputStream out, long payloadBytes) {
    this.out = out;
    this.owed = payloadBytes;
  }

  /** Writes one word. */
  public void putLong(long word) throws IOException {
    makeRoom();
    buffer.putLong(word);
  }

  /** Writes all the words of an array. */
  public void putLongs(long[] words) throws IOException {
    for (long word : words) {
      putLong(word);
    }
  }

  /** Writes all the words of a store. */
  public void putWords(Words words) throws IOException {
    for (long done = 0; done < words.size(); ) {
      makeRoom();
      int count = (int) Math.min(buffer.remaining() / Long.BYTES, words.size() - done);
      words.copyTo(done, buffer.asLongBuffer().limit(count));
      buffer.position(buffer.position() + count * Long.BYTES);
      done += count;
    }
  }

  /** Writes a range of bytes. */
  public void putBytes(byte[] bytes, int offset, int length) throws IOException {
    drain();
    emit(bytes, offset, length);
  }

  void finish() throws IOException {
    drain();
    if (owed != 0) {
      throw new IllegalStateException("the payload is " + owed + " bytes short of its header");
    }
    buffer.putInt((int) crc.getValue());
    out.write(staged, 0, Integer.BYTES);
    out.flush();
  }

  private void makeRoom() throws IOException {
    if (buffer.remaining() < Long.BYTES) {
      drain();
    }
  }

  private void drain() throws IOException {
    emit(staged, 0, buffer.position());
    buffer.clear();
  }

  private void emit(byte[] bytes, int offset, int length) throws IOException {
    crc.update(bytes, offset, length);
    out.write(bytes, offset, length);
    owed -= length;
  }
}
