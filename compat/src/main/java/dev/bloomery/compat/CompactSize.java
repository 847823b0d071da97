package dev.bloomery.compat;

import dev.bloomery.compat.internal.hash.LittleEndian;
import java.io.IOException;
import java.io.OutputStream;

/** Bitcoin's count: one byte below 253, else a marker and then two, four or eight bytes. */
final class CompactSize {
  private static final int FIRST_MARKER = 253;

  private CompactSize() {}

  /** Like Bitcoin Core, refuses a count that is not in its shortest form. */
  static long parse(UntrustedInput source) throws IOException {
    int first = source.getByte();
    if (first < FIRST_MARKER) {
      return first;
    }
    long count = source.getLittleEndian(width(first));
    if (firstByte(count) != first) {
      throw new IllegalArgumentException("its count of " + count + " is not in the shortest form");
    }
    return count;
  }

  static void write(OutputStream out, long count) throws IOException {
    int first = firstByte(count);
    out.write(first);
    if (first >= FIRST_MARKER) {
      LittleEndian.write(out, count, width(first));
    }
  }

  private static int firstByte(long count) {
    if (count >>> Integer.SIZE != 0) {
      return FIRST_MARKER + 2;
    }
    return count > 0xFFFF ? FIRST_MARKER + 1 : (int) Math.min(count, FIRST_MARKER);
  }

  private static int width(int marker) {
    return Short.BYTES << (marker - FIRST_MARKER);
  }
}
