package dev.bloomery.cli.input.source;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.PasswordRequiredException;

/** Wraps a decompressor or an archive reader, so that its failures name the file and the format. */
final class DecoderStream extends InputStream {
  private final InputStream decoder;
  private final String name;
  private final Object format;

  DecoderStream(InputStream decoder, String name, Object format) {
    this.decoder = decoder;
    this.name = name;
    this.format = format;
  }

  /** Explains a decoder's failure. Some answer damage with an unchecked exception. */
  static InputException explain(Exception e, String name, Object format) {
    if (e instanceof InputException explained) {
      return explained;
    } else if (e instanceof PasswordRequiredException) {
      return new InputException(name, "the " + format + " data is encrypted; unpack it", e);
    }
    String problem = e instanceof EOFException ? "" : " or damaged (" + e.getMessage() + ")";
    return new InputException(name, "the " + format + " data is cut off" + problem, e);
  }

  @Override
  public int read() throws IOException {
    try {
      return decoder.read();
    } catch (IOException | RuntimeException e) {
      throw explain(e, name, format);
    }
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    try {
      return decoder.read(bytes, offset, length);
    } catch (IOException | RuntimeException e) {
      throw explain(e, name, format);
    }
  }

  @Override
  public void close() throws IOException {
    decoder.close();
  }
}
