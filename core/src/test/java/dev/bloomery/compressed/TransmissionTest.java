package dev.bloomery.compressed;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransmissionTest {
  /** The budget, memory and packed size are in bits per key; the last two come from formulas. */
  @ParameterizedTest
  @CsvSource({
    "8, 8, 6, 7.982, 0.0216",
    "8, 14, 2, 7.923, 0.0177",
    "8, 92, 1, 7.923, 0.0108",
    "16, 16, 11, 16, 0.000459",
    "16, 28, 4, 15.846, 0.000314",
    "16, 48, 3, 15.829, 0.000222"
  })
  void tradesMemoryForALowerRate(int budget, int memory, int probes, double packed, double rate)
      throws Exception {
    int count = 400_000;
    int header = 4_096;
    BloomPlan plan = Transmission.plan(count, header + count / 8L * budget, count / 8L * memory);
    assertThat(plan.probes()).isEqualTo(probes);
    assertThat(plan.bitsPerKey()).isCloseTo(memory, withinPercentage(0.1));
    assertThat(plan.rateAt(count)).isCloseTo(rate, withinPercentage(1));

    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, plan);
    filter.addAll(keys("in", count));
    PackedFilter<String> sent = PackedFilter.pack(filter);
    assertThat((sent.bytes() - header) * 8.0 / count).isCloseTo(packed, withinPercentage(0.2));
    assertThat(sent.bytes()).isCloseTo(Transmission.expectedBytes(plan), withinPercentage(0.2));

    int queries = 1_000_000;
    int falseHits = hits(sent.unpack(), keys("out", queries));
    assertThat((double) falseHits).isCloseTo(queries * rate, within(4 * Math.sqrt(queries * rate)));
    assertRateAtMost(falseHits, queries, plan.rate());
  }

  @Property(seed = "1", tries = 150)
  void staysInsideBothLimits(
      @ForAll @IntRange(min = 1, max = 3_000) int capacity,
      @ForAll @IntRange(min = 1, max = 40) int bitsPerKey,
      @ForAll @IntRange(min = 1, max = 30) int expansion,
      @ForAll long seed) {
    long budget = 264 + (long) capacity * bitsPerKey / 8;
    BloomPlan plan = Transmission.plan(capacity, budget, budget * expansion);
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING.withSeed(seed), plan);
    filter.metadata().put("note", "x".repeat(100 - "bytes/1note".length() - 4));
    filter.addAll(keys("in", capacity));
    assertThat(PackedFilter.pack(filter).bytes()).isLessThanOrEqualTo(budget);
    assertThat(plan.bytes()).isLessThanOrEqualTo(budget * expansion);
  }

  @ParameterizedTest
  @ValueSource(longs = {65_700, 65_900, 69_600, 70_000, 200_000})
  void countsThePaddingOfALargeFile(long budget) {
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, Transmission.plan(60_000, budget));
    filter.addAll(keys("in", 60_000));
    assertThat(PackedFilter.pack(filter).bytes()).isBetween(budget - 4_500, budget);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1000, capacity",
    "10, 100, bytes to transmit",
    "10, -1, bytes to transmit",
    "10, 9223372036854775807, bytes to transmit",
    "1000000000, 1000, too few"
  })
  void refusesAnImpossibleRequest(long capacity, long bytes, String named) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Transmission.plan(capacity, bytes))
        .withMessageContaining(named);
  }
}
