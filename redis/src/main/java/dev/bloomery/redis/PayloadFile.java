package dev.bloomery.redis;

import dev.bloomery.FilterFormatException;
import dev.bloomery.StorableFilter;
import dev.bloomery.internal.format.Damage;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A filter file whose checksums hold, to be read at any offset of its payload. */
final class PayloadFile implements Closeable {
  private static final int PIECE_BYTES = 64 << 10;

  private final Path path;
  private final FileChannel channel;
  final Header header;

  private PayloadFile(Path path, FileChannel channel, Header header) {
    this.path = path;
    this.channel = channel;
    this.header = header;
  }

  static PayloadFile open(Path path) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new IOException(path + " is not a regular file");
    }
    FileChannel channel = FileChannel.open(path);
    try {
      return new PayloadFile(path, channel, verify(path, channel));
    } catch (IOException | RuntimeException failure) {
      try (channel) {
        throw failure;
      }
    }
  }

  /** Checks the file that is open, since a save may put another at its path at any time. */
  private static Header verify(Path path, FileChannel channel) throws IOException {
    try {
      return Envelope.load(
          Channels.newInputStream(channel),
          (header, payload) -> {
            header.checkSize(channel.size());
            while (payload.remaining() > 0) {
              payload.getBytes(Math.min(payload.remaining(), PIECE_BYTES));
            }
            return header;
          });
    } catch (FilterFormatException fault) {
      throw Damage.in(path, fault);
    }
  }

  /** Works on a filter's file, which is deleted afterwards. */
  interface Use<T> {
    T apply(Path file) throws IOException;
  }

  /** Saves a filter to a temporary file, for a reader that needs its parts in another order. */
  static <T> T spool(StorableFilter filter, Use<T> use) {
    try {
      Path file = Files.createTempFile("bloomery", ".bloom");
      try {
        try (OutputStream out = Files.newOutputStream(file)) {
          filter.save(out);
        }
        return use.apply(file);
      } finally {
        Files.delete(file);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException("cannot copy the filter through a temporary file", failure);
    }
  }

  /** Reads up to {@code most} bytes into the start of an array. */
  void read(long offset, byte[] target, long most) {
    ByteBuffer buffer = ByteBuffer.wrap(target, 0, (int) Math.min(target.length, most));
    try {
      while (buffer.hasRemaining()) {
        if (channel.read(buffer, header.length() + offset + buffer.position()) < 0) {
          throw damaged();
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  long word(long offset) {
    byte[] bytes = new byte[Long.BYTES];
    read(offset, bytes, Long.BYTES);
    return Bytes.word(bytes, 0);
  }

  /** Refuses a payload of another length than its shape needs. */
  void checkLength(long bytes) {
    if (header.summary().payloadBytes() != bytes) {
      throw new UncheckedIOException(damaged());
    }
  }

  private IOException damaged() {
    return new FilterFormatException(path + " is damaged: its size does not fit its shape");
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
