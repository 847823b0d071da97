package dev.bloomery.compat;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.Keys;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.EnumSource.Mode;

/** The rates that each format's own hashing gives. */
class RateTest {
  private static final int QUERIES = 1_000_000;

  private static ForeignBloomFilter<Long> withCeiling(Format format, long capacity, double rate) {
    return switch (format) {
      case GO -> GoFilter.withCeiling(Keys.LONG, capacity, rate);
      case GUAVA_64 -> GuavaFilter.withCeiling(Keys.LONG, capacity, rate);
      case SPARK_V1 -> SparkFilter.withCeilingV1(Keys.LONG, capacity, rate);
      case SPARK_V2 -> SparkFilter.withCeiling(Keys.LONG, capacity, rate);
      case PARQUET -> ParquetFilter.withCeiling(Keys.LONG, capacity, rate);
      case BIP37 -> Bip37Filter.withCeiling(Keys.LONG, capacity, rate);
      case GUAVA_32, TEXTBOOK -> throw new AssertionError(format);
    };
  }

  private static int falsePositives(ForeignBloomFilter<Long> filter, long keys) {
    LongStream.range(0, keys).forEach(filter::addLong);
    return (int) LongStream.range(-QUERIES, 0).filter(filter::mightContainLong).count();
  }

  @ParameterizedTest
  @EnumSource(
      mode = Mode.EXCLUDE,
      names = {"GUAVA_32", "TEXTBOOK"})
  void withCeilingMeetsTheRate(Format format) {
    double[][] requests = {{1, 1e-6}, {10, 1e-5}, {100, 1e-9}, {1_000, 1e-5}, {27_000, 0.01}};
    for (double[] request : requests) {
      long capacity = (long) request[0];
      ForeignBloomFilter<Long> filter = withCeiling(format, capacity, request[1]);
      assertRateAtMost(falsePositives(filter, capacity), QUERIES, request[1]);
      assertThat(filter.stats().rate()).isEqualTo(request[1]);
      assertThat(filter.stats().currentRate()).isLessThanOrEqualTo(request[1]);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"GUAVA_32", "GUAVA_64", "SPARK_V1", "SPARK_V2"})
  void statsAdmitWhatDoubleHashingCosts(Format format) throws IOException {
    ForeignBloomFilter<Long> filter = format.create(Keys.LONG, 100, 1e-9);
    double measured = (double) falsePositives(filter, 100) / QUERIES;
    assertThat(filter.stats().rate()).isBetween(measured / 2, measured * 5);
    assertThat(
            format.load(new ByteArrayInputStream(bytesOf(filter)), Keys.LONG).stats().currentRate())
        .isBetween(measured / 2, measured * 5);
  }

  @Test
  void refusesARateThatTheFormatCannotKeep() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkFilter.withCeilingV1(Keys.LONG, 10_000_000, 1e-15))
        .withMessageContainingAll("Spark version 1", "raise the rate");
  }
}
