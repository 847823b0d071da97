package dev.bloomery.bloom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomery.bloom.BloomPlan.Layout;
import dev.bloomery.internal.math.Rates;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomPlanTest {
  @Property(seed = "1", tries = 200)
  void everyPlanKeepsItsRate(
      @ForAll @IntRange(max = 100) int tenthsOfKeyDigits,
      @ForAll @IntRange(min = 1, max = 90) int tenthsOfRateDigits) {
    long capacity = (long) Math.pow(10, tenthsOfKeyDigits / 10.0);
    double rate = Math.pow(10, -tenthsOfRateDigits / 10.0);
    assertThat(BloomPlan.of(capacity, rate).rateAt(capacity)).isLessThanOrEqualTo(rate);
    assertThat(BloomPlan.classic(capacity, rate).rateAt(capacity)).isLessThanOrEqualTo(rate);
  }

  @Test
  void largeFiltersAreBlockedAndNearTheOptimum() {
    for (double rate = 0.01; rate >= 1e-9; rate /= 1.5) {
      BloomPlan plan = BloomPlan.of(10_000_000, rate);
      assertThat(plan.layout()).isEqualTo(Layout.BLOCKED);
      assertThat(plan.bits() / Rates.optimalBits(1e7, rate)).isBetween(1.0, 1.15);
      assertThat(plan.segmentBits()).isLessThanOrEqualTo(BloomPlan.MAX_SEGMENT_BITS);
    }
  }

  @Test
  void tinyFiltersAndHighRatesAreClassic() {
    assertThat(BloomPlan.of(100, 0.01).layout()).isEqualTo(Layout.CLASSIC);
    assertThat(BloomPlan.of(1_000_000, 0.05).layout()).isEqualTo(Layout.CLASSIC);
  }

  @ParameterizedTest
  @CsvSource({"0.01, 9592955, 7", "0.001, 14377640, 10", "0.0001, 19172955, 13"})
  void classicPlansAreTheTextbooks(double rate, long bits, int probes) {
    BloomPlan plan = BloomPlan.classic(1_000_000, rate);
    assertThat(plan.probes()).isEqualTo(probes);
    assertThat(plan.bits()).isGreaterThanOrEqualTo(bits).isCloseTo(bits, withinPercentage(0.2));
  }

  @Test
  void aMemoryBudgetGivesTheRateThatNeedsIt() {
    BloomPlan plan = BloomPlan.forMemory(1_000_000, 2 << 20);
    assertThat(plan.bytes()).isBetween(2_090_000L, 2L << 20);
    assertThat(BloomPlan.of(1_000_000, plan.rate()).bytes())
        .isCloseTo(plan.bytes(), withinPercentage(1));
    assertThat(BloomPlan.classicForMemory(1_000_000, 2 << 20).rate()).isLessThan(plan.rate());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BloomPlan.forMemory(1_000_000, 8))
        .withMessageContaining("too few");
  }

  @Test
  void aRateUnderTheHashFloorIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BloomPlan.of(500_000_000, 1e-12))
        .withMessageContaining("2.7e-11");
  }

  @Test
  void aFilterTooLargeForTheHeapIsRefusedBeforeAllocating() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BloomFilter.ofLongs(100_000_000_000L, 0.01))
        .withMessageContaining("heap");
  }

  @Test
  void statisticsHoldPastTwoBillionBits() {
    BloomPlan plan = BloomPlan.classic(150_000_000, 1e-4);
    long set = (long) (plan.bits() * -Math.expm1(-plan.probes() * 7.5e7 / plan.bits()));
    assertThat(Rates.estimateKeys(set, plan.bits(), plan.probes()))
        .isCloseTo(75_000_000L, withinPercentage(0.01));
    assertThat(plan.rateAt(75_000_000)).isCloseTo(9.2e-8, withinPercentage(2));
  }

  @ParameterizedTest
  @CsvSource({
    "3000, 0.03, 22336",
    "10000000, 0.03, 82040320",
    "100000000000, 0.03, 819907264512",
    "100000, 0.01, 1059584",
    "1000000000, 0.01, 10530082816",
    "3000, 0.001, 43968",
    "10000000, 0.001, 162017280",
    "100000000000, 0.001, 1619170689024",
    "100000, 1e-4, 2119168",
    "1000000000, 1e-4, 21060402944",
    "3000, 1e-6, 98304",
    "10000000, 1e-6, 316093440",
    "100000000000, 1e-6, 3160208572416",
    "100000, 1e-7, 3741952",
    "1000000000, 1e-7, 37189636096",
    "3000, 1e-9, 148224",
    "10000000, 1e-9, 476635648"
  })
  void isNoLargerThanInTheFirstLayout(long capacity, double rate, long firstBits) {
    assertThat(BloomPlan.of(capacity, rate).bits()).isLessThanOrEqualTo(firstBits);
  }
}
