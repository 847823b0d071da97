package dev.bloomery.internal.mapped;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.FilterFormatException;
import dev.bloomery.Verification;
import dev.bloomery.internal.format.Damage;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.PartIndex;
import dev.bloomery.internal.storage.MappedWords;
import dev.bloomery.internal.storage.Words;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A filter file whose payload is used in place, and a watch on that file.
 *
 * <p>A file that is overwritten under its mapping gives wrong answers, and one that is truncated
 * gives errors that the JVM raises at some later point. Whatever overwrites a file starts at its
 * header's checksum and ends at its payload's, so those two words and the file's size show both.
 * The file stays open, because its path may come to mean another file, or none.
 */
public final class MappedFile implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int OPEN_ATTEMPTS = 5;

  private final Path path;
  private final RandomAccessFile file;
  private final MapMode mode;
  private final Verification verification;
  private final Header header;
  private final long length;

  /** What holds the payload if the file is an index. Parts never change, so none is watched. */
  private final @Nullable MappedParts parts;

  private final MappedWords words;
  private final ByteBuffer headerChecksum;
  private final ByteBuffer payloadChecksum;

  /** Both checksums, as they were when the file was last found to be ours. */
  private volatile long trusted;

  private volatile boolean overwritten;
  private boolean allowsWriter;

  private MappedFile(Path path, RandomAccessFile file, MapMode mode, Verification verification)
      throws IOException {
    this.verification = verification;
    this.path = path;
    this.file = file;
    this.mode = mode;
    length = file.length();
    InputStream in = fileFrom(0);
    Header first = Header.readAny(in);
    if (first.isSplit()) {
      PartIndex index = PartIndex.read(first, in);
      header = index.header();
      parts = new MappedParts(path, index);
    } else {
      first.checkSize(length);
      header = first;
      parts = null;
    }
    words = mapWords(0, header.summary().payloadBytes() / Long.BYTES);
    headerChecksum = mapFile(Header.CHECKSUM_AT, Integer.BYTES);
    // An index has its own checksum after the payload's.
    payloadChecksum = mapFile(length - (parts == null ? 1L : 2L) * Integer.BYTES, Integer.BYTES);
    trusted = checksums();
  }

  /** Maps a file for reading. {@link MappedWriter} maps one for writing. */
  public static MappedFile forReading(Path path, Verification verification) throws IOException {
    for (int attempt = 1; ; attempt++) {
      FileTime before = Files.getLastModifiedTime(path);
      try {
        return open(path, MapMode.READ_ONLY, verification);
      } catch (FilterFormatException fault) {
        // A writer that replaces a split filter deletes the parts that were about to be mapped.
        if (attempt == OPEN_ATTEMPTS || before.equals(Files.getLastModifiedTime(path))) {
          throw fault;
        }
      }
    }
  }

  static MappedFile open(Path path, MapMode mode, Verification verification) throws IOException {
    if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
      // This names what is wrong with the path, where opening it to write would create a file.
      Envelope.readHeader(path);
    }
    RandomAccessFile file =
        new RandomAccessFile(path.toFile(), mode == MapMode.READ_ONLY ? "r" : "rw");
    try {
      return new MappedFile(path, file, mode, verification);
    } catch (IOException | RuntimeException failure) {
      file.close();
      if (failure instanceof FilterFormatException fault) {
        throw Damage.in(path, fault);
      }
      throw failure;
    }
  }

  /** Lets another's {@link MappedWriter} change the file. Any other change stays an error. */
  public synchronized void allowWriter() {
    allowsWriter = true;
  }

  /** Returns the header as it was when the file was opened. */
  public Header header() {
    return header;
  }

  /** Stands a filter on the payload and verifies that, or closes the file and says why not. */
  public <F> F read(Envelope.Reader<F> reader) throws IOException {
    try {
      F filter = Envelope.read(header, new MappedPayload(this), reader);
      if (verification == Verification.WHOLE_FILE) {
        verifyPayload();
      }
      return filter;
    } catch (IOException | RuntimeException failure) {
      close();
      if (failure instanceof FilterFormatException fault) {
        throw Damage.in(path, fault);
      }
      throw failure;
    }
  }

  /** Does some work on the mapping, and then makes sure that it was still this filter's. */
  public void watch(Runnable work) {
    try {
      check();
      work.run();
      check();
    } catch (InternalError fault) {
      throw unchecked(overwritten(fault));
    } catch (IOException failure) {
      throw unchecked(failure);
    }
  }

  /** Checks the file with two reads of memory, unless they show a change. */
  public void glance() {
    if (checksums() != trusted || overwritten) {
      try {
        check();
      } catch (IOException failure) {
        throw unchecked(failure);
      }
    }
  }

  /** Makes sure that the file is whole, and has changed only as a mapped writer changes one. */
  synchronized void check() throws IOException {
    checkOpen();
    try {
      if (!overwritten && file.length() == length) {
        long now = checksums();
        if (now == trusted || (mayBeAWritersWork((int) now) && staysSound(now))) {
          trusted = now;
          return;
        }
      }
      collectFault();
      throw overwritten(null);
    } catch (InternalError fault) {
      throw overwritten(fault);
    }
  }

  /**
   * Reads the payload, and refuses it if it fails its checksum. A stale checksum shows nothing, but
   * the writer who made it stale had verified the payload before.
   */
  synchronized void verifyPayload() throws IOException {
    try {
      if (!isSound(trusted)) {
        throw Damage.checksum();
      }
    } catch (InternalError fault) {
      throw overwritten(fault);
    }
    check();
  }

  /** Reads the file and not the mapping, on which the JVM's CRC code crashes after a truncation. */
  int computePayloadChecksum() throws IOException {
    CRC32C crc = new CRC32C();
    InputStream in = streamFrom(header.length());
    byte[] buffer = new byte[BUFFER_BYTES];
    for (long left = header.summary().payloadBytes(); left > 0; left -= buffer.length) {
      crc.update(buffer, 0, in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length)));
    }
    return (int) crc.getValue();
  }

  /** Changes the header or the last checksum, durably. */
  synchronized void write(long position, byte[] bytes) throws IOException {
    check();
    file.seek(position);
    file.write(bytes);
    trusted = checksums();
    file.getFD().sync();
  }

  /** Reads the filter's bytes from a position on, as one file even if it is split. */
  public InputStream streamFrom(long start) {
    return parts == null ? fileFrom(start) : parts.streamFrom(start);
  }

  /** Reads the file itself, which fails cleanly if it has been truncated. */
  private InputStream fileFrom(long start) {
    return new InputStream() {
      private long position = start;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        synchronized (MappedFile.this) {
          checkOpen();
          file.seek(position);
          int count = file.read(bytes, offset, length);
          position += Math.max(0, count);
          return count;
        }
      }
    };
  }

  Path path() {
    return path;
  }

  /** Returns the payload's whole words. */
  MappedWords words() {
    return words;
  }

  MappedWords mapWords(long payloadOffset, long count) throws IOException {
    return parts == null
        ? new MappedWords(file.getChannel(), mode, header.length() + payloadOffset, count)
        : parts.words(payloadOffset, count);
  }

  ByteBuffer mapBytes(long payloadOffset, long count) throws IOException {
    return parts == null
        ? mapFile(header.length() + payloadOffset, count)
        : parts.bytes(payloadOffset, (int) count).order(LITTLE_ENDIAN);
  }

  private ByteBuffer mapFile(long position, long count) throws IOException {
    return file.getChannel().map(MapMode.READ_ONLY, position, count).order(LITTLE_ENDIAN);
  }

  @Override
  public synchronized void close() {
    try {
      file.close();
    } catch (IOException failure) {
      throw unchecked(failure);
    }
  }

  private void checkOpen() throws IOException {
    if (!file.getFD().valid()) {
      throw Words.closed();
    }
  }

  /**
   * JDK 17 holds back the error from a read past a mapped file's end until compiled code next calls
   * into the JVM, as it must to make an array of arrays.
   */
  @SuppressWarnings("UnusedVariable")
  private void collectFault() {
    byte[][] unused = new byte[header.length()][0];
  }

  private long checksums() {
    return (long) payloadChecksum.getInt(0) << 32
        | Integer.toUnsignedLong(headerChecksum.getInt(0));
  }

  /**
   * Returns false if the payload is known to fail these checksums. A change while it is read, as by
   * a writer who starts meanwhile, is left for the next {@link #check} to judge.
   */
  private boolean isSound(long checksums) throws IOException {
    return isStale(checksums)
        || computePayloadChecksum() == (int) (checksums >>> 32)
        || checksums() != checksums;
  }

  /**
   * A new payload under the same header is either a writer's whole session or a copy made over the
   * file. Unless the writer was seen at work, it is verified as the first one was.
   */
  private boolean staysSound(long now) throws IOException {
    return verification == Verification.HEADER_ONLY || isStale(trusted) || isSound(now);
  }

  private boolean isStale(long checksums) {
    return (int) checksums == header.checksumIf(true);
  }

  /** A writer sets and clears the stale flag, and renews the payload's checksum. */
  private boolean mayBeAWritersWork(int checksum) {
    return allowsWriter
        && (checksum == header.checksumIf(false) || checksum == header.checksumIf(true));
  }

  static UncheckedIOException unchecked(IOException failure) {
    return new UncheckedIOException(failure.getMessage(), failure);
  }

  private IOException overwritten(@Nullable Throwable cause) {
    overwritten = true;
    return new IOException(
        path
            + " was overwritten or truncated while it was in use; to replace a filter, write the new"
            + " file beside it and rename that (mv, not cp)",
        cause);
  }
}
