package dev.bloomery.cli.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;

/** The compressed formats, told by signatures that are long enough for no text to match them. */
enum Compression {
  GZIP(".gz", "\\x1F\\x8B\\x08"),
  // "BZh91AY&SY" is printable, so the signature goes on to a byte that is always below 8.
  BZIP2(".bz2", "BZh[1-9](1AY&SY.{4}[\\x00-\\x07]|\\x17rE8P\\x90)"),
  XZ(".xz", "\\xFD7zXZ\\x00"),
  // Parallel compressors start with a skippable frame.
  ZSTD(".zst", "\\(\\xB5/\\xFD|[P-_]\\*M\\x18");

  /** The whole of an input that starts a signature, yet is likelier text than a cut-off file. */
  private static final String SHORT_TEXT = "(?s).?|[ -~]{1,4}|[\\s -~]*\n";

  private static final int BUFFER_BYTES = 64 << 10;

  private final String suffix;
  private final Pattern signature;

  Compression(String suffix, String signature) {
    this.suffix = suffix;
    this.signature = Pattern.compile(signature, Pattern.DOTALL);
  }

  /** Returns the format of a stream, also if it is cut off inside its signature. */
  static Optional<Compression> of(Lookahead in, String name) throws IOException {
    for (Compression format : values()) {
      if (in.startsWith(format.signature)
          || (in.endedInside(format.signature)
              && (name.endsWith(format.suffix) || !in.examined().matches(SHORT_TEXT)))) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  /** Returns the content of all members. Reading it fails if the last one is not whole. */
  InputStream open(Lookahead in) throws IOException {
    if (in.endedInside(signature)) {
      throw new EOFException();
    }
    return Codecs.open(this, new BufferedInputStream(in.from(0), BUFFER_BYTES));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A class of its own, so that plain input loads none of the libraries. */
  private static final class Codecs {
    private static final int ZSTD_MAX_WINDOW_LOG = 31;

    static InputStream open(Compression format, InputStream in) throws IOException {
      return switch (format) {
        // The JDK's gzip stream takes a pause or a cut between two members for the end.
        case GZIP ->
            GzipCompressorInputStream.builder()
                .setInputStream(in)
                .setDecompressConcatenated(true)
                .get();
        case BZIP2 -> new BZip2CompressorInputStream(in, true);
        case XZ ->
            XZCompressorInputStream.builder()
                .setInputStream(in)
                .setDecompressConcatenated(true)
                .get();
        case ZSTD -> new ZstdInputStreamNoFinalizer(in).setLongMax(ZSTD_MAX_WINDOW_LOG);
      };
    }
  }
}
