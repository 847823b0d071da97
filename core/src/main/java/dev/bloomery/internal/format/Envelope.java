package dev.bloomery.internal.format;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import java.io.ByteArrayInputStream;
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

  /** Reads the payload of a filter whose kind and keys are as expected. */
  public interface Parser<K, F> {
    /** Reads all of it, as a {@link Reader} does. */
    F parse(Spec<K> spec, Header header, Payload payload) throws IOException;

    /** Returns a reader that first refuses another kind or other keys. */
    default Reader<F> expecting(FilterKind kind, Keys<K> keys) {
      return (header, payload) -> parse(header.spec(kind, keys), header, payload);
    }
  }

  /** Reads whatever a header announces. */
  public interface Reader<F> {
    /**
     * Reads all of the payload. Stored values are untrusted: an {@link IllegalArgumentException} or
     * {@link ArithmeticException} from checking them is reported as damage.
     */
    F read(Header header, Payload payload) throws IOException;
  }

  /** Does something with a file whose header has been checked against its size. */
  private interface FileAction<T> {
    T apply(Header header, StreamPayload payload) throws IOException;
  }

  private Envelope() {}

  /** Writes a whole filter. */
  public static void write(
      OutputStream out, Spec<?> spec, long[] shape, long payloadBytes, Body body)
      throws IOException {
    byte[] header = Header.encode(spec, shape, payloadBytes);
    if (out instanceof FilterBytes array) {
      array.reserve(header.length + payloadBytes + Integer.BYTES);
    }
    out.write(header);
    PayloadWriter payload = new PayloadWriter(out, payloadBytes);
    body.write(payload);
    payload.finish();
  }

  /** Reads a filter from a stream, and leaves the stream just past it. */
  public static <K, F> F load(InputStream in, FilterKind kind, Keys<K> keys, Parser<K, F> parser)
      throws IOException {
    return load(in, parser.expecting(kind, keys));
  }

  /** Reads a filter from a file. */
  public static <K, F> F load(Path path, FilterKind kind, Keys<K> keys, Parser<K, F> parser)
      throws IOException {
    return load(path, parser.expecting(kind, keys));
  }

  /** Reads a filter of any kind from a stream, and leaves the stream just past it. */
  public static <F> F load(InputStream in, Reader<F> reader) throws IOException {
    Header header = Header.read(in);
    return read(header, new StreamPayload(in, header, null), reader);
  }

  /** Reads a filter of any kind from a file. */
  public static <F> F load(Path path, Reader<F> reader) throws IOException {
    return open(path, (header, payload) -> read(header, payload, reader));
  }

  /** Reads a filter of any kind from an array that holds nothing else. */
  public static <F> F load(byte[] bytes, Reader<F> reader) throws IOException {
    InputStream in = new ByteArrayInputStream(bytes);
    Header header = Header.read(in);
    header.checkSize(bytes.length);
    return read(header, new StreamPayload(in, header, "the array"), reader);
  }

  /** Reads a file's header, and checks it and the file's size. */
  public static Header readHeader(Path path) throws IOException {
    return open(path, (header, payload) -> header);
  }

  /** Checks both of a file's checksums in constant memory, and returns its header. */
  public static Header verify(Path path) throws IOException {
    return open(
        path,
        (header, payload) -> {
          payload.skipRest();
          payload.finish();
          return header;
        });
  }

  private static <T> T open(Path path, FileAction<T> action) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new IOException(path + " is not a regular file");
    }
    for (int attempt = 1; ; attempt++) {
      FileTime before = Files.getLastModifiedTime(path);
      try (FileChannel file = FileChannel.open(path)) {
        InputStream in = Channels.newInputStream(file);
        Header header = Header.readAny(in);
        if (header.isSplit()) {
          PartIndex index = PartIndex.read(header, in);
          try (InputStream parts = index.join(path, header.length())) {
            return action.apply(index.header(), new StreamPayload(parts, index.header(), path));
          }
        }
        header.checkSize(file.size());
        return action.apply(header, new StreamPayload(in, header, path));
      } catch (FilterFormatException fault) {
        // A writer that mapped the file after we read its header makes the checksum fail, and one
        // that replaced a split filter deletes its parts.
        if (attempt == READ_ATTEMPTS || before.equals(Files.getLastModifiedTime(path))) {
          throw Damage.in(path, fault);
        }
      }
    }
  }

  /** Reads a filter from a payload in any home. */
  public static <F> F read(Header header, Payload payload, Reader<F> reader) throws IOException {
    try {
      F filter = reader.read(header, payload);
      payload.finish();
      return filter;
    } catch (IllegalArgumentException | ArithmeticException refusal) {
      throw Damage.of(refusal);
    }
  }
}
