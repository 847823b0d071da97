package dev.bloomery.cli.input.source;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.brotli.BrotliCompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lzma.LZMACompressorInputStream;
import org.apache.commons.compress.compressors.lzma.LZMACompressorOutputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorInputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorOutputStream;
import org.apache.commons.compress.compressors.snappy.FramedSnappyDialect;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.apache.commons.compress.compressors.z.ZCompressorInputStream;

/**
 * The compressed formats, recognized by signatures that are long enough for no text to match them.
 * Zlib has a short one and brotli only its suffix, so their data must also not look like text.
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
  LZMA(".lzma", "\\]\\x00[\\x00\\x10 @\\x80]..(\\xFF{8}|.{5}\\x00{3})", 20 << 10),
  ZLIB(".deflate", "x[\\x01^\\x9C\\xDA]", 0),
  SNAPPY(".sz", "\\xFF\\x06\\x00\\x00sNaPpY", 0),
  HADOOP_SNAPPY(".snappy", Compression.HADOOP_BLOCK, 0),
  HADOOP_LZ4(".lz4", Compression.HADOOP_BLOCK, 0),
  COMPRESS(".Z", "\\x1F\\x9D[\\x89-\\x90]", 20 << 10),
  BROTLI(".br", "", 0);

  /**
   * The lengths of a block and a chunk, and data. In UTF-32 and padding, another NUL would follow.
   */
  private static final String HADOOP_BLOCK =
      "\\x00...(?<!\\x00{4})\\x00[\\x00-\\x08]..(?<!\\x00{4})[^\\x00]";

  /** How much of a pipe is awaited to tell a format from a text or from another. */
  private static final int EVIDENCE_BYTES = 12;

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
      boolean named = fileName.endsWith(format.suffix);
      if (in.startsWith(format.signature)
          ? format.isConfirmed(in, named)
          : format.isCut(in, named)) {
        return Optional.of(format);
      }
    }
    return Optional.empty();
  }

  private boolean isConfirmed(Lookahead in, boolean named) throws IOException {
    if (this == HADOOP_SNAPPY) {
      in.hold(EVIDENCE_BYTES);
      return named || HadoopBlocks.isSnappy(in.head());
    } else if (this == ZLIB || (this == BROTLI && named)) {
      in.hold(EVIDENCE_BYTES);
      return !new ControlCharacters(in, false).arePlain();
    }
    return this != BROTLI;
  }

  private boolean isCut(Lookahead in, boolean named) {
    if (!in.endedInside(signature)) {
      return false;
    } else if (this == HADOOP_SNAPPY || this == HADOOP_LZ4) {
      // Hadoop takes no bytes for no blocks, and a few NULs may be the start of a log.
      return named && in.held() > 0;
    }
    return named || !in.head().matches(SHORT_TEXT);
  }

  /** Returns the format that the name of a file to be written asks for, if any. */
  public static List<Compression> bySuffix(Path file) {
    return Stream.of(values())
        .filter(format -> format.isWritable() && file.toString().endsWith(format.suffix))
        .limit(1)
        .toList();
  }

  /** Returns whether {@link #compress} can write it. */
  public boolean isWritable() {
    return this != COMPRESS && this != BROTLI;
  }

  /** Returns whether two files in it, joined, are one. */
  public boolean hasMembers() {
    return isWritable() && this != LZMA;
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
    return name().toLowerCase(Locale.ROOT).replace("hadoop_", "Hadoop ");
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
        case LZ4 -> askingTwice(new FramedLZ4CompressorInputStream(in, true));
        case LZMA -> new LZMACompressorInputStream(in);
        case ZLIB -> new ZlibMembers(in, BUFFER_BYTES);
        case SNAPPY ->
            askingTwice(
                new FramedSnappyCompressorInputStream(
                    in, HadoopBlocks.SNAPPY_WINDOW, FramedSnappyDialect.STANDARD));
        case HADOOP_SNAPPY, HADOOP_LZ4 -> new HadoopBlocks(in, format == HADOOP_SNAPPY);
        case COMPRESS -> new ZCompressorInputStream(in);
        case BROTLI -> new BrotliCompressorInputStream(in);
      };
    }

    /** To these decoders a cut at the start of a block looks like the end, until asked again. */
    private static InputStream askingTwice(InputStream decoder) {
      return new FilterInputStream(decoder) {
        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          int read = in.read(bytes, offset, length);
          return read < 0 ? in.read(bytes, offset, length) : read;
        }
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
        case ZLIB -> new DeflaterOutputStream(out);
        case SNAPPY -> new FramedSnappyCompressorOutputStream(out);
        case HADOOP_SNAPPY, HADOOP_LZ4 -> HadoopBlocks.encoder(out, format == HADOOP_SNAPPY);
        case COMPRESS, BROTLI -> throw new IllegalStateException(format + " is only read");
      };
    }
  }
}
