package dev.bloomery.spark.internal.store;

import dev.bloomery.FilterFormatException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/**
 * Verifies a file that no process reads whole. Each task takes the CRC32C of one stretch of the
 * payload, and the driver combines those into the payload's.
 */
public final class PayloadChecksum {
  private static final long LONGEST_STRETCH = 256 << 20;
  private static final int BUFFER_BYTES = 1 << 20;

  // Polynomials are held as CRC32C holds them, with the constant term in the highest bit.
  private static final int CASTAGNOLI = 0x82F63B78;
  private static final int X_TO_THE_8 = Integer.MIN_VALUE >>> 8;

  private PayloadChecksum() {}

  /** Runs a job that reads the file once, and throws if it is damaged. */
  public static void verify(FilterFile file, SparkSession session) {
    if (file.checksumStale) {
      // A mapped writer has it open, so there is nothing to compare with.
      return;
    }
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(session.sparkContext());
    long end = file.bytes() - Integer.BYTES;
    long stretch =
        Math.min(LONGEST_STRETCH, (end - file.payloadAt()) / spark.defaultParallelism() + 1);
    List<Long> starts =
        LongStream.iterate(file.payloadAt(), at -> at < end, at -> at + stretch).boxed().toList();
    List<Integer> checksums =
        spark
            .parallelize(starts, starts.size())
            .map(start -> checksum(file, start, Math.min(end, start + stretch)))
            .collect();
    int whole = 0;
    for (int i = 0; i < starts.size(); i++) {
      whole = shift(whole, Math.min(stretch, end - starts.get(i))) ^ checksums.get(i);
    }
    if (whole != file.payloadChecksum()) {
      String problem = file + ": the filter is damaged: its contents fail the checksum";
      throw new UncheckedIOException(problem, new FilterFormatException(problem));
    }
  }

  private static int checksum(FilterFile file, long from, long to) throws IOException {
    CRC32C crc = new CRC32C();
    byte[] buffer = new byte[BUFFER_BYTES];
    try (FSDataInputStream in = file.open()) {
      in.seek(from);
      for (long at = from; at < to; at += buffer.length) {
        int count = (int) Math.min(buffer.length, to - at);
        in.readFully(buffer, 0, count);
        crc.update(buffer, 0, count);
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
