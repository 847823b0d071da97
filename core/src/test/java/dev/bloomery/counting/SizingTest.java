package dev.bloomery.counting;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SizingTest {
  @ParameterizedTest
  @EnumSource
  void plansTheSizeThatItAllocates(Kind kind) {
    for (long capacity : new long[] {1, 25, 1_000, 100_000}) {
      for (double rate : new double[] {0.5, 0.01, 1e-9, 1e-12}) {
        assertThat(kind.create(0, capacity, rate).stats().bits())
            .isEqualTo(kind.bitsFor(capacity, rate));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void takesMemoryInProportionToItsCapacity(Kind kind) {
    for (double rate : new double[] {0.01, 1e-9}) {
      assertThat(kind.bitsFor(1_000_000_000, rate) / 1e9)
          .isLessThan(1.01 * kind.bitsFor(1_000_000, rate) / 1e6);
    }
  }

  @ParameterizedTest
  @EnumSource
  void keepsItsRateWhenTiny(Kind kind) {
    for (int capacity : new int[] {1, 2, 10, 24, 100}) {
      long hits = 0;
      for (int seed = 0; seed < 40; seed++) {
        TableFilter<Long> filter = kind.create(seed, capacity, 0.001);
        LongStream.range(0, capacity).forEach(filter::add);
        hits += LongStream.range(-5_000, 0).filter(filter::mightContain).count();
      }
      assertRateAtMost(hits, 40 * 5_000, 0.001);
    }
  }

  @ParameterizedTest
  @EnumSource
  void refusesARateThatItsHashesCannotKeep(Kind kind) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kind.bitsFor(500_000_000, 1e-12))
        .withMessageContaining("2.7e-11");
    assertThat(kind.bitsFor(500_000_000, 2.8e-11))
        .isGreaterThan(kind.bitsFor(500_000_000, 5.6e-11) * 21 / 20);
  }

  @ParameterizedTest
  @EnumSource
  void refusesWhatTheHeapCannotHoldBeforeAllocating(Kind kind) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kind.create(0, 10_000_000_000L, 0.01))
        .withMessageContaining("raise -Xmx");
  }

  @ParameterizedTest
  @EnumSource
  void keepsItsRateBeyondTheCache(Kind kind) {
    checkAtCapacity(kind, 1_000_000);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void keepsItsRateAtAHundredMillionKeys(Kind kind) {
    checkAtCapacity(kind, 100_000_000);
  }

  private static void checkAtCapacity(Kind kind, int capacity) {
    TableFilter<Long> filter = kind.create(0, capacity, 0.01);
    boolean[] answers = new boolean[500_000];
    for (int from = 0; from < capacity; from += answers.length) {
      filter.addEachHash(hashes(filter, from, answers.length), 0, answers.length, answers);
    }
    filter.mightContainEachHash(hashes(filter, 0, answers.length), 0, answers.length, answers);
    assertThat(count(answers)).isEqualTo(answers.length);
    long[] absent = hashes(filter, capacity, answers.length);
    filter.mightContainEachHash(absent, 0, answers.length, answers);
    assertRateAtMost(count(answers), answers.length, 0.01);
    assertThat(filter.stats().overCapacity()).isFalse();
  }

  private static long[] hashes(TableFilter<Long> filter, long from, int count) {
    long[] hashes = new long[count];
    Arrays.setAll(hashes, i -> filter.keys().hashLong(from + i));
    return hashes;
  }
}
