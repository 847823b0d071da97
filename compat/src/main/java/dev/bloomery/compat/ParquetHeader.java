package dev.bloomery.compat;

import dev.bloomery.compat.internal.hash.LittleEndian;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/**
 * Parquet's {@code BloomFilterHeader} in Thrift's compact protocol: a size, and three unions of
 * which only the first member is defined. Any other member or field is refused by name, since it
 * could change what the bits mean.
 */
final class ParquetHeader {
  private static final int NEXT_FIELD_IS_INT = 0x15;
  private static final int FIRST_MEMBER = 0x1C1C0000;
  private static final int STOP = 0;
  private static final int MORE = 0x80;
  private static final List<String> UNIONS =
      List.of("algorithm is not split-block", "hash is not XXH64", "bitset is compressed");

  private ParquetHeader() {}

  /** Returns the size of the bitset that follows, unchecked. */
  static long parse(UntrustedInput source) throws IOException {
    if (source.getByte() != NEXT_FIELD_IS_INT) {
      throw new IllegalArgumentException("it does not start with a Thrift header");
    }
    long bytes = getInt(source);
    for (String otherwise : UNIONS) {
      if (source.getBigEndian(Integer.BYTES) != FIRST_MEMBER) {
        throw new IllegalArgumentException("its header says that its " + otherwise);
      }
    }
    if (source.getByte() != STOP) {
      throw new IllegalArgumentException("its header has a field that this release does not know");
    }
    return bytes;
  }

  static void write(OutputStream out, long bytes) throws IOException {
    out.write(NEXT_FIELD_IS_INT);
    long zigzag = 2 * bytes;
    for (; zigzag >= MORE; zigzag >>>= 7) {
      out.write((int) zigzag | MORE);
    }
    out.write((int) zigzag);
    for (int i = 0; i < UNIONS.size(); i++) {
      LittleEndian.write(out, Integer.reverseBytes(FIRST_MEMBER), Integer.BYTES);
    }
    out.write(STOP);
  }

  private static long getInt(UntrustedInput source) throws IOException {
    long zigzag = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      int part = source.getByte();
      zigzag |= (long) (part & ~MORE) << shift;
      if (part < MORE) {
        return zigzag >>> 1 ^ -(zigzag & 1);
      }
    }
    throw new IllegalArgumentException("its size has more than 32 bits");
  }
}
