package dev.bloomery.counting;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.FilterFullException;
import dev.bloomery.Keys;
import dev.bloomery.testing.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DynamicCountFilterTest {
  @ParameterizedTest
  @CsvSource({"1, 0.2", "4, 0.01", "7, 0.2", "33, 1e-9", "63, 0.2"})
  void estimatesExactlyAsMinimumSelectionDoes(int baseBits, double rate) throws IOException {
    List<String> keys = keys("in", 2_000);
    DynamicCountFilter<String> dynamic =
        DynamicCountFilter.create(Keys.STRING, 1_000, rate, baseBits);
    SpectralBloomFilter<String> spectral = SpectralBloomFilter.create(Keys.STRING, 1_000, rate);
    Random random = new Random(6);
    for (int step = 0; step < 10_000; step++) {
      String key = keys.get(random.nextInt(keys.size()));
      long copies = 1 + random.nextLong(1L << random.nextInt(1 + step / 250));
      if (random.nextBoolean()) {
        assertThat(dynamic.add(key, copies)).isEqualTo(spectral.add(key, copies));
      } else {
        assertThat(dynamic.remove(key, copies)).isEqualTo(spectral.remove(key, copies));
      }
    }
    DynamicCountFilter<String> loaded = reload(dynamic);
    assertThat(keys).allMatch(key -> dynamic.count(key) == spectral.count(key));
    assertThat(keys).allMatch(key -> loaded.count(key) == spectral.count(key));
    assertThat(loaded.stats().fill()).isEqualTo(spectral.stats().fill());
  }

  @Test
  void widensAtOnceAndNarrowsLate() throws IOException {
    DynamicCountFilter<String> filter = DynamicCountFilter.create(Keys.STRING, 100, 1e-9, 8);
    long baseSize = filter.stats().bits();
    filter.add("a", 255);
    assertThat(filter.overflowBits()).isZero();
    filter.add("a", 1023 - 255);
    assertThat(filter.overflowBits()).isEqualTo(2);
    filter.add("a");
    assertThat(filter.overflowBits()).isEqualTo(3);
    assertThat(filter.stats().bits()).isEqualTo(baseSize / 8 * 11);

    DynamicCountFilter<String> loaded = reload(filter);
    loaded.remove("a", 1024 - 768);
    assertThat(loaded.overflowBits()).isEqualTo(3);
    loaded.remove("a");
    assertThat(loaded.overflowBits()).isEqualTo(2);
    assertThat(loaded.count("a")).isEqualTo(767);
    loaded.remove("a", 767);
    assertThat(loaded.baseBits()).isEqualTo(8);
    assertThat(loaded.stats().bits()).isEqualTo(baseSize);
  }

  @ParameterizedTest
  @ValueSource(longs = {16, 24, 768, 1024, 1L << 40})
  void keepsItsWidthWhileACountWaversAtABoundary(long boundary) {
    DynamicCountFilter<String> filter = DynamicCountFilter.create(Keys.STRING, 100, 1e-9);
    filter.add("a", boundary);
    int width = filter.overflowBits();
    assertThat(width).isPositive();
    for (int i = 0; i < 100; i++) {
      assertThat(i % 2 == 0 ? filter.remove("a") : !filter.add("a")).isTrue();
      assertThat(filter.overflowBits()).isEqualTo(width);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 64})
  void refusesAnImpossibleBase(int baseBits) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DynamicCountFilter.create(Keys.STRING, 100, 0.01, baseBits))
        .withMessage("base bits must be between 1 and 63, got " + baseBits);
  }

  @Test
  void refusesACountThatTheHeapCannotWidenFor() throws Exception {
    assertThat(ChildJvm.output(List.of("-Xmx32m"), HotKey.class))
        .contains("raise -Xmx")
        .endsWith("count 3, overflow 0");
  }

  static final class HotKey {
    public static void main(String[] args) {
      DynamicCountFilter<String> filter = DynamicCountFilter.create(Keys.STRING, 1_000_000, 0.01);
      filter.add("hot", 3);
      try {
        filter.add("hot", 1_000_000_000_000L);
      } catch (FilterFullException full) {
        System.out.println(full.getMessage());
      }
      System.out.println("count " + filter.count("hot") + ", overflow " + filter.overflowBits());
    }
  }

  private static DynamicCountFilter<String> reload(DynamicCountFilter<String> filter)
      throws IOException {
    return DynamicCountFilter.load(new ByteArrayInputStream(bytesOf(filter)), Keys.STRING);
  }
}
