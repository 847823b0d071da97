package dev.bloomery.growing;

import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.testing.Samples;
import dev.bloomery.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GrowingFilterTest {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Returns a scale model, in which keys collide and lengths fill up after a few thousand. */
  static GrowingFilter<Long> withShortPrefixes(double rate, int shortest) {
    return new GrowingFilter<>(
        new Spec<>(FilterKind.GROWING, Keys.LONG, 1, rate),
        GrowingTable.empty(new Quotas(rate, shortest)));
  }

  static long[] range(long from, long to) {
    return LongStream.range(from, to).toArray();
  }

  static GrowingFilter<Long> load(byte[] file) throws IOException {
    return GrowingFilter.load(new ByteArrayInputStream(file), Keys.LONG);
  }

  private static int present(GrowingFilter<Long> filter, long[] keys) {
    boolean[] answers = new boolean[keys.length];
    filter.mightContainEach(keys, 0, keys.length, answers);
    return Samples.count(answers);
  }

  private static void removeAll(GrowingFilter<Long> filter, long from, long to) {
    assertThat(LongStream.range(from, to).filter(key -> !filter.remove(key))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0.9, 12", "0.5, 16", "0.01, 20", "0.01, 32", "1e-9, 52", "1e-14, 64"})
  void losesNoKeyAsItGrowsAndShrinks(double rate, int shortest) throws IOException {
    SplittableRandom random = new SplittableRandom(shortest);
    GrowingFilter<Long> filter = withShortPrefixes(rate, shortest);
    List<Long> held = new ArrayList<>();
    for (int goal : new int[] {30_000, 2_000, 20_000, 500, 5_000, 0}) {
      while (held.size() != goal) {
        if (held.isEmpty() || random.nextInt(4) < (held.size() < goal ? 3 : 1)) {
          long key = random.nextInt(8) == 0 ? random.nextInt(300) : random.nextLong();
          boolean absent = !filter.mightContain(key);
          assertThat(filter.add(key)).isEqualTo(absent);
          held.add(key);
        } else {
          Collections.swap(held, random.nextInt(held.size()), held.size() - 1);
          assertThat(filter.remove(held.remove(held.size() - 1))).isTrue();
        }
      }
      // Loading checks every page, and counts the prefixes afresh.
      filter = load(bytesOf(filter));
      assertThat(present(filter, held.stream().mapToLong(key -> key).toArray())).isEqualTo(goal);
      assertThat(filter.size()).isEqualTo(goal);
    }
    assertThat(filter.stats().currentRate()).isZero();
  }

  @Test
  void keepsItsRateAtEverySizeUntilItRefusesAKey() {
    GrowingFilter<Long> filter = withShortPrefixes(0.01, 13);
    long[] absent = range(-200_000, 0);
    long keys = 0;
    try {
      for (; ; keys++) {
        filter.add(keys);
        if (Long.bitCount(keys) == 1 && keys > 1_000) {
          Samples.assertRateAtMost(present(filter, absent), absent.length, 0.01);
        }
      }
    } catch (FilterFullException full) {
      assertThat(full).hasMessageContaining("allows no more keys");
    }
    assertThat(filter.stats().currentRate()).isBetween(0.009, 0.01);
    Samples.assertRateAtMost(present(filter, absent), absent.length, 0.01);
    assertThat(present(filter, range(0, keys))).isEqualTo(keys);
  }

  @Test
  void keepsItsRateAndSizeThroughTwentyTurnovers() {
    long keys = 20_000;
    GrowingFilter<Long> filter = withShortPrefixes(0.01, 20);
    filter.addAll(range(0, keys));
    long bits = filter.stats().bits();
    for (long gone = 0; gone < 20 * keys; gone += 1_000) {
      removeAll(filter, gone, gone + 1_000);
      filter.addAll(range(gone + keys, gone + keys + 1_000));
    }
    assertThat(present(filter, range(20 * keys, 21 * keys))).isEqualTo(keys);
    Samples.assertRateAtMost(present(filter, range(0, 20 * keys)), 20 * keys, 0.01);
    assertThat(filter.stats().bits()).isCloseTo(bits, withinPercentage(5));
  }

  @Test
  void refusesAKeyPastWhatItsHashesAllowAndChangesNothing() {
    GrowingFilter<Long> filter = GrowingFilter.create(Keys.LONG, 1e-16);
    long most = Quotas.of(1, 1e-16).mostKeys();
    assertThat((double) most).isCloseTo(1e-16 * 0x1p64, withinPercentage(1));
    filter.addAll(range(0, most));
    byte[] before = bytesOf(filter);
    assertThatThrownBy(() -> filter.add(-1L)).isInstanceOf(FilterFullException.class);
    assertThatThrownBy(() -> filter.addIfAbsent(-1L)).isInstanceOf(FilterFullException.class);
    assertThat(bytesOf(filter)).isEqualTo(before);
    assertThat(filter.remove(0L)).isTrue();
    assertThat(filter.add(-1L)).isTrue();
  }

  @Test
  void refusesARateThatAllowsNoKey() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GrowingFilter.create(Keys.LONG, 1e-21))
        .withMessageContaining("64-bit hashes");
  }

  @ParameterizedTest
  @CsvSource({"0.01, 17", "1e-9, 40"})
  void takesFewBitsAKeyAtEverySize(double rate, double most) {
    GrowingFilter<Long> filter = GrowingFilter.create(Keys.LONG, rate);
    filter.addAll(range(0, 1_000_000));
    for (long keys = 1_000_000; keys <= 2_000_000; keys += 50_000) {
      long bits = filter.stats().bits();
      assertThat((double) bits / keys).isLessThanOrEqualTo(most);
      assertThat(GrowingFilter.bitsFor(keys, rate)).isCloseTo(bits, withinPercentage(1));
      filter.addAll(range(keys, keys + 50_000));
    }
    for (long keys = 1_000_000; keys <= 100_000_000; keys += keys / 100) {
      assertThat((double) GrowingFilter.bitsFor(keys, rate) / keys).isLessThanOrEqualTo(most);
    }
  }

  @Test
  void givesMemoryBackAsKeysAreRemoved() {
    GrowingFilter<Long> filter = withShortPrefixes(0.01, 22);
    GrowingFilter<Long> neverGrew = filter.copy();
    neverGrew.addAll(range(0, 20_000));
    filter.addAll(range(0, 200_000));
    removeAll(filter, 20_000, 200_000);
    assertThat((double) filter.stats().bits()).isLessThan(1.35 * neverGrew.stats().bits());
  }

  @Test
  void startsSmallAndGrowsByAPageAtATime() {
    GrowingFilter.create(Keys.LONG, 0.01).addAll(range(0, 2_000));
    long before = THREADS.getCurrentThreadAllocatedBytes();
    GrowingFilter<Long> filter = GrowingFilter.create(Keys.LONG, 0.01);
    assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(8_000);
    long most = 0;
    for (long key = 0; key < 400_000; key++) {
      before = THREADS.getCurrentThreadAllocatedBytes();
      filter.addHash(Keys.LONG.hashLong(key));
      most = Math.max(most, THREADS.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(most).isBetween(1_000L, 50_000L);
    assertThat(filter.stats().bits() / Byte.SIZE).isGreaterThan(15 * 50_000);
  }

  @Test
  void countsAKeyThatIsAddedOverAndOver() throws IOException {
    GrowingFilter<Long> filter = GrowingFilter.create(Keys.LONG, 1e-9);
    filter.addAll(new long[100_000]);
    assertThat(filter.stats().bits() / Byte.SIZE).isLessThan(2_000);
    assertThat(filter.stats().estimatedKeys()).isOne();
    GrowingFilter<Long> loaded = load(bytesOf(filter));
    assertThat(LongStream.range(0, 100_001).filter(i -> loaded.remove(0L))).hasSize(100_000);
  }

  @Test
  void refusesHashesThatCrowdOnePageAndKeepsTheRest() throws IOException {
    GrowingFilter<Long> filter = GrowingFilter.create(Keys.LONG, 1e-9);
    long[] alike = new SplittableRandom(1).longs(Page.MAX_ENTRIES + 9).map(h -> h >>> 8).toArray();
    boolean[] answers = new boolean[alike.length];
    assertThatThrownBy(() -> filter.addEachHash(alike, 0, alike.length, answers))
        .isInstanceOf(FilterFullException.class)
        .hasMessageContaining("seed");
    load(bytesOf(filter)).mightContainEachHash(alike, 0, alike.length, answers);
    assertThat(Samples.count(answers)).isEqualTo(Page.MAX_ENTRIES);
  }

  @Test
  void refusesToRemoveOnceItMayHaveSkippedAKey() throws IOException {
    GrowingFilter<Long> filter = GrowingFilter.create(Keys.LONG, 0.01);
    assertThat(filter.addIfAbsent(1L)).isTrue();
    assertThat(filter.addIfAbsent(1L)).isFalse();
    filter.addAll(new long[] {1, 1, 2});
    assertThat(filter.size()).isEqualTo(2);
    for (GrowingFilter<Long> same : List.of(filter, filter.copy(), load(bytesOf(filter)))) {
      assertThat(same.canRemove()).isFalse();
      assertThatIllegalStateException().isThrownBy(() -> same.remove(1L));
      assertThat(same.mightContain(1L)).isTrue();
    }
  }

  @Test
  void hidesNoKeyFromReadersWhilePagesSplitAndMerge() throws Exception {
    GrowingFilter<Long> filter = withShortPrefixes(0.01, 20);
    long[] residents = range(-1_000, 0);
    filter.addAll(residents);
    AtomicBoolean writing = new AtomicBoolean(true);
    Threads.race(
        3,
        thread -> {
          try {
            for (int round = 0; thread == 0 && round < 20; round++) {
              LongStream.range(0, 10_000).forEach(filter::add);
              removeAll(filter, 0, 10_000);
            }
          } finally {
            writing.compareAndSet(thread == 0, false);
          }
          do {
            assertThat(present(filter, residents)).isEqualTo(residents.length);
            assertThat(LongStream.of(residents).allMatch(filter::mightContain)).isTrue();
          } while (writing.get());
        });
  }
}
