package dev.bloomery.internal.format;

import dev.bloomery.internal.storage.HeapWords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Reads a payload and checks its checksum, without reading past its end. A header may lie about the
 * size, so from a stream of unknown length an array grows only as real bytes arrive.
 */
public final class PayloadReader {
  private static final int GROWTH_SHIFT = 3;
  private static final int CHUNK_WORDS = PayloadWriter.BUFFER_BYTES / Long.BYTES;
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

  private final InputStream in;
  private final Header header;
  private final boolean sizeConfirmed;
  private final byte[] staged = new byte[PayloadWriter.BUFFER_BYTES];
  private final ByteBuffer buffer = Header.buffer(staged);
  private final CRC32C crc = new CRC32C();
  private long remaining;

  PayloadReader(InputStream in, Header header, boolean sizeConfirmed) {
    this.in = in;
    this.header = header;
    this.sizeConfirmed = sizeConfirmed;
    this.remaining = header.summary().payloadBytes();
  }

  /** Returns how many bytes the header says are left. A stream may hold fewer. */
  public long remaining() {
    return remaining;
  }

  /** Reads one word. */
  public long getLong() throws IOException {
    return fill(Long.BYTES).getLong();
  }

  /** Reads words into an array. */
  public long[] getLongs(long count) throws IOException {
    checkClaim(count, Long.BYTES, MAX_ARRAY);
    return getPage(0, (int) count);
  }

  /** Reads words into a store, which may be larger than an array. */
  public HeapWords getWords(long count) throws IOException {
    checkClaim(count, Long.BYTES, Long.MAX_VALUE);
    return HeapWords.of(count, this::getPage);
  }

  /** Reads bytes into an array. */
  public byte[] getBytes(long count) throws IOException {
    checkClaim(count, 1, MAX_ARRAY);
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
    return bytes;
  }

  /** Reads the rest for the checksum's sake alone. */
  public void skipRest() throws IOException {
    while (remaining > 0) {
      fill((int) Math.min(buffer.capacity(), remaining));
    }
  }

  void finish() throws IOException {
    if (remaining != 0) {
      throw Damage.of("it has " + remaining + " more bytes than its shape needs");
    }
    if (readExactly(Integer.BYTES).getInt() != (int) crc.getValue()
        && !header.summary().checksumStale()) {
      throw Damage.checksum();
    }
  }

  private long[] getPage(int padding, int count) throws IOException {
    long[] page = new long[padding];
    for (int done = 0; done < count; ) {
      int chunk = Math.min(CHUNK_WORDS, count - done);
      fill(chunk * Long.BYTES);
      if (padding + done + chunk > page.length) {
        page = Arrays.copyOf(page, padding + room(done + chunk, count));
      }
      buffer.asLongBuffer().get(page, padding + done, chunk);
      done += chunk;
    }
    return page;
  }

  /** Picks from total, total/8, total/64 and so on, so that the last copy is a small one. */
  private int room(int needed, int total) {
    int room = total;
    while (!sizeConfirmed && room >>> GROWTH_SHIFT >= needed) {
      room >>>= GROWTH_SHIFT;
    }
    return room;
  }

  private void checkClaim(long count, int bytesEach, long most) throws IOException {
    if (count < 0 || count > most || count > remaining / bytesEach) {
      throw Damage.of("its shape needs more data than it has");
    }
    if (sizeConfirmed) {
      try {
        HeapWords.checkFits(count * bytesEach / Long.BYTES);
      } catch (IllegalArgumentException tooLarge) {
        throw new IOException(tooLarge.getMessage(), tooLarge);
      }
    }
  }

  private ByteBuffer fill(int length) throws IOException {
    if (length > remaining) {
      throw Damage.of("its shape needs more data than it has");
    }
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
