package dev.bloomery.spark.internal.store;

import dev.bloomery.FilterFormatException;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * Verifies a file that no process reads whole. Each task takes the CRC32C of one stretch of the
 * payload, and the driver combines those into the payload's.
 */
public final class PayloadChecksum {
  private static final long LONGEST_STRETCH = 256 << 20;
  private static final int BUFFER_BYTES = 256 << 10;

  // Polynomials are held as CRC32C holds them, with the constant term in the highest bit.
  private static final int CASTAGNOLI = 0x82F63B78;
  private static final int X_TO_THE_8 = Integer.MIN_VALUE >>> 8;

  private PayloadChecksum() {}

  /** Runs a job that reads the file once, and throws if it is damaged. */
  public static void verify(FilterFile file, SparkSession session) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    long end = file.bytes() - Integer.BYTES;
    long stretch =
        Math.min(LONGEST_STRETCH, (end - file.payloadAt()) / spark.defaultParallelism() + 1);
    List<Long> starts =
        LongStream.iterate(file.payloadAt(), at -> at < end, at -> at + stretch).boxed().toList();
    List<Integer> checksums =
        spark
            .parallelize(starts, starts.size())
            .map(start -> read(file, start, Math.min(end, start + stretch), bytes -> {}))
            .collect();
    int whole = 0;
    for (int i = 0; i < starts.size(); i++) {
      whole = append(whole, checksums.get(i), Math.min(stretch, end - starts.get(i)));
    }
    check(file, whole);
  }

  /** Returns the checksum of two stretches, from their own and the length of the second. */
  public static int append(int first, int second, long secondBytes) {
    return shift(first, secondBytes) ^ second;
  }

  /** Throws unless a checksum is the file's. Under a mapped writer, the file has none. */
  public static void check(FilterFile file, int whole) {
    if (!file.checksumStale && whole != (int) file.version.checksums()) {
      String problem = file + ": the filter is damaged: its contents fail the checksum";
      throw new UncheckedIOException(problem, new FilterFormatException(problem));
    }
  }

  /** Reads a stretch of a file in pieces, and returns its checksum. */
  public static int read(FilterFile file, long from, long to, Consumer<ByteBuffer> action)
      throws IOException {
    CRC32C crc = new CRC32C();
    byte[] buffer = new byte[BUFFER_BYTES];
    try (FilterReader reader = file.open()) {
      DataInputStream in = new DataInputStream(reader.from(from));
      for (long at = from; at < to; at += buffer.length) {
        int count = (int) Math.min(buffer.length, to - at);
        in.readFully(buffer, 0, count);
        crc.update(buffer, 0, count);
        action.accept(ByteBuffer.wrap(buffer, 0, count).order(ByteOrder.LITTLE_ENDIAN));
      }
    }
    return (int) crc.getValue();
  }

  /** Returns what a checksum adds to that of so many bytes after it: itself times x^(8 * bytes). */
  private static int shift(int checksum, long bytes) {
    int power = X_TO_THE_8;
    for (long left = bytes; left != 0; left >>>= 1) {
      checksum = (left & 1) == 0 ? checksum : multiply(checksum, power);
      power = multiply(power, power);
    }
    return checksum;
  }

  private static int multiply(int one, int other) {
    int product = 0;
    for (int terms = one; terms != 0; terms <<= 1) {
      product ^= terms < 0 ? other : 0;
      other = (other >>> 1) ^ ((other & 1) == 0 ? 0 : CASTAGNOLI);
    }
    return product;
  }
}
