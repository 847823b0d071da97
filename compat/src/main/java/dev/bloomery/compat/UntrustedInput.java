package dev.bloomery.compat;

import dev.bloomery.FilterFormatException;
import dev.bloomery.internal.format.Damage;
import dev.bloomery.internal.format.Lookalike;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * The untrusted bytes of a foreign filter, of which none past its end is read. A header's claim is
 * checked against a file's size; from a stream, arrays grow only as real bytes arrive.
 */
final class UntrustedInput {
  private static final long UNKNOWN = -1;

  // This serves the fields of a header: bits are read in larger pieces, which pass it by.
  private static final int BUFFER_BYTES = 512;

  /** Reads one format. An {@link IllegalArgumentException} from it is a fault in the bytes. */
  interface Parser<F> {
    F parse(UntrustedInput source) throws IOException;
  }

  private final InputStream in;
  private final long size;
  private final byte[] start = new byte[Lookalike.START_BYTES];
  private long position;

  private UntrustedInput(InputStream in, long size) {
    this.in = in;
    this.size = size;
  }

  /** Reads a filter that is a whole file. */
  static <F> F load(Path path, String format, Parser<F> parser) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new IOException(path + " is not a regular file");
    }
    // The size comes from the open file, since a save may replace the path at any moment.
    try (SeekableByteChannel file = Files.newByteChannel(path)) {
      InputStream in = new BufferedInputStream(Channels.newInputStream(file), BUFFER_BYTES);
      return new UntrustedInput(in, file.size()).parse(format, parser);
    } catch (FilterFormatException fault) {
      throw Damage.in(path, fault);
    }
  }

  /** Reads a filter from a stream, and leaves the stream just past it. */
  static <F> F load(InputStream in, String format, Parser<F> parser) throws IOException {
    return new UntrustedInput(in, UNKNOWN).parse(format, parser);
  }

  /** Reads a filter that is a whole array. */
  static <F> F load(byte[] bytes, String format, Parser<F> parser) throws IOException {
    return new UntrustedInput(new ByteArrayInputStream(bytes), bytes.length).parse(format, parser);
  }

  int getByte() throws IOException {
    int value = in.read();
    if (value < 0) {
      throw cutOff();
    }
    advance(new byte[] {(byte) value}, 1);
    return value;
  }

  /** Reads an unsigned number of up to eight bytes, the most significant first. */
  long getBigEndian(int bytes) throws IOException {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = value << Byte.SIZE | getByte();
    }
    return value;
  }

  /** Reads an unsigned number of up to eight bytes, the least significant first. */
  long getLittleEndian(int bytes) throws IOException {
    return Long.reverseBytes(getBigEndian(bytes)) >>> (Long.SIZE - Byte.SIZE * bytes);
  }

  /** Reads all that is left, or refuses more than {@code limit} bytes. */
  byte[] getRest(int limit) throws IOException {
    byte[] rest = size > limit ? new byte[0] : in.readNBytes(limit);
    if (size > limit || in.read() >= 0) {
      throw new FilterFormatException(
          "the filter is over this format's limit of " + limit + " bytes");
    }
    advance(rest, rest.length);
    return rest;
  }

  /** Reads so many bytes of 64-bit words. A last word that is short is filled up with zeros. */
  BitArray getBits(long bytes, ByteOrder order) throws IOException {
    checkClaim(bytes);
    long end = position + bytes;
    return new BitArray(
        HeapWords.of(
            Words.forBits(bytes * Byte.SIZE),
            (padding, count) -> getPage(padding, count, end, order)));
  }

  /** Refuses a header that promises more bytes than its file has, or than the heap would hold. */
  void checkClaim(long bytes) throws IOException {
    if (size == UNKNOWN) {
      return;
    }
    if (bytes > size - position) {
      throw new IllegalArgumentException(
          "it is cut off: its header claims "
              + bytes
              + " bytes and "
              + (size - position)
              + " follow");
    }
    try {
      HeapWords.checkFits(bytes / Long.BYTES);
    } catch (IllegalArgumentException tooLarge) {
      throw new IOException(tooLarge.getMessage(), tooLarge);
    }
  }

  private long[] getPage(int padding, int count, long end, ByteOrder order) throws IOException {
    byte[] chunk = new byte[(int) Math.min(BitArray.BUFFER_BYTES, (long) count * Long.BYTES)];
    long[] page = new long[padding];
    for (int done = 0; done < count; ) {
      int words = Math.min(chunk.length / Long.BYTES, count - done);
      int bytes = (int) Math.min((long) words * Long.BYTES, end - position);
      if (advance(chunk, in.readNBytes(chunk, 0, bytes)) < bytes) {
        throw cutOff();
      }
      Arrays.fill(chunk, bytes, chunk.length, (byte) 0);
      if (padding + done + words > page.length) {
        page = Arrays.copyOf(page, padding + (size == UNKNOWN ? step(done + words, count) : count));
      }
      ByteBuffer.wrap(chunk).order(order).asLongBuffer().get(page, padding + done, words);
      done += words;
    }
    return page;
  }

  /** Grows by fractions of the total, so that the last copy needs an eighth more, not double. */
  private static int step(int needed, int total) {
    return total / 8 < needed ? total : step(needed, total / 8);
  }

  private <F> F parse(String format, Parser<F> parser) throws IOException {
    try {
      F filter = parser.parse(this);
      if (position < size) {
        throw new IllegalArgumentException((size - position) + " stray bytes follow it");
      }
      return filter;
    } catch (ForeignKeys.Refusal refusal) {
      throw refusal;
    } catch (IllegalArgumentException fault) {
      throw new FilterFormatException(
          "not a " + format + " filter" + explain(format, fault), fault);
    }
  }

  private String explain(String format, IllegalArgumentException fault) throws IOException {
    int known = (int) Math.min(position, start.length);
    known += in.readNBytes(start, known, Math.min(start.length - known, in.available()));
    Lookalike other = Lookalike.of(Arrays.copyOf(start, known), Math.max(size, known));
    // With no magic number and no checksum, damage and another format can look the same.
    String damage = ", or a damaged one: " + fault.getMessage();
    return other == null || other.name().equalsIgnoreCase(format)
        ? damage
        : damage + "; " + other.describe();
  }

  /** Counts bytes that were read, and keeps the first ones for an error's sake. */
  private int advance(byte[] bytes, int count) {
    if (position < start.length) {
      System.arraycopy(
          bytes, 0, start, (int) position, (int) Math.min(count, start.length - position));
    }
    position += count;
    return count;
  }

  private static IllegalArgumentException cutOff() {
    return new IllegalArgumentException("it is cut off: its data ends too soon");
  }
}
