package dev.bloomery.internal.mapped;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.bloomery.FilterFormatException;
import dev.bloomery.Verification;
import dev.bloomery.internal.format.Damage;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.PartIndex;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.io.AtomicFile;
import dev.bloomery.internal.io.WriterLock;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Changes a {@link MappedFile} under its lock. Meanwhile a flag in the header tells readers that
 * the payload's checksum is stale.
 */
public final class MappedWriter implements Closeable {
  private final WriterLock lock;
  private final MappedFile file;

  /** Whether the payload is known to be sound once it is open. */
  private final boolean verified;

  /** Whether the stale flag is ours. */
  private volatile boolean changing;

  private MappedWriter(WriterLock lock, MappedFile file, boolean verified) {
    this.verified = verified;
    this.lock = lock;
    this.file = file;
  }

  /** Locks a file, and maps it for reading and writing. */
  public static MappedWriter open(Path path, Verification verification) throws IOException {
    return open(path, verification, verification == Verification.WHOLE_FILE);
  }

  private static MappedWriter open(Path path, Verification verification, boolean verified)
      throws IOException {
    WriterLock lock = WriterLock.acquire(path, Duration.ZERO);
    try {
      joinIfSplit(path);
      MappedFile file = MappedFile.open(path, MapMode.READ_WRITE, verification);
      // A save over this path, even by this thread, would leave the mapping on a deleted file.
      lock.makeExclusive();
      return new MappedWriter(lock, file, verified);
    } catch (IOException | RuntimeException failure) {
      lock.close();
      throw failure;
    }
  }

  /** Parts never change, so a split filter becomes one file first. Its checksum stays the same. */
  private static void joinIfSplit(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      return;
    }
    try (InputStream in = Files.newInputStream(path)) {
      Header header = Header.readAny(in);
      if (header.isSplit()) {
        try (InputStream joined = PartIndex.read(header, in).join(path, 0)) {
          AtomicFile.replace(path, joined::transferTo);
        }
      }
    } catch (FilterFormatException fault) {
      throw Damage.in(path, fault);
    }
  }

  /** Writes a new file whose payload is zeros, and opens it. */
  public static MappedWriter create(Path path, Spec<?> spec, long[] shape, long bytes)
      throws IOException {
    try (WriterLock creating = WriterLock.acquire(path, Duration.ZERO)) {
      if (Files.exists(path)) {
        throw new FileAlreadyExistsException(path.toString(), null, "the file already exists");
      }
      long free = Files.getFileStore(creating.target().resolveSibling("")).getUsableSpace();
      if (free < bytes) {
        throw new IOException(path + " needs " + bytes + " bytes, and the disk has " + free);
      }
      AtomicFile.replace(
          path,
          out -> Envelope.write(out, spec, shape, bytes, payload -> putZeros(payload, bytes)));
      return open(path, Verification.HEADER_ONLY, true);
    }
  }

  /** Stands a filter on the payload, or lets go of the file and says why not. */
  public <F> F read(Envelope.Reader<F> reader) throws IOException {
    try {
      return file.read(reader);
    } catch (IOException | RuntimeException failure) {
      lock.close();
      throw failure;
    }
  }

  /** Returns the file that is being changed. */
  public MappedFile file() {
    return file;
  }

  /** Comes before each change. The first marks the payload's checksum stale. */
  public void beforeChange() {
    if (!changing) {
      try {
        beginChanges();
      } catch (IOException failure) {
        throw MappedFile.unchecked(failure);
      }
    }
  }

  /** Waits until the payload is on the disk. */
  public void sync() throws IOException {
    file.check();
    try {
      file.words().force();
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    }
  }

  /** Makes changes durable under a fresh checksum, then clears the stale flag, and then unlocks. */
  @Override
  public synchronized void close() throws IOException {
    try (WriterLock unusedLock = lock;
        MappedFile unusedFile = file) {
      Header header = file.header();
      if (changing || header.summary().checksumStale()) {
        sync();
        file.write(header.fileBytes() - Integer.BYTES, checksum());
        file.write(0, header.prefix(false));
      }
    }
  }

  private synchronized void beginChanges() throws IOException {
    if (!changing) {
      // No new checksum may ever cover old damage.
      if (!verified) {
        try {
          file.verifyPayload();
        } catch (FilterFormatException damage) {
          throw Damage.in(file.path(), damage);
        }
      }
      // The flag and the header's checksum share a disk sector, so they change together.
      file.write(0, file.header().prefix(true));
      changing = true;
    }
  }

  private byte[] checksum() throws IOException {
    return ByteBuffer.allocate(Integer.BYTES)
        .order(LITTLE_ENDIAN)
        .putInt(file.computePayloadChecksum())
        .array();
  }

  /** Really writes the zeros: a sparse file on a full disk would crash a later add. */
  private static void putZeros(PayloadWriter payload, long bytes) throws IOException {
    byte[] zeros = new byte[(int) Math.min(bytes, 1 << 20)];
    for (long left = bytes; left > 0; left -= zeros.length) {
      payload.putBytes(zeros, 0, (int) Math.min(left, zeros.length));
    }
  }
}
