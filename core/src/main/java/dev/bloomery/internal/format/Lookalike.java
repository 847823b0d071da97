package dev.bloomery.internal.format;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a file that failed to load seems to be instead. Few of these formats have a magic number, so
 * this only ever words an error, and never chooses a reader.
 */
public enum Lookalike {
  BLOOMERY(
      "\\x89BLOOM\r\n",
      "a Bloomery file, which Filters.load opens, or the command without --format"),
  SPARK("\\x00{3}[\\x01\\x02]\\x00{3}[^\\x00]", "a Spark filter", "SparkFilter.load", "spark"),
  GO("\\x00{3}.{5}\\x00{7}[^\\x00]\\x00{3}", "a Go filter", "GoFilter.load", "go"),
  GO_JSON("\\s*\\{\\s*\"[mkb]\"\\s*:", "a Go filter in JSON", "GoFilter.loadJson", "go-json"),
  PARQUET("\\x15.{1,5}\\x1C\\x1C\\x00\\x00", "a Parquet filter", "ParquetFilter.load", "parquet"),
  PARQUET_FILE(
      "PAR1",
      "a whole Parquet file; give ParquetFilter.load a stream at a column's bloom_filter_offset"),
  SERIALIZED_GUAVA(
      "\\xAC\\xED\\x00\\x05sr..com\\.google\\.",
      "a serialized Guava filter; read it with ObjectInputStream, and store it with writeTo for"
          + " GuavaFilter.load or --format guava"),
  SERIALIZED("\\xAC\\xED\\x00\\x05", "a serialized Java object; read it with ObjectInputStream"),
  GZIP("\\x1F\\x8B\\x08", "gzip data; unpack it"),
  BZIP2("BZh[1-9]1AY", "bzip2 data; unpack it"),
  XZ("\\xFD7zXZ", "xz data; unpack it"),
  ZSTD("\\(\\xB5/\\xFD", "zstd data; unpack it"),
  LZ4("\\x04\"M\\x18", "lz4 data; unpack it"),
  ZIP("PK\\x03\\x04", "a zip archive; unpack it"),
  HEX("(0x|\\\\x)?(?=\\d*[a-fA-F]|0)\\p{XDigit}{18}", "hex digits; decode them"),
  BASE64("\"?(?=.*[A-Z].*[A-Z])[\\w+/-]{19}", "base64 text; decode it"),
  // The rest are told by their size too.
  BIP37("", "a BIP37 filter", "Bip37Filter.load", "bip37"),
  TEXTBOOK("\\x00{3}", "a bare Go bitset, which TextbookFilter.load opens"),
  GUAVA("[\\x00\\x01][^\\x00][\\x00-\\x7F]", "a Guava filter", "GuavaFilter.load", "guava"),
  BIP158("(?![\\s -~]{20})", "a BIP158 filter", "Bip158Filter.load", "bip158"),
  ZLIB("x[\\x01\\x9C\\xDA]", "zlib data; unpack it");

  /** How much of a file's start is looked at. */
  public static final int START_BYTES = 20;

  private final Pattern signature;
  private final String description;

  Lookalike(String signature, String description) {
    this.signature = Pattern.compile(signature, Pattern.DOTALL);
    this.description = description;
  }

  Lookalike(String signature, String what, String loader, String format) {
    this(
        signature,
        what + ", which " + loader + " (in bloomery-compat) or --format " + format + " opens");
  }

  /**
   * Returns what a file seems to be, if anything.
   *
   * @param start its first {@link #START_BYTES}, or all of a shorter one
   * @param size its size, or that of {@code start} if it is not known
   */
  public static @Nullable Lookalike of(byte[] start, long size) {
    String text = new String(start, ISO_8859_1);
    ByteBuffer fields = ByteBuffer.wrap(Arrays.copyOf(start, START_BYTES));
    for (Lookalike format : values()) {
      if (format.signature.matcher(text).lookingAt() && format.fits(fields, size)) {
        return format;
      }
    }
    return null;
  }

  /** Returns the end of a message about a file that is not what it was opened as. */
  public String describe() {
    return "it looks like " + description;
  }

  private boolean fits(ByteBuffer start, long size) {
    // Bitcoin's formats start with a count: one byte, or a marker and two more.
    int first = Byte.toUnsignedInt(start.get(0));
    int count = first == 253 ? start.duplicate().order(LITTLE_ENDIAN).getChar(1) : first;
    long rest = size - (first == 253 ? 3 : 1);
    return switch (this) {
      case BIP37 -> count > 0 && rest == count + 9;
      // An item takes 20 bits, and the items' quotients add up to less than 1.5 more for each.
      case BIP158 -> count > 0 && rest >= count * 20L / 8 && rest <= count * 43L / 16 + 1;
      case TEXTBOOK -> start.getLong(0) > 0 && size == 8 + (start.getLong(0) + 63) / 64 * 8;
      case GUAVA -> start.getInt(2) > 0 && !BIP158.fits(start, size);
      default -> true;
    };
  }
}
