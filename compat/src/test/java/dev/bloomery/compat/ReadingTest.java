package dev.bloomery.compat;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import com.sun.management.ThreadMXBean;
import dev.bloomery.FilterFormatException;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the readers do with streams as they come, and with bytes that are wrong. */
class ReadingTest {
  @TempDir Path folder;

  /** Asserts that a reader gives up, and with no more memory than its buffers take. */
  static void assertRefusedCheaply(ThrowingCallable load, String cause) {
    assertThatThrownBy(load).isInstanceOf(FilterFormatException.class).hasMessageContaining(cause);
    // Only the second try is measured, since the first also loads classes.
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThatThrownBy(load).isInstanceOf(FilterFormatException.class);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1 << 20);
  }

  @ParameterizedTest
  @EnumSource
  void readsNothingPastItsEndFromAStreamThatDribbles(Format format) throws IOException {
    byte[] first = stored(format, format == Format.BIP37 ? 20_000 : 300_000);
    byte[] second = stored(format, 10);
    InputStream in =
        new FilterInputStream(new ByteArrayInputStream(Bytes.concat(first, second, new byte[4]))) {
          @Override
          public int read(byte[] target, int offset, int length) throws IOException {
            return super.read(target, offset, Math.min(length, 1 + available() % 7));
          }
        };
    assertThat(bytesOf(format.load(in, Keys.STRING))).isEqualTo(first);
    assertThat(bytesOf(format.load(in, Keys.STRING))).isEqualTo(second);
    assertThat(in.available()).isEqualTo(4);
  }

  @ParameterizedTest
  @EnumSource
  void refusesEveryTruncation(Format format) throws IOException {
    byte[] bytes = stored(format, 20);
    for (int length = 0; length < bytes.length; length++) {
      assertRefused(format, Arrays.copyOf(bytes, length), "cut off");
    }
  }

  @ParameterizedTest
  @EnumSource
  void refusesAFileWithMoreInIt(Format format) throws IOException {
    Path file = Files.write(folder.resolve("two"), Bytes.concat(stored(format, 20), new byte[3]));
    assertRefusedCheaply(() -> format.load(file, Keys.STRING), "3 stray bytes");
  }

  @ParameterizedTest
  @EnumSource
  void refusesAFileOfAnyOtherFormat(Format format) throws IOException {
    Path file = folder.resolve("other");
    BloomFilter.create(Keys.STRING, 100, 0.01).save(file);
    assertRefusedCheaply(() -> format.load(file, Keys.STRING), file + ": not a");
    for (Format other : Format.values()) {
      if (!other.name().regionMatches(0, format.name(), 0, 2)) {
        Files.write(file, stored(other, 100));
        assertRefusedCheaply(() -> format.load(file, Keys.STRING), file + ": not a");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "GUAVA_64, 01 07 7fffffff, cut off",
    "GUAVA_64, 01 07 04000000 0000000000000000, cut off",
    "GUAVA_64, 01 07 80000000, words",
    "GUAVA_64, 01 07 00000000, words",
    "GUAVA_64, 01 00 00000001 0000000000000000, probes",
    "GUAVA_64, 02 07 00000001 0000000000000000, strategy",
    "SPARK_V1, 00000001 00000007 7fffffff, cut off",
    "SPARK_V2, 00000002 00000007 00000000 7fffffff, cut off",
    "SPARK_V2, 00000002 7fffffff 00000000 00000001 0000000000000000, probes",
    "SPARK_V2, 00000003 00000007 00000000 00000001 0000000000000000, version",
    "GO, 0000000100000000 0000000000000007 0000000100000000, cut off",
    "GO, 0000000100000000 0000000000000007 0000000000000000, claims 4294967296 bits",
    "GO, 0000000000000040 0000000000000007 ffffffffffffffff, length",
    "GO, 0000000000000000 0000000000000007 0000000000000000, bits",
    "GO, 0000000000000040 0000000100000007 0000000000000040 0000000000000000, probes",
    "TEXTBOOK, 0000000100000000, cut off",
    "TEXTBOOK, 0000000000000000, bits",
    "PARQUET, 15 c0ffffff0f 1c1c0000 1c1c0000 1c1c0000 00, cut off",
    "PARQUET, 15 ffffffffff, more than 32 bits",
    "PARQUET, 15 3f 1c1c0000 1c1c0000 1c1c0000 00, got -32",
    "PARQUET, 15 42 1c1c0000 1c1c0000 1c1c0000 00, got 33",
    "PARQUET, 15 40 1c2c0000 1c1c0000 1c1c0000 00, algorithm",
    "PARQUET, 15 40 1c1c0000 1c2c0000 1c1c0000 00, hash",
    "PARQUET, 15 40 1c1c0000 1c1c0000 1c2c0000 00, compressed",
    "PARQUET, 15 40 1c1c0000 1c1c0000 1c1c0000 15 02 00, field",
    "BIP37, fd a18c, got 36001",
    "BIP37, ff ffffffffffffffff, bytes",
    "BIP37, fd 0100 00 01000000 00000000 00, shortest",
    "BIP37, 01 00 33000000 00000000 00, got 51",
  })
  void refusesAnAbsurdHeader(Format format, String hex, String cause) throws IOException {
    assertRefused(format, HexFormat.of().parseHex(hex.replace(" ", "")), cause);
  }

  private void assertRefused(Format format, byte[] bytes, String cause) throws IOException {
    Path file = Files.write(folder.resolve("filter"), bytes);
    assertRefusedCheaply(() -> format.load(file, Keys.STRING), cause);
    assertRefusedCheaply(() -> format.load(new ByteArrayInputStream(bytes), Keys.STRING), cause);
  }

  private static byte[] stored(Format format, int capacity) {
    ForeignBloomFilter<String> filter = format.create(Keys.STRING, capacity, 0.01);
    filter.addAll(keys("in", Math.min(capacity, 20_000)));
    return bytesOf(filter);
  }
}
