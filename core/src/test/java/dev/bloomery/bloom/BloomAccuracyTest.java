package dev.bloomery.bloom;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.count;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.testing.Samples;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BloomAccuracyTest {
  private static final String PREFIX = "https://example.com/" + "p".repeat(180);

  /** Key sets with the regularities that break weak hashes. */
  enum Pattern {
    SEQUENTIAL,
    MULTIPLES_OF_2_32,
    DECIMAL,
    LONG_PREFIX;

    long[] hashes(long seed, long from, long to) {
      Keys<Long> longs = Keys.LONG.withSeed(seed);
      Keys<byte[]> text = Keys.BYTES.withSeed(seed);
      return LongStream.range(from, to)
          .map(
              i ->
                  switch (this) {
                    case SEQUENTIAL -> longs.hashLong(i);
                    case MULTIPLES_OF_2_32 -> longs.hashLong(i << 32);
                    case DECIMAL -> text.hash(Long.toString(i).getBytes(UTF_8));
                    case LONG_PREFIX -> text.hash((PREFIX + i).getBytes(UTF_8));
                  })
          .toArray();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 100, 500})
  void tinyFiltersKeepALowRate(int capacity) {
    assertThat(tinyFilterHits(capacity, 1e-6, 100_000)).isLessThanOrEqualTo(30);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 100, 500})
  void tinyFiltersKeepALowerRate(int capacity) {
    assertThat(tinyFilterHits(capacity, 1e-7, 1_000_000)).isLessThanOrEqualTo(30);
  }

  private static long tinyFilterHits(int capacity, double rate, int queries) {
    long hits = 0;
    for (long set = 0; set < 100; set++) {
      LongBloomFilter filter = BloomFilter.ofLongs(capacity, rate);
      long first = set << 32;
      filter.addAll(LongStream.range(first - capacity, first).toArray());
      hits += LongStream.range(first, first + queries).filter(filter::mightContain).count();
    }
    return hits;
  }

  @Test
  void noKeyCollapsesOntoAFewBits() {
    LongBloomFilter filter = BloomFilter.ofLongs(Keys.LONG, BloomPlan.exact(1024, 7));
    long fewest = 7;
    for (long key = 0; key < 1_000_000; key++) {
      filter.add(key);
      fewest =
          Math.min(
              fewest,
              LongStream.range(0, filter.plan().words())
                  .map(i -> Long.bitCount(Samples.word(filter, i)))
                  .sum());
      filter.clear();
    }
    assertThat(fewest).isGreaterThanOrEqualTo(3);
  }

  @Test
  void probesReachPastTwoBillionBits() {
    LongBloomFilter filter = BloomFilter.ofLongs(Keys.LONG, BloomPlan.exact(1L << 32, 7));
    filter.addAll(LongStream.range(0, 1_000_000).toArray());
    long low = LongStream.range(0, 1 << 25).map(i -> Long.bitCount(Samples.word(filter, i))).sum();
    assertThat(
            1
                - (double) low
                    / LongStream.range(0, filter.plan().words())
                        .map(i -> Long.bitCount(Samples.word(filter, i)))
                        .sum())
        .isCloseTo(0.5, within(0.002));
  }

  @ParameterizedTest
  @ValueSource(longs = {1L << 31, (1L << 32) - 64, 1L << 32, (1L << 32) + 64})
  void sizesAtIntegerBoundariesWork(long bits) {
    LongBloomFilter filter = BloomFilter.ofLongs(Keys.LONG, BloomPlan.exact(bits, 7));
    filter.add(0);
    assertThat(LongStream.rangeClosed(0, 100_000).filter(filter::mightContain)).containsExactly(0L);
  }

  @Test
  void statisticsHoldOverManySegments() {
    checkStatisticsWhenHalfFull(1_500_000);
  }

  @Tag("slow")
  @Test
  void statisticsHoldInALargeFilter() {
    checkStatisticsWhenHalfFull(75_000_000);
  }

  private static void checkStatisticsWhenHalfFull(long keys) {
    LongBloomFilter filter = BloomFilter.ofLongs(Keys.LONG, BloomPlan.classic(2 * keys, 1e-4));
    LongStream.range(0, keys).forEach(filter::add);
    assertThat(filter.stats().estimatedKeys()).isCloseTo(keys, withinPercentage(1));
    assertThat(filter.stats().currentRate()).isCloseTo(9.2e-8, withinPercentage(3));
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 20_000})
  void aSaturatedFilterReportsRateOne(int capacity) {
    LongBloomFilter filter = BloomFilter.ofLongs(capacity, 0.01);
    filter.addAll(LongStream.range(0, 1_000_000).toArray());
    FilterStats stats = filter.stats();
    assertThat(stats.fill()).isEqualTo(1);
    assertThat(stats.currentRate()).isEqualTo(1);
    assertThat(stats.estimatedKeys()).isGreaterThan(capacity);
    assertThat(stats.overCapacity()).isTrue();
  }

  @Test
  void theReportedRateIsTheRealOneOverCapacity() {
    LongBloomFilter filter = BloomFilter.ofLongs(100_000, 0.001);
    filter.addAll(LongStream.range(0, 200_000).toArray());
    double measured = LongStream.range(-1_000_000, 0).filter(filter::mightContain).count() / 1e6;
    assertThat(filter.stats().overCapacity()).isTrue();
    assertThat(filter.stats().currentRate()).isCloseTo(measured, withinPercentage(4));
  }

  @ParameterizedTest
  @EnumSource
  void regularKeysKeepTheRate(Pattern pattern) {
    assertThat(meanRate(pattern, 1_000, 20)).isLessThanOrEqualTo(0.011);
    assertThat(meanRate(pattern, 10_000, 20)).isLessThanOrEqualTo(0.011);
    assertThat(meanRate(pattern, 1_000_000, 2)).isLessThanOrEqualTo(0.011);
  }

  private static double meanRate(Pattern pattern, int capacity, int seeds) {
    int queries = 400_000 / seeds;
    long hits = 0;
    for (int seed = 0; seed < seeds; seed++) {
      BloomFilter<byte[]> filter = BloomFilter.create(Keys.BYTES, capacity, 0.01);
      Arrays.stream(pattern.hashes(seed, 0, capacity)).forEach(filter::addHash);
      hits +=
          Arrays.stream(pattern.hashes(seed, capacity, capacity + queries))
              .filter(filter::mightContainHash)
              .count();
    }
    return hits / 400_000.0;
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-2, 1e-3, 1e-4, 1e-5})
  void segmentedFiltersKeepTheRate(double rate) {
    LongBloomFilter filter = BloomFilter.ofLongs(3_000_000, rate);
    filter.addAll(LongStream.range(0, 3_000_000).toArray());
    boolean[] answers = new boolean[10_000_000];
    filter.mightContainEach(LongStream.range(-answers.length, 0).toArray(), answers);
    assertThat(filter.plan().segments()).isGreaterThan(1);
    assertRateAtMost(count(answers), answers.length, rate);
  }
}
