package dev.bloomery.internal.format;

import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.storage.HeapWords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads a payload onto the heap and checks its checksum, without reading past its end. A header may
 * lie about the size, so from a stream of unknown length an array grows only as real bytes arrive.
 */
final class StreamPayload implements Payload {
  private static final int GROWTH_SHIFT = 3;

  private final InputStream in;
  private final Header header;

  /** The file or array whose size agrees with the header, or null for a stream. */
  private final @Nullable Object source;

  private final byte[] staged;
  private final ByteBuffer buffer;
  private final LongBuffer words;
  private final CRC32C crc = new CRC32C();
  private long remaining;

  StreamPayload(InputStream in, Header header, @Nullable Object source) {
    this.in = in;
    this.header = header;
    this.source = source;
    this.remaining = header.summary().payloadBytes();
    this.staged = PayloadWriter.stagingFor(remaining);
    this.buffer = Header.buffer(staged);
    this.words = buffer.asLongBuffer();
  }

  @Override
  public long remaining() {
    return remaining;
  }

  @Override
  public boolean inPlace() {
    return false;
  }

  @Override
  public long getLong() throws IOException {
    return fill(Long.BYTES).getLong();
  }

  @Override
  public long[] getLongs(long count) throws IOException {
    checkRoom(count, Long.BYTES, Limits.MAX_ARRAY);
    return getPage(0, (int) count);
  }

  @Override
  public HeapWords getWords(long count) throws IOException {
    checkRoom(count, Long.BYTES, Long.MAX_VALUE);
    return HeapWords.of(count, this::getPage);
  }

  @Override
  public ByteBuffer getBytes(long count) throws IOException {
    checkRoom(count, 1, Limits.MAX_ARRAY);
    byte[] bytes = new byte[0];
    for (int done = 0; done < count; ) {
      int chunk = (int) Math.min(buffer.capacity(), count - done);
      fill(chunk);
      if (done + chunk > bytes.length) {
        bytes = Arrays.copyOf(bytes, room(done + chunk, (int) count));
      }
      buffer.get(bytes, done, chunk);
      done += chunk;
    }
    return ByteBuffer.wrap(bytes);
  }

  /** Reads the rest for the checksum's sake alone. */
  void skipRest() throws IOException {
    while (remaining > 0) {
      fill((int) Math.min(buffer.capacity(), remaining));
    }
  }

  @Override
  public void finish() throws IOException {
    Payload.super.finish();
    if (readExactly(Integer.BYTES).getInt() != (int) crc.getValue()
        && !header.summary().checksumStale()) {
      throw Damage.checksum();
    }
  }

  private long[] getPage(int padding, int count) throws IOException {
    long[] page = new long[padding + room(Math.min(staged.length / Long.BYTES, count), count)];

    for (int done = 0; done < count; ) {
      int chunk = Math.min(staged.length / Long.BYTES, count - done);
      fill(chunk * Long.BYTES);
      if (padding + done + chunk > page.length) {
        page = Arrays.copyOf(page, padding + room(done + chunk, count));
      }
      words.get(0, page, padding + done, chunk);
      done += chunk;
    }
    return page;
  }

  /** Picks from total, total/8, total/64 and so on, so that the last copy is a small one. */
  private int room(int needed, int total) {
    int room = total;
    while (source == null && room >>> GROWTH_SHIFT >= Math.max(1, needed)) {
      room >>>= GROWTH_SHIFT;
    }
    return room;
  }

  private void checkRoom(long count, int bytesEach, long most) throws IOException {
    checkClaim(count, bytesEach, most);
    if (source != null) {
      try {
        HeapWords.checkFits(count * bytesEach / Long.BYTES);
      } catch (IllegalArgumentException tooLarge) {
        throw new IOException(source + ": " + tooLarge.getMessage(), tooLarge);
      }
    }
  }

  private ByteBuffer fill(int length) throws IOException {
    checkClaim(length, 1, Limits.MAX_ARRAY);
    readExactly(length);
    crc.update(staged, 0, length);
    remaining -= length;
    return buffer;
  }

  private ByteBuffer readExactly(int length) throws IOException {
    if (in.readNBytes(staged, 0, length) < length) {
      throw Damage.cutOff();
    }
    return buffer.clear().limit(length);
  }
}
