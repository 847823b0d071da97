package dev.bloomery.counting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.RemovableFilter;
import dev.bloomery.testing.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RemovalTest {
  /** The filter is tiny and the keys repeat, so that counters are shared and fill up. */
  @Property(seed = "9", tries = 300)
  void noRunOfAddsAndRemovalsLosesAKey(
      @ForAll Kind kind, @ForAll @Size(max = 300) List<@LongRange(min = -8, max = 12) Long> steps) {
    Assume.that(kind != Kind.MINIMAL_INCREASE);
    RemovableFilter<Long> filter = removable(kind.create(0, 8, 0.1));
    List<Long> held = new ArrayList<>();
    for (long step : steps) {
      if (step >= 0) {
        filter.add(step);
        held.add(step);
      } else if (held.remove(Long.valueOf(-step))) {
        assertThat(filter.remove(-step)).isTrue();
      }
      assertThat(held).allMatch(filter::mightContain);
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MINIMAL_INCREASE")
  void readersMissNoKeyWhileOthersComeAndGo(Kind kind) throws Exception {
    RemovableFilter<Long> filter = removable(kind.create(0, 200, 1e-6));
    LongStream.range(0, 100).forEach(filter::add);
    double fill = filter.stats().fill();
    CountDownLatch writers = new CountDownLatch(2);
    Threads.race(
        4,
        thread -> {
          if (thread < 2) {
            try {
              churn(filter, (thread + 1) * 1_000_000L);
            } finally {
              writers.countDown();
            }
          }
          do {
            assertThat(LongStream.range(0, 100).allMatch(filter::mightContain)).isTrue();
          } while (writers.getCount() > 0);
        });
    assertThat(filter.stats().fill()).isEqualTo(fill);
  }

  private static void churn(RemovableFilter<Long> filter, long first) {
    for (long key = first; key < first + 30_000; key++) {
      filter.add(key);
      assertThat(filter.remove(key)).isTrue();
    }
  }

  @SuppressWarnings("unchecked") // The keys' type stays the same.
  private static RemovableFilter<Long> removable(TableFilter<Long> filter) {
    return (RemovableFilter<Long>) filter;
  }
}
