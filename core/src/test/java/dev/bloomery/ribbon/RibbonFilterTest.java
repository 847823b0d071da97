package dev.bloomery.ribbon;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.parts.DistinctHashes;
import dev.bloomery.internal.parts.Part;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RibbonFilterTest {
  /** Where mixing two widths costs the largest share of the bound. */
  private static final double HARDEST_RATE = 0.0928;

  private static final long[] OTHERS = hashes(-1, 500_000);

  private static long[] hashes(long seed, int count) {
    return new SplittableRandom(seed).longs(count).toArray();
  }

  private static RibbonFilter<Long> build(long[] hashes, double rate) {
    return RibbonFilter.buildFromHashes(Keys.LONG, hashes, rate);
  }

  private static boolean[] answers(HashedFilter<Long> filter, long[] hashes) {
    boolean[] answers = new boolean[hashes.length];
    filter.mightContainEachHash(hashes, 0, hashes.length, answers);
    return answers;
  }

  private static int hits(HashedFilter<Long> filter, long[] hashes) {
    return count(answers(filter, hashes));
  }

  private static double boundBits(long keys, double rate) {
    return keys * -Math.log(rate) / Math.log(2);
  }

  private static void assertSmallAndRight(long[] members, double rate) {
    RibbonFilter<Long> filter = build(members, rate);
    assertThat(8.0 * bytesOf(filter).length)
        .as("%d keys at %s", members.length, rate)
        .isLessThanOrEqualTo(1.03 * boundBits(members.length, rate));
    assertThat(filter.stats().bits())
        .isLessThanOrEqualTo(RibbonFilter.bitsFor(members.length, rate));
    assertThat(hits(filter, members)).isEqualTo(members.length);
    // Below this rate, so few queries cannot tell one false positive by chance from a broken rate.
    assertRateAtMost(hits(filter, OTHERS), OTHERS.length, Math.max(rate, 1e-6));
  }

  /** The smallest parts waste the most, and one key too many makes two of them. */
  @Test
  void theWholeFileIsWithinThreePercentOfTheBound() {
    assertSmallAndRight(hashes(1, Part.MAX_KEYS + 1), HARDEST_RATE);
    assertSmallAndRight(hashes(2, 1_000_000), 1e-9);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {1_000_000, Part.MAX_KEYS + 1, 2 * Part.MAX_KEYS + 5000})
  void soItIsForManySetsAndRates(int keys) {
    for (int step = 0; step <= 100; step++) {
      assertSmallAndRight(hashes(step, keys), HARDEST_RATE);
      assertSmallAndRight(hashes(step, keys), 0.1 * Math.pow(1e-8, step / 100.0));
    }
  }

  @Test
  void aLowRateHolds() {
    checkRateOverMillionsOfQueries(1e-5, 20);
  }

  @Tag("slow")
  @Test
  void aLowRateHoldsOverABillionQueries() {
    checkRateOverMillionsOfQueries(2e-7, 1000);
  }

  private static void checkRateOverMillionsOfQueries(double rate, int millions) {
    RibbonFilter<Long> filter = build(hashes(1, 1_000_000), rate);
    long hits = 0;
    for (int round = 1; round <= millions; round++) {
      hits += hits(filter, hashes(-round, 1_000_000));
    }
    assertRateAtMost(hits, millions * 1_000_000L, rate);
  }

  @ParameterizedTest
  @ValueSource(longs = {1_000_000, Part.MAX_KEYS + 1, 100_000_000, 1_000_000_000})
  void thePlanKeepsTheRateAndStaysNearTheBound(long keys) {
    for (double rate : DoubleStream.iterate(0.1, p -> p >= 1e-9, p -> p * 0.99).toArray()) {
      assertThat(RibbonPlan.of(keys, rate).rate(keys)).isBetween(0.999 * rate, rate);
      // Near the hardest rate, the plan's allowance for the worst of luck passes 3% by a hair.
      double most = rate > 0.085 ? 1.031 : 1.03;
      assertThat(RibbonFilter.bitsFor(keys, rate) / boundBits(keys, rate)).isBetween(1.0, most);
    }
  }

  @Test
  void everySmallSetBuildsWithinItsPlan() {
    for (int size : IntStream.concat(IntStream.range(0, 700), IntStream.of(3400, 7000)).toArray()) {
      long[] members = hashes(size, size);
      RibbonFilter<Long> filter = build(members, 0.01);
      assertThat(hits(filter, members)).isEqualTo(size);
      assertThat(filter.stats().bits())
          .as("%d keys", size)
          .isLessThanOrEqualTo(RibbonFilter.bitsFor(size, 0.01));
    }
    assertThat(hits(build(new long[0], 0.5), OTHERS)).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 64, 200, 1000})
  void tinyFiltersKeepTheRate(int size) {
    for (double rate : new double[] {0.09, 0.003}) {
      assertRateAtMost(hits(build(hashes(size, size), rate), OTHERS), OTHERS.length, rate);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.99, 0.4, 0.25, 0.01, 3e-4, 2e-4, 1e-9, 1e-15})
  void singleBatchedAndMappedLookupsAgree(double rate, @TempDir Path folder) throws IOException {
    long[] members = hashes(3, 10_000);
    long[] asked =
        LongStream.concat(Arrays.stream(members), Arrays.stream(OTHERS, 0, 50_000)).toArray();
    RibbonFilter<Long> filter = build(members, rate);
    boolean[] expected = answers(filter, asked);
    assertThat(Arrays.copyOf(expected, members.length)).containsOnly(true);
    assertRateAtMost(count(expected) - members.length, 50_000, rate);
    filter.save(folder.resolve("f"));
    try (MappedFilter<Long> mapped = Filters.map(folder.resolve("f"), Keys.LONG)) {
      assertThat(answers(mapped, asked)).isEqualTo(expected);
      assertThat(
              IntStream.range(0, asked.length)
                  .filter(
                      i ->
                          filter.mightContainHash(asked[i]) != expected[i]
                              || mapped.mightContainHash(asked[i]) != expected[i]))
          .isEmpty();
    }
  }

  @Test
  void repeatsChangeNothingAndTheArrayIsOnlyRead() {
    long[] repeated = new long[3 * Part.MAX_KEYS / 2];
    Arrays.setAll(repeated, i -> i % 3);
    long[] before = repeated.clone();
    assertThat(bytesOf(build(repeated, 0.01)))
        .isEqualTo(bytesOf(build(new long[] {2, 1, 0}, 0.01)));
    assertThat(Arrays.equals(repeated, before)).isTrue();
  }

  @Test
  void keysThatCrowdIntoOneEndOfALayerWasteNoSpace() {
    long[] crowd =
        LongStream.iterate(0, hash -> hash + 1)
            .filter(hash -> DistinctHashes.scramble(hash) >>> 58 == 0)
            .limit(20_000)
            .toArray();
    RibbonFilter<Long> filter = build(crowd, 0.01);
    assertThat(hits(filter, crowd)).isEqualTo(crowd.length);
    assertThat(filter.stats().bits()).isLessThanOrEqualTo(RibbonFilter.bitsFor(crowd.length, 0.01));
    assertRateAtMost(hits(filter, OTHERS), OTHERS.length, 0.01);
  }

  @Test
  void refusesARateThatIsOutOfReach() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> build(new long[0], 1e-18))
        .withMessageContainingAll("ribbon", "57 bits");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> build(hashes(1, 10_000), 1e-16))
        .withMessageContaining("64-bit hashes");
  }
}
