package dev.bloomery.compat;

import dev.bloomery.internal.math.Limits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * BIP158's coding of sorted values below {@code count * RANGE_PER_VALUE}: the count, then each gap
 * as its high part in unary and its low 19 bits. The values are kept decoded too, so that a lookup
 * is a binary search and not a pass over the code.
 */
final class GolombSet {
  static final long RANGE_PER_VALUE = 784_931;
  static final int MAX_VALUES = 1 << 28;

  private static final int LOW_BITS = 19;

  final long[] values;
  final byte[] code;

  private GolombSet(long[] values, byte[] code) {
    this.values = values;
    this.code = code;
  }

  /** Sorts and keeps the array. Equal values all stay, as gaps of zero. */
  static GolombSet of(long[] values) {
    Arrays.sort(values);
    BitWriter writer = new BitWriter(startCode(values.length));
    long previous = 0;
    for (long value : values) {
      long gap = value - previous;
      for (long high = gap >>> LOW_BITS; high > 0; high--) {
        writer.put(1, 1);
      }
      writer.put(0, 1);
      writer.put(gap, LOW_BITS);
      previous = value;
    }
    return new GolombSet(values, writer.finish());
  }

  static GolombSet parse(UntrustedInput source) throws IOException {
    int count = (int) Limits.checkRange("the count", CompactSize.parse(source), 0, MAX_VALUES);
    source.checkClaim((long) count * (LOW_BITS + 1) / Byte.SIZE);
    BitReader reader = new BitReader(source, startCode(count));
    long[] values = new long[0];
    long value = 0;
    for (int i = 0; i < count; i++) {
      while (reader.get(1) == 1) {
        value += 1L << LOW_BITS;
      }
      value += reader.get(LOW_BITS);
      Limits.checkRange("a value", value, 0, count * RANGE_PER_VALUE - 1);
      if (i == values.length) {
        values = Arrays.copyOf(values, Math.min(count, 2 * i + 1024));
      }
      values[i] = value;
    }
    // The bytes are kept as they came, since a filter's header is their hash.
    return new GolombSet(values, reader.copy.toByteArray());
  }

  boolean contains(long value) {
    return Arrays.binarySearch(values, value) >= 0;
  }

  private static ByteArrayOutputStream startCode(int count) {
    ByteArrayOutputStream code = new ByteArrayOutputStream();
    try {
      CompactSize.write(code, count);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return code;
  }

  private static final class BitWriter {
    private final ByteArrayOutputStream out;
    private long pending;
    private int pendingBits;

    BitWriter(ByteArrayOutputStream out) {
      this.out = out;
    }

    void put(long value, int bits) {
      pending = pending << bits | (value & ~(-1L << bits));
      for (pendingBits += bits; pendingBits >= Byte.SIZE; pendingBits -= Byte.SIZE) {
        out.write((int) (pending >>> (pendingBits - Byte.SIZE)));
      }
    }

    byte[] finish() {
      put(0, Byte.SIZE - 1);
      return out.toByteArray();
    }
  }

  private static final class BitReader {
    private final UntrustedInput source;
    private final ByteArrayOutputStream copy;
    private long pending;
    private int pendingBits;

    BitReader(UntrustedInput source, ByteArrayOutputStream copy) {
      this.source = source;
      this.copy = copy;
    }

    long get(int bits) throws IOException {
      for (; pendingBits < bits; pendingBits += Byte.SIZE) {
        int next = source.getByte();
        copy.write(next);
        pending = pending << Byte.SIZE | next;
      }
      pendingBits -= bits;
      return pending >>> pendingBits & ~(-1L << bits);
    }
  }
}
