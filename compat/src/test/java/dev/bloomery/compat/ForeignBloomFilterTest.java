package dev.bloomery.compat;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ForeignBloomFilterTest {
  @ParameterizedTest
  @EnumSource
  void takesALongAsItTakesItsBytes(Format format) {
    ForeignBloomFilter<Long> unboxed = format.create(Keys.LONG, 1_000, 0.01);
    ForeignBloomFilter<byte[]> encoded = format.create(Keys.BYTES, 1_000, 0.01);
    for (long key : new Random(1).longs(1_000).toArray()) {
      assertThat(unboxed.addLong(key)).isEqualTo(encoded.add(Keys.LONG.encode(key)));
      assertThat(unboxed.mightContain(key)).isTrue();
      assertThat(unboxed.mightContainLong(~key))
          .isEqualTo(encoded.mightContain(Keys.LONG.encode(~key)));
    }
    assertThat(bytesOf(unboxed)).isEqualTo(bytesOf(encoded));
  }

  @ParameterizedTest
  @EnumSource
  void takesASliceAsItTakesAWholeKey(Format format) {
    ForeignBloomFilter<String> whole = format.create(Keys.STRING, 1_000, 0.01);
    ForeignBloomFilter<String> sliced = format.create(Keys.STRING, 1_000, 0.01);
    String text = "The quick brown fox jumps over the lazy dog, twice over.";
    byte[] bytes = text.getBytes(UTF_8);
    for (int offset = 0; offset < 10; offset++) {
      for (int length = 0; length < 40; length++) {
        whole.add(text.substring(offset, offset + length));
        sliced.add(bytes, offset, length);
        assertThat(whole.mightContain(bytes, offset, length)).isTrue();
      }
    }
    assertThat(bytesOf(sliced)).isEqualTo(bytesOf(whole));
    assertThatThrownBy(() -> sliced.add(bytes, 50, 50))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @ParameterizedTest
  @EnumSource
  void mergesToTheFilterOfAllTheKeys(Format format) {
    ForeignBloomFilter<String> left = format.create(Keys.STRING, 2_000, 0.01);
    ForeignBloomFilter<String> right = format.create(Keys.STRING, 2_000, 0.01);
    ForeignBloomFilter<String> both = format.create(Keys.STRING, 2_000, 0.01);
    left.addAll(keys("left", 1_000));
    right.addAll(keys("right", 1_000));
    both.addAll(keys("left", 1_000));
    both.addAll(keys("right", 1_000));
    assertThat(left.isCompatible(right)).isTrue();
    left.merge(right);
    assertThat(bytesOf(left)).isEqualTo(bytesOf(both));
  }

  @ParameterizedTest
  @EnumSource
  void aCopyOutlivesTheClearingOfItsOriginal(Format format) {
    ForeignBloomFilter<String> filter = format.create(Keys.STRING, 1_000, 0.01);
    byte[] empty = bytesOf(filter);
    filter.addAll(keys("in", 1_000));
    byte[] full = bytesOf(filter);
    ForeignBloomFilter<String> copy = filter.copy();
    assertThat(copy.stats()).isEqualTo(filter.stats());
    filter.clear();
    assertThat(bytesOf(filter)).isEqualTo(empty);
    assertThat(bytesOf(copy)).isEqualTo(full);
    assertThat(filter.add("again")).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void keepsTheKeysBeforeOneThatCannotBeEncoded(Format format) {
    ForeignBloomFilter<String> filter = format.create(Keys.LONG.from(Long::parseLong), 100, 1e-6);
    assertThatThrownBy(() -> filter.addAll(List.of("1", "2", "three", "4")))
        .isInstanceOf(NumberFormatException.class);
    assertThat(List.of("1", "2", "4")).filteredOn(filter::mightContain).containsExactly("1", "2");
  }

  @ParameterizedTest
  @EnumSource
  void refusesKeysThatCouldNotDoWhatTheySay(Format format) {
    byte[] stored = bytesOf(format.create(Keys.STRING, 9, 0.1));
    Map<String, Keys<String>> refused =
        Map.of(
            "no effect", Keys.STRING.withSeed(7), "Keys.of", Keys.composite(List.of(Keys.STRING)));
    refused.forEach(
        (words, keys) -> {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> format.create(keys, 9, 0.1))
              .withMessageContaining(words);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> format.load(new ByteArrayInputStream(stored), keys))
              .withMessageContaining(words);
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Bip158Filter.create(keys, List.of("a"), "0".repeat(64)))
              .withMessageContaining(words);
        });
  }

  @ParameterizedTest
  @EnumSource
  void savesAndLoadsASmallFilterCheaply(Format format) throws IOException {
    ForeignBloomFilter<String> filter = format.create(Keys.STRING, 200, 0.01);
    byte[] stored = bytesOf(filter);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    // The first rounds also load classes.
    for (int round = 0; round < 5; round++) {
      long start = threads.getCurrentThreadAllocatedBytes();
      filter.save(OutputStream.nullOutputStream());
      long saved = threads.getCurrentThreadAllocatedBytes();
      format.load(new ByteArrayInputStream(stored), Keys.STRING);
      long loaded = threads.getCurrentThreadAllocatedBytes();
      least = Math.min(least, Math.max(saved - start, loaded - saved));
    }
    assertThat(least).isLessThan(2L * stored.length + 2048);
  }

  @Test
  void namesTheDifferenceThatStopsAMerge() {
    assertMismatch(
        Format.GUAVA_32.create(Keys.STRING, 9, 0.1),
        GuavaFilter.create(Keys.STRING, 9, 0.1),
        "MITZ_32",
        "MITZ_64");
    assertMismatch(
        SparkFilter.create(Keys.STRING, 9, 0.1, 5),
        SparkFilter.create(Keys.STRING, 9, 0.1),
        "seed 5");
    assertMismatch(
        Bip37Filter.create(Keys.STRING, 9, 0.1, -1, 0),
        Bip37Filter.create(Keys.STRING, 9, 0.1),
        "tweak 4294967295");
    GoFilter<String> go = GoFilter.exact(Keys.STRING, 256, 8);
    assertMismatch(go, ParquetFilter.exact(Keys.STRING, 32), "Go and Parquet");
    assertMismatch(go, GoFilter.exact(Keys.STRING, 255, 8), "bits: 256 and 255");
    assertMismatch(go, GoFilter.exact(Keys.STRING, 256, 7), "probes: 8 and 7");
    assertMismatch(go, GoFilter.exact(ForeignKeys.CHARS, 256, 8), "keys", "chars/1");
  }

  private static void assertMismatch(
      ForeignBloomFilter<String> ours, ForeignBloomFilter<String> theirs, String... words) {
    assertThat(ours.isCompatible(theirs)).isFalse();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ours.merge(theirs))
        .withMessageContainingAll(words);
  }

  @ParameterizedTest
  @EnumSource
  void tellsAFullLoadedFilterFromAnOverfullOne(Format format) throws IOException {
    for (double rate : new double[] {0.01, 0.005, 0.001, 1e-6}) {
      ForeignBloomFilter<String> filter = format.create(Keys.STRING, 3_000, rate);
      filter.addAll(keys("in", 3_000));
      assertThat(reloaded(format, filter).stats().overCapacity()).as("at %s", rate).isFalse();
      filter.addAll(keys("more", 30_000));
      assertThat(filter.stats().overCapacity()).isTrue();
      assertThat(reloaded(format, filter).stats().overCapacity()).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void savesWhileAnotherThreadAdds(Format format) throws Exception {
    ForeignBloomFilter<String> filter = format.create(Keys.STRING, 25_000, 0.01);
    filter.addAll(keys("before", 2_000));
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            filter.addAll(keys("during", 20_000));
          }
          for (int i = 0; i < 5; i++) {
            assertThat(hits(reloaded(format, filter), keys("before", 2_000))).isEqualTo(2_000);
          }
        });
  }

  private static ForeignBloomFilter<String> reloaded(
      Format format, ForeignBloomFilter<String> filter) throws IOException {
    return format.load(new ByteArrayInputStream(bytesOf(filter)), Keys.STRING);
  }

  @Test
  void admitsThatParquetsSizingMissesItsRate() {
    // These keys just fit 32 KiB, so rounding up to a power of two gives no slack.
    ParquetFilter<String> filter = ParquetFilter.create(Keys.STRING, 27_000, 0.01);
    filter.addAll(keys("in", 27_000));
    assertThat(filter.stats().rate()).isBetween(0.014, 0.015);
    assertThat(hits(filter, keys("out", 100_000))).isBetween(1_280, 1_600);
  }

  @Test
  void refusesMoreThanAFormatHolds() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Bip37Filter.create(Keys.STRING, 31_000, 0.01))
        .withMessageContainingAll("31000", "36000");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ParquetFilter.create(Keys.STRING, 200_000_000, 0.01))
        .withMessageContaining("134217728");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ParquetFilter.create(Keys.STRING, 1, 1e-200))
        .withMessageContaining("134217728");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GuavaFilter.create(Keys.STRING, 1, 1e-80))
        .withMessageContaining("255");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ParquetFilter.exact(Keys.STRING, 33))
        .withMessageContaining("multiple of 32");
  }

  @Test
  void matchesEverythingInABip37FilterWithoutBytesOrProbes() throws IOException {
    for (int bytes = 0; bytes <= 1; bytes++) {
      ForeignBloomFilter<String> filter =
          reloaded(Format.BIP37, Bip37Filter.exact(Keys.STRING, bytes, 1 - bytes, 0, 0));
      assertThat(filter.add("a")).isFalse();
      assertThat(filter.mightContain("b")).isTrue();
      assertThat(filter.stats()).extracting(FilterStats::currentRate).isEqualTo(1.0);
    }
  }

  @Test
  void looksUpLongsInAGuavaFilterWithoutAllocating() {
    GuavaFilter<Long> filter = GuavaFilter.create(Keys.LONG, 1_000, 0.01);
    filter.addLong(7);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int keys = 10_000;
    long allocated = Long.MAX_VALUE;
    // Rounds go on until the JIT has compiled the lookup, however long that takes.
    for (int round = 0; round < 50_000 && allocated >= keys; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      int found = 0;
      for (long key = 0; key < keys; key++) {
        found += filter.mightContainLong(key) ? 1 : 0;
      }
      allocated = threads.getCurrentThreadAllocatedBytes() - before;
      assertThat(found).isOne();
    }
    assertThat(allocated).isLessThan(keys);
  }
}
