package dev.bloomery.testing;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Filter;
import dev.bloomery.FilterStats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every filter promises. A kind's test implements the contracts of its capabilities. */
public interface FilterContract {
  /** Returns a filter that is sized for these keys and holds them. */
  Filter<String> filterOf(List<String> keys, double rate) throws Exception;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 100, 5_000})
  default void findsEveryKey(int count) throws Exception {
    List<String> keys = keys("in", count);
    assertThat(keys).allMatch(filterOf(keys, 0.01)::mightContain);
  }

  @Test
  default void findsOddKeys() throws Exception {
    List<String> keys = List.of("", " ", "\0", "żółć", "😀", "x".repeat(100_000));
    assertThat(keys).allMatch(filterOf(keys, 0.01)::mightContain);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.01, 0.001, 1e-9})
  default void keepsItsRateAtCapacity(double rate) throws Exception {
    Filter<String> filter = filterOf(keys("in", 20_000), rate);
    assertThat(hits(filter, keys("in", 20_000))).isEqualTo(20_000);
    assertRateAtMost(hits(filter, keys("out", 100_000)), 100_000, rate);
  }

  @Test
  default void answersABatchAsItAnswersSingleKeys() throws Exception {
    Filter<String> filter = filterOf(keys("in", 10_000), 0.001);
    List<String> asked = new ArrayList<>(keys("in", 1_500));
    asked.addAll(keys("out", 1_500));
    Collections.shuffle(asked, new Random(1));
    boolean[] answers = new boolean[asked.size()];
    filter.mightContainEach(asked, answers);
    for (int i = 0; i < answers.length; i++) {
      assertThat(answers[i]).isEqualTo(filter.mightContain(asked.get(i)));
    }
    filter.mightContainEach(List.of(), new boolean[0]);
    assertThatThrownBy(() -> filter.mightContainEach(asked, new boolean[1]))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  default void reportsItsLoad() throws Exception {
    FilterStats stats = filterOf(keys("in", 10_000), 0.01).stats();
    assertThat(stats.estimatedKeys()).isBetween(9_600L, 10_400L);
    assertThat(stats.fill()).isBetween(0.01, 1.0);
    assertThat(stats.currentRate()).isPositive().isLessThan(0.0105);
    assertThat(stats.overCapacity()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1, 2, -0.1, Double.NaN})
  default void refusesAnImpossibleRate(double rate) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filterOf(keys("in", 10), rate))
        .withMessageContaining("rate");
  }
}
