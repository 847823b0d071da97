package dev.bloomery.bloom;

import static dev.bloomery.bloom.BloomFilter.toBloomFilter;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CollectorTest {
  private final List<Integer> keys = IntStream.range(0, 200_000).boxed().toList();

  @Test
  void aStreamGivesTheFilterThatAddsDo() {
    BloomFilter<Integer> added = BloomFilter.create(Keys.INT, keys.size(), 0.01);
    added.addAll(keys);
    var collector = toBloomFilter(Keys.INT, keys.size(), 0.01);
    assertThat(keys.stream().collect(collector)).isEqualTo(added);
    assertThat(keys.parallelStream().collect(collector)).isEqualTo(added);
    assertThat(keys.stream().limit(0).collect(collector).stats().estimatedKeys()).isZero();
  }

  @Test
  void theFiltersOfGroupsAreMergedAcrossThreads() {
    Map<Integer, BloomFilter<Integer>> groups =
        keys.parallelStream()
            .collect(groupingBy(key -> key % 3, toBloomFilter(Keys.INT, 70_000, 0.01)));
    assertThat(keys).allMatch(key -> groups.get(key % 3).mightContain(key));
  }

  @Test
  void aBadRateIsRefusedBeforeTheStreamRuns() {
    assertThatThrownBy(() -> toBloomFilter(Keys.INT, 10, 2)).hasMessageContaining("rate");
  }
}
