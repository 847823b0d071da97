package dev.bloomery.counting;

import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.testing.Threads;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MergeTest {
  @ParameterizedTest
  @EnumSource(names = {"COUNTING", "SPECTRAL", "DYNAMIC_COUNT"})
  void givesTheFilterOfBothStreams(Kind kind) {
    TableFilter<Long> ours = kind.create(0, 5_000, 0.01);
    TableFilter<Long> theirs = kind.create(0, 5_000, 0.01);
    TableFilter<Long> both = kind.create(0, 5_000, 0.01);
    LongStream.range(0, 9_000).map(i -> i % 3_000).peek(ours::add).forEach(both::add);
    LongStream.range(0, 9_000).map(i -> 2_000 + i % 3_000).peek(theirs::add).forEach(both::add);
    byte[] theirsBefore = bytesOf(theirs);
    merge(ours, theirs);
    assertThat(bytesOf(ours)).isEqualTo(bytesOf(both));
    assertThat(bytesOf(theirs)).isEqualTo(theirsBefore);
  }

  @Test
  void addsTheCountsOfMinimalIncreaseEvenToThemselves() {
    MinimalIncreaseFilter<Long> ours = MinimalIncreaseFilter.create(Keys.LONG, 100, 1e-9);
    MinimalIncreaseFilter<Long> theirs = MinimalIncreaseFilter.create(Keys.LONG, 100, 1e-9);
    ours.add(1L, 10);
    theirs.add(1L, 15);
    ours.merge(theirs);
    assertThat(ours.count(1L)).isEqualTo(25);
    ours.merge(ours);
    assertThat(ours.count(1L)).isEqualTo(50);
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "D_LEFT")
  void refusesAnotherFilterByItsDifference(Kind kind) {
    TableFilter<Long> ours = kind.create(0, 1_000, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> merge(ours, kind.create(0, 2_000, 0.01)))
        .withMessage("the filters differ in capacity: 1000 and 2000");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> merge(ours, kind.create(1, 1_000, 0.01)))
        .withMessage("the filters differ in seed");
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "D_LEFT")
  void mergesBothWaysAtOnceWithoutDeadlock(Kind kind) throws Exception {
    TableFilter<Long> a = kind.create(0, 10, 0.01);
    TableFilter<Long> b = kind.create(0, 10, 0.01);
    a.add(1L);
    b.add(2L);
    Threads.race(
        2,
        thread -> {
          for (int i = 0; i < 2_000; i++) {
            merge(thread == 0 ? a : b, thread == 0 ? b : a);
          }
        });
    assertThat(a.mightContain(2L) && b.mightContain(1L)).isTrue();
  }

  @SuppressWarnings("unchecked") // Both are of one kind.
  private static void merge(TableFilter<Long> ours, TableFilter<Long> theirs) {
    ((MergeableFilter<Object>) ours).merge(theirs);
  }
}
