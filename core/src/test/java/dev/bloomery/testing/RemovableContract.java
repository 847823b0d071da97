package dev.bloomery.testing;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.RemovableFilter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What every filter that removes keys promises. */
public interface RemovableContract extends AddableContract {
  @Override
  RemovableFilter<String> create(long capacity, double rate) throws Exception;

  @Test
  default void removesOneCopyAtATime() throws Exception {
    RemovableFilter<String> filter = create(100, 1e-9);
    filter.addAll(List.of("a", "a"));
    assertThat(filter.remove("b")).isFalse();
    assertThat(filter.remove("a")).isTrue();
    assertThat(filter.mightContain("a")).isTrue();
    assertThat(filter.remove("a")).isTrue();
    assertThat(filter.mightContain("a")).isFalse();
    assertThat(filter.remove("a")).isFalse();
  }

  @Test
  default void keepsTheOtherKeysWhenHalfAreRemoved() throws Exception {
    List<String> keys = keys("in", 10_000);
    RemovableFilter<String> filter = create(10_000, 0.03);
    filter.addAll(keys);
    assertThat(keys.subList(0, 5_000).stream().filter(filter::remove).count()).isEqualTo(5_000);
    assertThat(hits(filter, keys.subList(5_000, 10_000))).isEqualTo(5_000);
    Samples.assertRateAtMost(hits(filter, keys.subList(0, 5_000)), 5_000, 0.03);
  }

  @Test
  default void losesNoKeyThroughRandomAddsAndRemoves() throws Exception {
    Random random = new Random(4);
    RemovableFilter<String> filter = create(2_000, 0.05);
    List<String> held = new ArrayList<>();
    for (int step = 0; step < 50_000; step++) {
      if (held.isEmpty() || (held.size() < 1_000 && random.nextInt(5) < 3)) {
        String key = "key" + random.nextInt(20_000);
        filter.add(key);
        held.add(key);
      } else {
        Collections.swap(held, random.nextInt(held.size()), held.size() - 1);
        assertThat(filter.remove(held.remove(held.size() - 1))).isTrue();
      }
    }
    assertThat(hits(filter, held)).isEqualTo(held.size());
  }
}
