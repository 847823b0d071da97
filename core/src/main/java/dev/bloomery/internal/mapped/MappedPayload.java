package dev.bloomery.internal.mapped;

import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/**
 * Hands out a payload where it lies. It reads only what it is asked for, so it checks no checksum.
 */
final class MappedPayload implements Payload {
  private final MappedFile file;
  private long offset;

  MappedPayload(MappedFile file) {
    this.file = file;
  }

  @Override
  public long remaining() {
    return file.header().summary().payloadBytes() - offset;
  }

  @Override
  public boolean inPlace() {
    return true;
  }

  @Override
  public long getLong() throws IOException {
    return file.words().get(take(1, Long.BYTES, 1) / Long.BYTES);
  }

  @Override
  public long[] getLongs(long count) throws IOException {
    long first = take(count, Long.BYTES, Limits.MAX_ARRAY) / Long.BYTES;
    long[] words = new long[(int) count];
    file.words().copyTo(first, LongBuffer.wrap(words));
    return words;
  }

  @Override
  public Words getWords(long count) throws IOException {
    long start = take(count, Long.BYTES, Long.MAX_VALUE);
    return count == file.words().size() ? file.words() : file.mapWords(start, count);
  }

  @Override
  public ByteBuffer getBytes(long count) throws IOException {
    return file.mapBytes(take(count, 1, Limits.MAX_ARRAY), count);
  }

  /** Moves past some items, and returns where they start. */
  private long take(long count, int bytesEach, long most) throws IOException {
    checkClaim(count, bytesEach, most);
    offset += count * bytesEach;
    return offset - count * bytesEach;
  }
}
