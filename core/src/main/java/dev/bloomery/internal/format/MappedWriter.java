package dev.bloomery.internal.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * Changes a {@link MappedFile}, for a caller who holds the file's lock. Meanwhile a flag in the
 * header tells readers that the payload's checksum is stale.
 *
 * <p>The file stays open, because its path may come to mean another file, or none.
 */
public final class MappedWriter implements Closeable {
  private final Path path;
  private final RandomAccessFile file;
  private final MappedFile mapped;

  private MappedWriter(Path path, RandomAccessFile file, MappedFile mapped) {
    this.path = path;
    this.file = file;
    this.mapped = mapped;
  }

  /** Maps a file for reading and writing. */
  public static MappedWriter open(Path path) throws IOException {
    Header header = Envelope.readHeader(path);
    RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
    try {
      return new MappedWriter(
          path, file, MappedFile.map(header, file.getChannel(), MapMode.READ_WRITE));
    } catch (IOException | RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  /** Returns the header and the payload. */
  public MappedFile mapped() {
    return mapped;
  }

  /** Checks the payload, so that no new checksum ever covers old damage, and marks it stale. */
  public void beginChanges() throws IOException {
    seekChecksum();
    if (!mapped.header().summary().checksumStale()
        && Integer.reverseBytes(file.readInt()) != checksum()) {
      throw Damage.in(path, Damage.checksum());
    }
    writeFlag(true);
  }

  /** Waits until the payload is on the disk. */
  public void sync() throws IOException {
    try {
      mapped.words().force();
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    }
  }

  /** Makes the payload durable under a fresh checksum, and only then clears the stale flag. */
  public void endChanges() throws IOException {
    sync();
    seekChecksum();
    file.writeInt(Integer.reverseBytes(checksum()));
    file.getFD().sync();
    writeFlag(false);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void seekChecksum() throws IOException {
    file.seek(mapped.header().fileBytes() - Integer.BYTES);
  }

  private void writeFlag(boolean stale) throws IOException {
    // The flag and the header's checksum share a disk sector, so they change together.
    file.seek(0);
    file.write(mapped.header().prefix(stale));
    file.getFD().sync();
  }

  private int checksum() {
    CRC32C crc = new CRC32C();
    mapped.words().update(crc);
    return (int) crc.getValue();
  }
}
