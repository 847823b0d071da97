package dev.bloomery.filters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class EqualityTest {
  static List<FilterVariant> variants() {
    return FilterVariant.all();
  }

  @ParameterizedTest
  @MethodSource("variants")
  void aCopyIsEqualAndAFilterOfOtherKeysIsNot(FilterVariant variant) throws IOException {
    FilterPlan sized = FilterPlan.of(variant, 1_000, 0.01);
    FilterPlan plan =
        variant.kind() == FilterKind.WINDOW ? sized.withWindow(Duration.ofDays(9)) : sized;
    NativeFilter<Long> filter = Filters.build(Keys.LONG, plan, List.of(1L, 2L, 3L));
    assertThat(Filters.copy(filter)).isEqualTo(filter).hasSameHashCodeAs(filter);
    assertThat(Filters.fromBytes(Filters.toBytes(filter), Keys.LONG)).isEqualTo(filter);
    assertThat(Filters.build(Keys.LONG, plan, List.of(1L, 2L, 4L))).isNotEqualTo(filter);
  }

  @Test
  void keysSeedAndSizeCountButNotMetadataOrClass() {
    BloomFilter<Long> filter = BloomFilter.create(Keys.LONG, 1_000, 0.01);
    BloomFilter<Long> noted = BloomFilter.ofLongs(1_000, 0.01);
    noted.metadata().put("source", "test");
    assertThat(filter)
        .isEqualTo(noted)
        .isNotEqualTo(BloomFilter.create(Keys.INT, 1_000, 0.01))
        .isNotEqualTo(BloomFilter.create(Keys.LONG.withSeed(1), 1_000, 0.01))
        .isNotEqualTo(BloomFilter.create(Keys.LONG, 2_000, 0.01));
  }

  @Test
  void aFilterThatTakesKeysStaysInASet() {
    BloomFilter<Long> filter = BloomFilter.create(Keys.LONG, 1_000, 0.01);
    Set<BloomFilter<Long>> set = new HashSet<>(List.of(filter));
    filter.add(1L);
    assertThat(set.remove(filter)).isTrue();
  }

  @Test
  void aMappedFilterEqualsItsCopyUntilItIsClosed(@TempDir Path folder) throws IOException {
    MappedBloomFilter<Long> mapped =
        MappedBloomFilter.create(folder.resolve("f"), Keys.LONG, 1_000, 0.01);
    mapped.add(1L);
    BloomFilter<Long> copy = mapped.copy();
    assertThat(copy).isEqualTo(mapped);
    mapped.close();
    assertThat(copy).isNotEqualTo(mapped);
  }
}
