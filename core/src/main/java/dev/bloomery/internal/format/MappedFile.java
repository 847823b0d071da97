package dev.bloomery.internal.format;

import dev.bloomery.internal.storage.MappedWords;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;

/**
 * A filter file whose payload is used in place.
 *
 * @param header the header as it was when the file was opened
 * @param words the payload
 */
public record MappedFile(Header header, MappedWords words) {
  /** Maps a file for reading. {@link MappedWriter} maps one for writing. */
  public static MappedFile forReading(Path path) throws IOException {
    return Envelope.open(path, (header, payload, file) -> map(header, file, MapMode.READ_ONLY));
  }

  static MappedFile map(Header header, FileChannel file, MapMode mode) throws IOException {
    long words = header.summary().payloadBytes() / Long.BYTES;
    return new MappedFile(header, new MappedWords(file, mode, header.length(), words));
  }
}
