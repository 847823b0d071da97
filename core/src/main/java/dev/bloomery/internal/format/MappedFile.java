package dev.bloomery.internal.format;

import dev.bloomery.internal.storage.MappedWords;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * A filter file whose payload is used in place. While it is being changed, a flag in the header
 * tells readers that the payload's checksum is stale. A writer must hold the file's lock.
 */
public final class MappedFile {
  private final Path path;
  private final Header header;
  private final MappedWords words;

  private MappedFile(Path path, Header header, MappedWords words) {
    this.path = path;
    this.header = header;
    this.words = words;
  }

  /** Maps a file for reading. */
  public static MappedFile forReading(Path path) throws IOException {
    return Envelope.open(
        path,
        (header, payload, file) ->
            new MappedFile(
                path,
                header,
                new MappedWords(file, MapMode.READ_ONLY, header.length(), wordsOf(header))));
  }

  /** Maps a file for reading and writing. */
  public static MappedFile forWriting(Path path) throws IOException {
    Header header = Envelope.readHeader(path);
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      MappedWords words =
          new MappedWords(file.getChannel(), MapMode.READ_WRITE, header.length(), wordsOf(header));
      return new MappedFile(path, header, words);
    }
  }

  /** Returns the header as it was when the file was opened. */
  public Header header() {
    return header;
  }

  /** Returns the payload. */
  public MappedWords words() {
    return words;
  }

  /** Checks the payload, so that no new checksum ever covers old damage, and marks it stale. */
  public void beginChanges() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(header.fileBytes() - Integer.BYTES);
      if (!header.summary().checksumStale() && Integer.reverseBytes(file.readInt()) != checksum()) {
        throw Damage.in(path, Damage.checksum());
      }
      writeFlag(file, true);
    }
  }

  /** Makes the payload durable under a fresh checksum, and only then clears the stale flag. */
  public void endChanges() throws IOException {
    words.force();
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(header.fileBytes() - Integer.BYTES);
      file.writeInt(Integer.reverseBytes(checksum()));
      file.getFD().sync();
      writeFlag(file, false);
    }
  }

  private void writeFlag(RandomAccessFile file, boolean stale) throws IOException {
    // The flag and the header's checksum share a disk sector, so they change together.
    file.seek(0);
    file.write(header.prefix(stale));
    file.getFD().sync();
  }

  private int checksum() {
    CRC32C crc = new CRC32C();
    words.update(crc);
    return (int) crc.getValue();
  }

  private static long wordsOf(Header header) {
    return header.summary().payloadBytes() / Long.BYTES;
  }
}
