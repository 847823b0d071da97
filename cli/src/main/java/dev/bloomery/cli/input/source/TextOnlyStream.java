package dev.bloomery.cli.input.source;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * Fails as soon as the start of a stream shows that it is binary. A pipe may give a line of text
 * first, and that cannot be held back until more has come.
 */
final class TextOnlyStream extends FilterInputStream {
  private final String name;
  private final boolean nul;
  private final byte[] sample = new byte[ControlCharacters.SAMPLE_BYTES];
  private int sampled;

  TextOnlyStream(InputStream in, String name, boolean nul) {
    super(in);
    this.name = name;
    this.nul = nul;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read = in.read(bytes, offset, length);
    int count = Math.min(read, sample.length - sampled);
    if (count > 0) {
      System.arraycopy(bytes, offset, sample, sampled, count);
      sampled += count;
      if (new ControlCharacters(sample, 0, sampled, nul).areBinary()) {
        throw new InputException(
            name,
            "is binary and not text; unpack or export it. Brotli needs a name that ends in .br,"
                + " UTF-16 without a byte-order mark needs --encoding, and records that end in NUL"
                + " need -z");
      }
    }
    return read;
  }
}
