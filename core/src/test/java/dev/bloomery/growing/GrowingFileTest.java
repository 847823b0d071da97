package dev.bloomery.growing;

import static dev.bloomery.growing.GrowingFilterTest.load;
import static dev.bloomery.growing.GrowingFilterTest.range;
import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Spec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file of three pages, with prefixes of several lengths and one that overflows its slots. */
class GrowingFileTest {
  private static final double RATE = 0.1;
  private static final int KEYS = 1_700;

  private final GrowingFilter<Long> filter = GrowingFilterTest.withShortPrefixes(RATE, 14);
  private final long[] shape;
  private final long[] payload;

  @TempDir Path folder;

  GrowingFileTest() throws IOException {
    filter.addAll(range(0, KEYS));
    filter.addAll(new long[10]);
    byte[] file = bytesOf(filter);
    Header header = Header.read(new ByteArrayInputStream(file));
    int bytes = (int) header.summary().payloadBytes();
    shape = header.shape();
    payload = new long[bytes / Long.BYTES];
    ByteBuffer.wrap(file, file.length - Integer.BYTES - bytes, bytes)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer()
        .get(payload);
  }

  private byte[] withGoodChecksums() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Spec<Long> spec = new Spec<>(FilterKind.GROWING, Keys.LONG, 1, RATE);
    Envelope.write(out, spec, shape, 8L * payload.length, writer -> writer.putLongs(payload));
    return out.toByteArray();
  }

  private MappedFilter<Long> map() throws IOException {
    return Filters.map(Files.write(folder.resolve("f"), withGoodChecksums()), Keys.LONG);
  }

  @Test
  void answersAsTheSpecificationSaysOnTheHeapAndMapped() throws IOException {
    BitSet bits = BitSet.valueOf(payload);
    try (MappedFilter<Long> mapped = map()) {
      for (long key = 0; key < 10_000; key++) {
        boolean specified = specifiedAnswer(bits, Keys.LONG.hashLong(key));
        assertThat(filter.mightContain(key)).isEqualTo(specified);
        assertThat(mapped.mightContain(key)).isEqualTo(specified);
      }
    }
  }

  /** Follows docs/format.md a bit at a time, with none of the filter's code. */
  private boolean specifiedAnswer(BitSet bits, long hash) {
    long rest = hash;
    long node = 1;
    for (; node < shape[2]; rest <<= 1) {
      node = 2 * node + (rest >>> 63);
    }
    int page = 64 * (int) payload[(int) (node / Long.lowestOneBit(node) / 2)];
    int width = (int) field(bits, page, 16);
    int offset = page + 48 + 16 * (int) (rest >>> 60);
    int at = page + 64 * (int) field(bits, offset, 16);
    int slotAt = page + 64 * (int) field(bits, offset + 16, 16);
    long wanted = rest << 10 >>> (64 - width);
    for (long ones = 0, bucket = rest >>> 54 & 63; ones <= bucket + 1; at++) {
      if (bits.get(at)) {
        ones++;
      } else {
        slotAt -= width;
        long slot = field(bits, slotAt, width);
        int unused = Long.numberOfTrailingZeros(slot) + 1;
        if (ones == bucket + 1 && slot >>> unused == wanted >>> unused) {
          return true;
        }
      }
    }
    return false;
  }

  private static long field(BitSet bits, int at, int width) {
    return bits.get(at, at + width).stream().mapToLong(bit -> 1L << bit).sum();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 10, shortest prefix",
    "0, 13, do not fit its rate",
    "1, 2, newer release",
    "2, 1, page count",
    "2, 17, page count",
    "3, 1000000, page words",
    "4, 5, other prefixes",
    "5, 1000000000, more data",
    "6, 0, other prefixes",
    "6, 1000, do not fit its rate"
  })
  void refusesAFalseShape(int field, long value, String cause) {
    shape[field] = value;
    assertThatThrownBy(() -> load(withGoodChecksums()))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining(cause);
  }

  /** A changed bit of a slot can spell another filter, which must then be a sound one. */
  @Test
  void refusesAChangedBitOrLoadsASoundFilter() throws IOException {
    int refused = 0;
    for (int word = 0; word < payload.length; word++) {
      for (int bit = word % 7; bit < Long.SIZE; bit += 7) {
        payload[word] ^= 1L << bit;
        byte[] file = withGoodChecksums();
        payload[word] ^= 1L << bit;
        GrowingFilter<Long> loaded;
        try {
          loaded = load(file);
        } catch (FilterFormatException damaged) {
          refused++;
          continue;
        }
        assertThat(bytesOf(loaded)).isEqualTo(file);
        assertThat(loaded.stats()).isEqualTo(filter.stats());
      }
    }
    assertThat(refused).isGreaterThan(payload.length * 9 / 2);
  }

  @ParameterizedTest
  @CsvSource({"0, -1", "0, 1000000", "3, 0", "4, -1", "8, 0", "8, -1"})
  void failsALookupInAMappedPageThatContradictsItself(int word, long value) throws IOException {
    payload[word] = value;
    try (MappedFilter<Long> mapped = map()) {
      assertThatThrownBy(() -> LongStream.range(0, KEYS).forEach(mapped::mightContain))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining("page 0");
    }
  }
}
