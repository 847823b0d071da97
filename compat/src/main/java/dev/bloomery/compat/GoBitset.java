package dev.bloomery.compat;

import static java.nio.ByteOrder.BIG_ENDIAN;

import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.storage.Words;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The stored form of Go's {@code bitset.BitSet}: a length in bits, then big-endian words. */
record GoBitset(long length, BitArray array) {
  static GoBitset parse(UntrustedInput source) throws IOException {
    long length =
        Limits.checkRange(
            "the bitset's length", source.getBigEndian(Long.BYTES), 0, Shape.MAX_BITS);
    BitArray array = source.getBits(Words.forBits(length) * Long.BYTES, BIG_ENDIAN);
    array.clearPadding(length);
    return new GoBitset(length, array);
  }

  /** As in Go, a bit that was set past the end has lengthened the bitset. */
  void write(OutputStream out) throws IOException {
    long grown = array.length(length);
    new DataOutputStream(out).writeLong(grown);
    array.write(out, Words.forBits(grown) * Long.BYTES, BIG_ENDIAN);
    out.flush();
  }
}
