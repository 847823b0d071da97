package dev.bloomery.internal.format;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

/** Wraps any kind's payload in a header and a checksum, and unwraps it again. */
public final class Envelope {
  private static final int READ_ATTEMPTS = 5;

  /** Writes a kind's payload. */
  public interface Body {
    /** Writes exactly the number of bytes that was announced. */
    void write(PayloadWriter payload) throws IOException;
  }

  /** Reads a kind's payload. */
  public interface Parser<K, F> {
    /**
     * Reads all of it. Stored values are untrusted: an {@link IllegalArgumentException} or {@link
     * ArithmeticException} from checking them is reported as damage.
     */
    F parse(Spec<K> spec, Header header, PayloadReader payload) throws IOException;
  }

  /** Does something with a file whose header has been checked against its size. */
  interface FileAction<T> {
    T apply(Header header, PayloadReader payload, FileChannel file) throws IOException;
  }

  private Envelope() {}

  /** Writes a whole filter. */
  public static void write(
      OutputStream out, Spec<?> spec, long[] shape, long payloadBytes, Body body)
      throws IOException {
    out.write(Header.encode(spec, shape, payloadBytes));
    PayloadWriter payload = new PayloadWriter(out, payloadBytes);
    body.write(payload);
    payload.finish();
  }

  /** Reads a filter from a stream, and leaves the stream just past it. */
  public static <K, F> F load(InputStream in, FilterKind kind, Keys<K> keys, Parser<K, F> parser)
      throws IOException {
    Header header = Header.read(in);
    return parse(header.spec(kind, keys), header, new PayloadReader(in, header, false), parser);
  }

  /** Reads a filter from a file. */
  public static <K, F> F load(Path path, FilterKind kind, Keys<K> keys, Parser<K, F> parser)
      throws IOException {
    return open(
        path, (header, payload, file) -> parse(header.spec(kind, keys), header, payload, parser));
  }

  /** Reads a file's header, and checks it and the file's size. */
  public static Header readHeader(Path path) throws IOException {
    return open(path, (header, payload, file) -> header);
  }

  /** Checks both of a file's checksums in constant memory, and returns its header. */
  public static Header verify(Path path) throws IOException {
    return open(
        path,
        (header, payload, file) -> {
          payload.skipRest();
          payload.finish();
          return header;
        });
  }

  static <T> T open(Path path, FileAction<T> action) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new IOException(path + " is not a regular file");
    }
    for (int attempt = 1; ; attempt++) {
      FileTime before = Files.getLastModifiedTime(path);
      try (FileChannel file = FileChannel.open(path)) {
        InputStream in = Channels.newInputStream(file);
        Header header = Header.read(in);
        checkSize(header, file.size());
        return action.apply(header, new PayloadReader(in, header, true), file);
      } catch (FilterFormatException fault) {
        // A writer that mapped the file after we read its header makes the checksum fail.
        if (attempt == READ_ATTEMPTS || before.equals(Files.getLastModifiedTime(path))) {
          throw Damage.in(path, fault);
        }
      }
    }
  }

  private static void checkSize(Header header, long size) throws FilterFormatException {
    if (size < header.fileBytes()) {
      throw new FilterFormatException(
          "the filter is cut off: the file has " + size + " of " + header.fileBytes() + " bytes");
    }
    if (size > header.fileBytes()) {
      throw Damage.of((size - header.fileBytes()) + " stray bytes follow it");
    }
  }

  private static <K, F> F parse(
      Spec<K> spec, Header header, PayloadReader payload, Parser<K, F> parser) throws IOException {
    try {
      F filter = parser.parse(spec, header, payload);
      payload.finish();
      return filter;
    } catch (IllegalArgumentException | ArithmeticException refusal) {
      throw Damage.of(refusal);
    }
  }
}
