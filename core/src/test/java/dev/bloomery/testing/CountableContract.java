package dev.bloomery.testing;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.CountableFilter;
import dev.bloomery.FilterFullException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every filter that counts keys promises. */
public interface CountableContract extends AddableContract {
  @Override
  CountableFilter<String> create(long capacity, double rate) throws Exception;

  @Test
  default void countsEveryCopy() throws Exception {
    CountableFilter<String> filter = create(100, 1e-9);
    assertThat(filter.add("a", 14)).isTrue();
    assertThat(filter.add("a", 1)).isFalse();
    filter.addAll(List.of("a", "b", "a"));
    assertThat(List.of("a", "b", "c")).map(filter::count).containsExactly(17L, 1L, 0L);
  }

  @Test
  default void countsToATrillion() throws Exception {
    CountableFilter<String> filter = create(1_000, 1e-9);
    filter.addAll(keys("cold", 999));
    filter.add("hot", 999_999_999_999L);
    filter.add("hot");
    assertThat(filter.count("hot")).isEqualTo(1_000_000_000_000L);
    assertThat(keys("cold", 999)).map(filter::count).containsOnly(1L);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.01, 1e-9})
  default void neverUnderCountsAndOverCountsAtItsRate(double rate) throws Exception {
    int count = 20_000;
    CountableFilter<String> filter = create(count, rate);
    for (int rank = 1; rank <= count; rank++) {
      filter.add("key" + rank, count / rank);
    }
    int wrong = 0;
    for (int rank = 1; rank <= count; rank++) {
      long estimate = filter.count("key" + rank);
      assertThat(estimate).isGreaterThanOrEqualTo(count / rank);
      wrong += estimate > count / rank ? 1 : 0;
    }
    assertRateAtMost(wrong, count, rate);
  }

  @Test
  default void refusesACountThatALongCannotHold() throws Exception {
    CountableFilter<String> filter = create(100, 1e-9);
    filter.add("a", Long.MAX_VALUE - 1);
    assertThatThrownBy(() -> filter.add("a", 2)).isInstanceOf(FilterFullException.class);
    assertThat(filter.count("a")).isEqualTo(Long.MAX_VALUE - 1);
    assertThatThrownBy(() -> filter.addAll(List.of("b", "a", "a", "c")))
        .isInstanceOfSatisfying(
            FilterFullException.class, full -> assertThat(full.accepted()).isEqualTo(2));
    assertThat(List.of("a", "b", "c")).map(filter::count).containsExactly(Long.MAX_VALUE, 1L, 0L);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -1, Long.MIN_VALUE})
  default void refusesAnImpossibleNumberOfCopies(long copies) throws Exception {
    CountableFilter<String> filter = create(100, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.add("a", copies))
        .withMessageContainingAll("copies", "got " + copies);
  }

  @Test
  default void losesNoCopyAndShowsNoTornCountAmongThreads() throws Exception {
    int adds = 30_000;
    long step = 0x1_0001_0001L;
    CountableFilter<String> filter = create(10, 1e-9);
    AtomicLong added = new AtomicLong();
    Threads.race(
        4,
        thread -> {
          for (int i = 0; i < adds; i++) {
            if (thread < 2) {
              filter.add("hot", step);
              added.addAndGet(step);
            } else {
              long before = added.get();
              long count = filter.count("hot");
              assertThat(count).isGreaterThanOrEqualTo(before);
              assertThat(count % step).isZero();
            }
          }
        });
    assertThat(filter.count("hot")).isEqualTo(2L * adds * step);
  }
}
