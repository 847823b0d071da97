package dev.bloomery.redis.internal.transfer;

import dev.bloomery.FilterFormatException;
import dev.bloomery.StorableFilter;
import dev.bloomery.internal.format.Damage;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.redis.internal.wire.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A filter file whose checksums hold, handed out a section of its payload at a time. */
public final class PayloadFile implements Closeable {
  private static final int PIECE_BYTES = 64 << 10;

  private final Path path;
  private final FileChannel channel;
  public final Header header;
  private long position;

  /** A stretch of a payload that can be read in any order. */
  interface Section {
    /** Fills an array from an offset on, as far as the section goes. */
    void read(long offset, byte[] target);
  }

  private PayloadFile(Path path, FileChannel channel) throws IOException {
    this.path = path;
    this.channel = channel;
    this.header = verify();
  }

  public static PayloadFile open(Path path) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new IOException(path + " is not a regular file");
    }
    FileChannel channel = FileChannel.open(path);
    try {
      return new PayloadFile(path, channel);
    } catch (IOException | RuntimeException failure) {
      try (channel) {
        throw failure;
      }
    }
  }

  /** Checks the file that is open, since a save may put another at its path at any time. */
  private Header verify() throws IOException {
    try {
      return Envelope.load(
          Channels.newInputStream(channel),
          (found, payload) -> {
            found.checkSize(channel.size());
            while (payload.remaining() > 0) {
              payload.getBytes(Math.min(payload.remaining(), PIECE_BYTES));
            }
            return found;
          });
    } catch (FilterFormatException fault) {
      throw Damage.in(path, fault);
    }
  }

  /** Works on a filter's file, which is deleted afterwards. */
  public interface Use<T> {
    T apply(Path file) throws IOException;
  }

  /** Saves a filter to a temporary file, for a reader that needs its parts in another order. */
  public static <T> T spool(StorableFilter filter, Use<T> use) {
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

  /** Moves past so many bytes, and returns them unread. */
  Section next(long bytes) {
    long start = position;
    position += bytes;
    return (offset, target) ->
        read(
            start + offset,
            ByteBuffer.wrap(target, 0, (int) Math.min(target.length, bytes - offset)));
  }

  long nextLong() {
    byte[] bytes = new byte[Long.BYTES];
    next(Long.BYTES).read(0, bytes);
    return Bytes.word(bytes, 0);
  }

  /** Refuses a payload of another length than was taken. */
  void finish() {
    if (position != header.summary().payloadBytes()) {
      throw new UncheckedIOException(damaged());
    }
  }

  private void read(long offset, ByteBuffer target) {
    try {
      while (target.hasRemaining()) {
        if (channel.read(target, header.length() + offset + target.position()) < 0) {
          throw damaged();
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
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
