package dev.bloomery.internal.format;

import dev.bloomery.internal.storage.WordSource;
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
  private static final int MOST_STAGED = 64 << 10;

  private final OutputStream out;
  private final byte[] staged;
  private final ByteBuffer buffer;
  private final CRC32C crc = new CRC32C();
  private long owed;

  PayloadWriter(OutputStream out, long payloadBytes) {
    this.out = out;
    this.owed = payloadBytes;
    this.staged = stagingFor(payloadBytes);
    this.buffer = Header.buffer(staged);
  }

  /** Returns a buffer of whole words, which costs a small filter only half its size. */
  static byte[] stagingFor(long payloadBytes) {
    return new byte[(int) Math.min(MOST_STAGED, (payloadBytes / 2 + Long.BYTES) & -Long.BYTES)];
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
    putWords(words.size(), words);
  }

  /** Writes so many words, which a source gives a piece at a time and in order. */
  public void putWords(long size, WordSource source) throws IOException {
    for (long done = 0; done < size; ) {
      makeRoom();
      int count = (int) Math.min(buffer.remaining() / Long.BYTES, size - done);
      source.copyTo(done, buffer.asLongBuffer().limit(count));
      buffer.position(buffer.position() + count * Long.BYTES);
      done += count;
    }
  }

  /** Writes what remains of a buffer, without moving its position. */
  public void putBytes(ByteBuffer bytes) throws IOException {
    drain();
    for (int at = bytes.position(), count; at < bytes.limit(); at += count) {
      count = Math.min(staged.length, bytes.limit() - at);
      bytes.get(at, staged, 0, count);
      emit(staged, 0, count);
    }
  }

  /** Writes a range of bytes. */
  public void putBytes(byte[] bytes, int offset, int length) throws IOException {
    drain();
    emit(bytes, offset, length);
  }

  /**
   * Counts bytes that others have written as the parts of a split filter. The checksum leaves them
   * out, so the output is only good for making a {@link PartIndex}.
   */
  public void skip(long bytes) throws IOException {
    drain();
    owed -= bytes;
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
