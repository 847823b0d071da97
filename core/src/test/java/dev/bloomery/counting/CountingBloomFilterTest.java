package dev.bloomery.counting;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CountingBloomFilterTest {
  /** One block a key, several, several segments, the textbook's layout, and a ragged last word. */
  static Stream<BloomPlan> plans() {
    return Stream.of(
        BloomPlan.of(20_000, 0.01),
        BloomPlan.of(20_000, 1e-9),
        BloomPlan.of(1_000_000, 0.01),
        BloomPlan.classic(20_000, 0.01),
        BloomPlan.exact(120_910, 9));
  }

  @ParameterizedTest
  @MethodSource("plans")
  void exportsTheBloomFilterOfTheKeysThatRemain(BloomPlan plan) {
    CountingBloomFilter<String> counting = CountingBloomFilter.create(Keys.STRING, plan);
    counting.metadata().put("source", "tickets");
    counting.addAll(keys("kept", 10_000));
    counting.addAll(keys("gone", 5_000));
    assertThat(keys("gone", 5_000)).allMatch(counting::remove);

    BloomFilter<String> plain = BloomFilter.create(Keys.STRING, plan);
    plain.metadata().put("source", "tickets");
    plain.addAll(keys("kept", 10_000));
    assertThat(bytesOf(counting.toBloomFilter())).isEqualTo(bytesOf(plain));
    assertThat(keys("out", 20_000))
        .allMatch(key -> counting.mightContain(key) == plain.mightContain(key));
    assertThat(counting.stats().estimatedKeys()).isEqualTo(plain.stats().estimatedKeys());
  }

  @ParameterizedTest
  @MethodSource("plans")
  void countersStickWhenFull(BloomPlan plan) {
    CountingBloomFilter<String> filter = CountingBloomFilter.create(Keys.STRING, plan);
    repeat(14, () -> filter.add("a"));
    repeat(14, () -> filter.remove("a"));
    assertThat(filter.mightContain("a")).isFalse();

    filter.addAll(keys("in", 1_000));
    repeat(20, () -> filter.add("a"));
    byte[] full = bytesOf(filter);
    repeat(40, () -> assertThat(filter.remove("a")).isTrue());
    assertThat(bytesOf(filter)).isEqualTo(full);
    assertThat(hits(filter, keys("in", 1_000))).isEqualTo(1_000);
  }

  @Test
  void mergesEveryPairOfCountsWithoutWrapping() {
    for (int pair = 0; pair < 256; pair++) {
      CountingBloomFilter<String> merged = holding(pair / 16);
      merged.merge(holding(pair % 16));
      assertThat(bytesOf(merged)).isEqualTo(bytesOf(holding(pair / 16 + pair % 16)));
    }
  }

  private static CountingBloomFilter<String> holding(int copies) {
    CountingBloomFilter<String> filter =
        CountingBloomFilter.create(Keys.STRING, BloomPlan.exact(128, 5));
    repeat(copies, () -> filter.add("a"));
    return filter;
  }

  @Test
  void movesACounterOnceForAKeyThatProbesItTwice() {
    CountingBloomFilter<String> filter =
        CountingBloomFilter.create(Keys.STRING, BloomPlan.exact(8, 40));
    byte[] empty = bytesOf(filter);
    repeat(14, () -> filter.add("a"));
    repeat(14, () -> assertThat(filter.remove("a")).isTrue());
    assertThat(bytesOf(filter)).isEqualTo(empty);
  }

  @Test
  void changesNothingToRemoveAnAbsentKey() {
    CountingBloomFilter<String> filter = CountingBloomFilter.create(Keys.STRING, 5_000, 0.01);
    filter.addAll(keys("in", 5_000));
    byte[] before = bytesOf(filter);
    List<String> absent = keys("out", 5_000).stream().filter(k -> !filter.mightContain(k)).toList();
    assertThat(absent).isNotEmpty().noneMatch(filter::remove);
    assertThat(bytesOf(filter)).isEqualTo(before);
  }

  @Test
  void reportsARateOfOneWhenSaturated() {
    CountingBloomFilter<String> filter = CountingBloomFilter.create(Keys.STRING, 10, 0.01);
    filter.addAll(keys("in", 10_000));
    assertThat(filter.stats().currentRate()).isEqualTo(1);
    assertThat(filter.stats().overCapacity()).isTrue();
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void takesKeysInTheMiddleOfASave() throws IOException {
    CountingBloomFilter<String> filter = CountingBloomFilter.create(Keys.STRING, 100_000, 0.01);
    filter.addAll(keys("in", 1_000));
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            filter.add("at " + size());
            super.write(bytes, offset, length);
          }
        };
    filter.save(out);
    CountingBloomFilter<String> loaded =
        CountingBloomFilter.load(new ByteArrayInputStream(out.toByteArray()), Keys.STRING);
    assertThat(hits(loaded, keys("in", 1_000))).isEqualTo(1_000);
  }

  private static void repeat(int times, Runnable action) {
    for (int i = 0; i < times; i++) {
      action.run();
    }
  }
}
