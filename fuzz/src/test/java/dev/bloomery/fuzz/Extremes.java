package dev.bloomery.fuzz;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;

/**
 * Writes extreme numbers over each position near the start of each seed. Most faults in a reader
 * need just one such number in the right field, which a short fuzzing run can easily miss.
 */
final class Extremes {
  private static final int POSITIONS = 160;
  private static final long[] VALUES = {
    0,
    1,
    -1,
    65,
    1 << 24,
    Integer.MAX_VALUE,
    1L << 32,
    1L << 40,
    1L << 61,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    Double.doubleToLongBits(1),
    Double.doubleToLongBits(Math.nextDown(1.0))
  };

  private Extremes() {}

  public static void main(String[] arguments) throws IOException {
    int runs = 0;
    for (byte[] seed : Harness.TARGET.seeds().get()) {
      for (int at = 0; at < Math.min(POSITIONS, seed.length - Long.BYTES + 1); at++) {
        for (long value : VALUES) {
          for (ByteOrder order : List.of(LITTLE_ENDIAN, BIG_ENDIAN)) {
            byte[] input = seed.clone();
            ByteBuffer.wrap(input).order(order).putLong(at, value);
            attempt(input);
            runs++;
          }
        }
      }
    }
    System.out.println("Done " + runs + " inputs with extreme values");
  }

  private static void attempt(byte[] input) throws IOException {
    try {
      Harness.fuzzerTestOneInput(input);
    } catch (IOException | RuntimeException | Error finding) {
      System.out.println("Failed on " + HexFormat.of().formatHex(input));
      throw finding;
    }
  }
}
