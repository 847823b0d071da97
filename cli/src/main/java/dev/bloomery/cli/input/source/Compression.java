package dev.bloomery.cli.input.source;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lzma.LZMACompressorInputStream;
import org.apache.commons.compress.compressors.lzma.LZMACompressorOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;

/**
 * The compressed formats, recognized by signatures that are long enough for no text to match them.
 */
public enum Compression {
  GZIP(".gz", "\\x1F\\x8B\\x08", 20 << 10),
  // "BZh91AY&SY" is printable, so the signature goes on to a byte that is always below 8.
  BZIP2(".bz2", "BZh[1-9](1AY&SY.{4}[\\x00-\\x07]|\\x17rE8P\\x90)", 1 << 20),
  XZ(".xz", "\\xFD7zXZ\\x00", 74 << 10),
  // Parallel compressors start with a skippable frame.
  ZSTD(".zst", "\\(\\xB5/\\xFD|[P-_]\\*M\\x18", 0),
  LZ4(".lz4", "\\x04\"M\\x18", 0),
  // It has no magic number: these are the usual settings, and a size that is unknown or sane.
  LZMA(".lzma", "\\]\\x00[\\x00\\x10 @\\x80]..(\\xFF{8}|.{5}\\x00{3})", 20 << 10);

  /** The whole of an input that starts a signature, yet is likelier text than a cut-off file. */
  private static final String SHORT_TEXT = "(?s).?|[ -~]{1,4}|[\\s -~]*[\n\0]";

  private static final int BUFFER_BYTES = 64 << 10;

  private final String suffix;
  private final Pattern signature;

  /**
   * What {@link LinePacedStream} needs to know, or 0 if the decoder returns what it has by itself.
   */
  private final int inputOfBlock;

  Compression(String suffix, String signature, int inputOfBlock) {
    this.suffix = suffix;
    this.signature = Pattern.compile(signature, Pattern.DOTALL);
    this.inputOfBlock = inputOfBlock;
  }

  /** Returns the format of a stream, also if it is cut off inside its signature. */
  static Optional<Compression> of(Lookahead in, String fileName) throws IOException {
    for (Compression format : values()) {
      if (in.startsWith(format.signature)
          || (in.endedInside(format.signature)
              && (fileName.endsWith(format.suffix) || !in.head().matches(SHORT_TEXT)))) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  /** Returns the format that the name of a file to be written asks for, if any. */
  public static List<Compression> bySuffix(Path file) {
    return Stream.of(values()).filter(format -> file.toString().endsWith(format.suffix)).toList();
  }

  /** Returns the content of all members. Reading it fails if the last one is not whole. */
  InputStream open(Lookahead in, String name, boolean mayWait) throws InputException {
    try {
      if (in.endedInside(signature)) {
        throw new EOFException();
      }
      BufferedInputStream buffered = new BufferedInputStream(in, BUFFER_BYTES);
      InputStream decoder = Codecs.decoder(this, buffered);
      boolean paced = mayWait && inputOfBlock > 0;
      return new DecoderStream(
          paced ? new LinePacedStream(decoder, buffered, inputOfBlock) : decoder, name, this);
    } catch (IOException | RuntimeException e) {
      throw DecoderStream.explain(e, name, this);
    }
  }

  /** Returns a stream that writes this format, and is whole once it is closed. */
  public OutputStream compress(OutputStream out) throws IOException {
    return Codecs.encoder(this, out);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A class of its own, so that plain input loads none of the libraries. */
  private static final class Codecs {
    private static final int ZSTD_MAX_WINDOW_LOG = 31;

    static InputStream decoder(Compression format, BufferedInputStream in) throws IOException {
      return switch (format) {
        case GZIP -> new GzipMembers(in);
        case BZIP2 -> new BZip2CompressorInputStream(in, true);
        case XZ ->
            XZCompressorInputStream.builder()
                .setInputStream(in)
                .setDecompressConcatenated(true)
                .get();
        case ZSTD -> new ZstdInputStreamNoFinalizer(in).setLongMax(ZSTD_MAX_WINDOW_LOG);
        case LZ4 ->
            new FramedLZ4CompressorInputStream(in, true) {
              @Override
              public int read(byte[] bytes, int offset, int length) throws IOException {
                // A cut at the start of a block looks like the end, until it is asked again.
                int read = super.read(bytes, offset, length);
                return read < 0 ? super.read(bytes, offset, length) : read;
              }
            };
        case LZMA -> new LZMACompressorInputStream(in);
      };
    }

    static OutputStream encoder(Compression format, OutputStream out) throws IOException {
      return switch (format) {
        case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
        case BZIP2 -> new BZip2CompressorOutputStream(out);
        case XZ -> new XZCompressorOutputStream(out);
        case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
        // The time that this encoder takes grows faster than its blocks do.
        case LZ4 ->
            new FramedLZ4CompressorOutputStream(
                out,
                new FramedLZ4CompressorOutputStream.Parameters(
                    FramedLZ4CompressorOutputStream.BlockSize.K64,
                    BlockLZ4CompressorOutputStream.createParameterBuilder()
                        .tunedForSpeed()
                        .build()));
        case LZMA -> new LZMACompressorOutputStream(out);
      };
    }
  }
}
