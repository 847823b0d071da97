package dev.bloomery.counting;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.Keys;
import dev.bloomery.RemovableFilter;
import dev.bloomery.filters.Filters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpectralBloomFilterTest {
  private static final long TRILLION = 1_000_000_000_000L;

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.01, 1e-9})
  void growsByUnderOnePercentForAHotKey(double rate) {
    SpectralBloomFilter<String> filter = SpectralBloomFilter.create(Keys.STRING, 100_000, rate);
    filter.addAll(keys("in", 99_999));
    long before = filter.stats().bits();
    int storedBefore = bytesOf(filter).length;
    assertThat(before).isEqualTo(SpectralBloomFilter.bitsFor(100_000, rate));
    filter.add("hot", TRILLION);
    assertThat(filter.stats().bits()).isBetween(before + 1, before + before / 100);
    assertThat(bytesOf(filter)).hasSizeBetween(storedBefore + 1, storedBefore * 101 / 100);
  }

  @Test
  void minimalIncreaseErrsLessOnZipfData() {
    int count = 10_000;
    List<Integer> stream = new ArrayList<>();
    for (int rank = 1; rank <= count; rank++) {
      stream.addAll(Collections.nCopies(zipf(rank), rank));
    }
    Collections.shuffle(stream, new Random(5));
    Keys<Integer> ranks = Keys.LONG.from(Integer::longValue);
    SpectralBloomFilter<Integer> selection = SpectralBloomFilter.create(ranks, count, 0.05);
    MinimalIncreaseFilter<Integer> increase = MinimalIncreaseFilter.create(ranks, count, 0.05);
    selection.addAll(stream);
    increase.addAll(stream);

    int selectionErrors = 0;
    int increaseErrors = 0;
    for (int rank = 1; rank <= count; rank++) {
      assertThat(increase.count(rank)).isBetween((long) zipf(rank), selection.count(rank));
      selectionErrors += selection.count(rank) > zipf(rank) ? 1 : 0;
      increaseErrors += increase.count(rank) > zipf(rank) ? 1 : 0;
    }
    assertThat((double) increaseErrors)
        .isLessThan(selectionErrors - 4 * Math.sqrt(selectionErrors));
  }

  private static int zipf(int rank) {
    return (int) (1_000 / Math.sqrt(rank));
  }

  @Test
  void removesCopiesOnlyIfItMayHaveThatMany() {
    SpectralBloomFilter<String> filter = SpectralBloomFilter.create(Keys.STRING, 100, 1e-9);
    filter.add("a", TRILLION);
    assertThat(filter.remove("a", TRILLION + 1)).isFalse();
    assertThat(filter.remove("a", TRILLION - 1)).isTrue();
    assertThat(filter.count("a")).isEqualTo(1);
    assertThatIllegalArgumentException().isThrownBy(() -> filter.remove("a", -1));
  }

  @Test
  void keepsACounterThatTwoKeysFilledFromFalling() {
    SpectralBloomFilter<String> filter = SpectralBloomFilter.create(Keys.STRING, 20, 1e-9);
    long most = Long.MAX_VALUE - 1;
    keys("in", 5).forEach(key -> filter.add(key, most));
    keys("in", 4).forEach(key -> assertThat(filter.remove(key, most)).isTrue());
    assertThat(filter.count("in/4")).isEqualTo(most);
  }

  @Test
  void loadsAsTheTypeThatItWasSavedFrom(@TempDir Path folder) throws IOException {
    SpectralBloomFilter<String> selection = SpectralBloomFilter.create(Keys.STRING, 100, 1e-9);
    MinimalIncreaseFilter<String> increase = MinimalIncreaseFilter.create(Keys.STRING, 100, 1e-9);
    selection.add("a", TRILLION);
    increase.add("a", 16);
    Path selected = folder.resolve("selection");
    Path increased = folder.resolve("increase");
    selection.save(selected);
    increase.save(increased);

    assertThat(SpectralBloomFilter.load(selected, Keys.STRING).count("a")).isEqualTo(TRILLION);
    assertThat(MinimalIncreaseFilter.load(increased, Keys.STRING).stats())
        .isEqualTo(increase.stats());
    assertThat(Filters.load(selected, Keys.STRING)).isInstanceOf(RemovableFilter.class);
    assertThat(Filters.load(increased, Keys.STRING)).isNotInstanceOf(RemovableFilter.class);
    assertThatThrownBy(() -> SpectralBloomFilter.load(increased, Keys.STRING))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining("load it with MinimalIncreaseFilter");
    assertThatThrownBy(() -> MinimalIncreaseFilter.load(selected, Keys.STRING))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining("load it with SpectralBloomFilter");
  }
}
