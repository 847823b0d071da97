package dev.bloomery.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.spark.util.sketch.BloomFilter.Version;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Past 2^32 bits, where a wrong width or sign in the probing first shows. */
@Tag("slow")
class LargeFilterTest {
  private static final long CAPACITY = 500_000_000;
  private static final double RATE = 0.01;

  @Test
  void setsTheBitsThatGuavaSets() throws IOException {
    BloomFilter<Long> theirs = BloomFilter.create(Funnels.longFunnel(), CAPACITY, RATE);
    assertSameBits(GuavaFilter.create(Keys.LONG, CAPACITY, RATE), theirs::put, theirs::writeTo);
  }

  @ParameterizedTest
  @EnumSource
  void setsTheBitsThatSparkSets(Version version) throws IOException {
    long bits = org.apache.spark.util.sketch.BloomFilter.optimalNumOfBits(CAPACITY, RATE);
    var theirs = org.apache.spark.util.sketch.BloomFilter.create(version, CAPACITY, bits, 0);
    Format format = version == Version.V1 ? Format.SPARK_V1 : Format.SPARK_V2;
    assertSameBits(format.create(Keys.LONG, CAPACITY, RATE), theirs::putLong, theirs::writeTo);
  }

  private static void assertSameBits(
      ForeignBloomFilter<Long> ours, LongConsumer theirAdd, StorableFilter theirs)
      throws IOException {
    assertThat(ours.bits()).isGreaterThan(1L << 32);
    LongStream.range(0, 100_000).forEach(theirAdd.andThen(ours::addLong));
    assertThat(checksum(ours)).isEqualTo(checksum(theirs));
  }

  private static long checksum(StorableFilter filter) throws IOException {
    CRC32C crc = new CRC32C();
    filter.save(new CheckedOutputStream(OutputStream.nullOutputStream(), crc));
    return crc.getValue();
  }
}
