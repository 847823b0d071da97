package dev.bloomery.cuckoo;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CuckooFilterTest {
  @ParameterizedTest
  @ValueSource(doubles = {0.01, 1e-9})
  void loadsLargeTablesTo95Percent(double rate) {
    CuckooFilter<Long> filter = filled(Keys.LONG, 1_000_000, rate);
    assertThat(filter.stats().fill()).isGreaterThan(0.95);
    assertThat(filter.stats().currentRate()).isLessThanOrEqualTo(rate);
    assertRateAtMost(present(filter, -1_000_000, 0), 1_000_000, rate);
  }

  @Test
  void holdsAMillionKeysAtTheShortestFingerprint() {
    CuckooFilter<Long> filter = filled(Keys.LONG, 1_000_000, 0.03);
    assertRateAtMost(present(filter, -1_000_000, 0), 1_000_000, 0.03);
  }

  @Test
  @Tag("slow")
  void holdsAHundredMillionKeysAtTheShortestFingerprint() {
    CuckooFilter<Long> filter = filled(Keys.LONG, 100_000_000, 0.03);
    assertRateAtMost(present(filter, -10_000_000, 0), 10_000_000, 0.03);
  }

  @Test
  void fitsItsCapacityAtEverySmallSize() {
    for (int capacity = 1; capacity <= 1_000; capacity++) {
      for (int set = 0; set < 5; set++) {
        CuckooFilter<Long> filter = filled(Keys.LONG.withSeed(5L * capacity + set), capacity, 0.03);
        assertThat(filter.size()).isEqualTo(capacity);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 10, 100, 500})
  void keepsItsRateWhenTiny(int capacity) {
    long hits = 0;
    for (int seed = 0; seed < 100; seed++) {
      hits += present(filled(Keys.LONG.withSeed(seed), capacity, 0.001), -10_000, 0);
    }
    assertRateAtMost(hits, 1_000_000, 0.001);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.03, 0.01, 1e-9})
  void fitsItsCapacityOfDistinctKeysHoweverOftenTheyRepeat(double rate) throws IOException {
    List<String> keys = keys("in", 20_000);
    CuckooFilter<String> filter = CuckooFilter.create(Keys.STRING, keys.size(), rate);
    for (String key : keys) {
      IntStream.range(0, 10).forEach(copy -> filter.add(key));
    }
    CuckooFilter<String> loaded = reloaded(filter);
    assertThat(loaded.stats().overCapacity()).isFalse();
    for (int left = 10; left > 0; left--) {
      assertThat(loaded.size()).isEqualTo((long) left * keys.size());
      assertThat(keys).allMatch(loaded::remove);
    }
    assertThat(hits(loaded, keys)).isZero();
  }

  @Test
  void countsAHotKeyInTheMemoryThatItHas() {
    CuckooFilter<String> filter = CuckooFilter.create(Keys.STRING, 100_000, 0.001);
    filter.addAll(keys("in", 50_000));
    IntStream.range(0, 10_000).forEach(copy -> filter.add("hot"));
    assertThat(filter.size()).isEqualTo(60_000);
    assertThat(filter.stats().bits()).isEqualTo(CuckooFilter.bitsFor(100_000, 0.001));
    filter.addAll(keys("fresh", 49_999));
    assertThat(IntStream.range(0, 9_999)).allMatch(copy -> filter.remove("hot"));
    assertThat(filter.mightContain("hot")).isTrue();
    assertThat(hits(filter, keys("in", 50_000))).isEqualTo(50_000);
    assertThat(hits(filter, keys("fresh", 49_999))).isEqualTo(49_999);
  }

  @Test
  void changesNothingWhenItRefusesAKey() throws IOException {
    CuckooFilter<String> filter = CuckooFilter.create(Keys.STRING, 10_000, 0.001);
    List<String> accepted = new ArrayList<>(keys("in", 10_000));
    filter.addAll(accepted);
    for (int i = 0, refusals = 0; refusals < 1_000; i++) {
      byte[] before = bytesOf(filter);
      try {
        filter.add("extra" + i);
        accepted.add("extra" + i);
      } catch (FilterFullException full) {
        refusals++;
        assertThat(full).hasMessageContainingAll("sized for 10000", "larger capacity");
        assertThat(Arrays.mismatch(bytesOf(filter), before)).isEqualTo(-1);
      }
    }
    for (CuckooFilter<String> full : List.of(filter, reloaded(filter))) {
      assertThat(hits(full, accepted)).isEqualTo(accepted.size());
      assertThat(full.size()).isEqualTo(accepted.size());
    }
  }

  @Test
  void saysHowMuchOfARefusedBatchWentIn() {
    CuckooFilter<String> filter = CuckooFilter.create(Keys.STRING, 5_000, 1e-9);
    boolean[] answers = new boolean[10_000];
    FilterFullException full =
        catchThrowableOfType(
            FilterFullException.class, () -> filter.addEach(keys("in", 10_000), answers));
    int accepted = (int) full.accepted();
    assertThat(filter.size()).isEqualTo(accepted).isGreaterThan(5_000);
    assertThat(Arrays.copyOf(answers, accepted)).containsOnly(true);
    assertThat(hits(filter, keys("in", accepted + 1))).isEqualTo(accepted);
  }

  static IntStream widths() {
    return IntStream.rangeClosed(CuckooPlan.MIN_WIDTH, CuckooPlan.MAX_WIDTH);
  }

  @ParameterizedTest
  @MethodSource("widths")
  void findsAndRemovesEveryKeyAtEveryWidth(int width) {
    // No request reaches the widest fingerprints at this size, so the plan is made directly.
    CuckooPlan plan = new CuckooPlan(1_346, width);
    CuckooTable table =
        CuckooTable.allocate(new Spec<>(FilterKind.CUCKOO, Keys.LONG, 5_000, 0.5), plan);
    long[] hashes = new Random(width).longs(5_000).toArray();
    Arrays.stream(hashes).forEach(table::add);
    assertThat(Arrays.stream(hashes).allMatch(table.buckets::contains)).isTrue();
    long strangers = new Random(-width).longs(50_000).filter(table.buckets::contains).count();
    assertThat((double) strangers)
        .isLessThanOrEqualTo(Math.pow(Math.sqrt(50_000 * plan.rate(5_000)) + 2, 2));
    assertThat(Arrays.stream(hashes).allMatch(table::remove)).isTrue();
    assertThat(table.size()).isZero();
    assertThat(table.buckets.words.bitCount()).isZero();
  }

  @Property(seed = "11", tries = 100)
  void holdsExactlyTheCopiesAddedAndNotRemoved(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 400) int capacity) {
    Random random = new Random(seed);
    CuckooFilter<Long> filter = CuckooFilter.create(Keys.LONG.withSeed(seed), capacity, 0.03);
    int[] copies = new int[capacity];
    for (int step = 0; step < 20 * capacity; step++) {
      int key = random.nextInt(capacity);
      if (copies[key] > 0 && random.nextInt(5) < 2) {
        assertThat(filter.remove((long) key)).isTrue();
        copies[key]--;
      } else {
        assertThat(filter.add((long) key) && copies[key] > 0).isFalse();
        copies[key]++;
      }
    }
    assertThat(filter.size()).isEqualTo(Arrays.stream(copies).sum());
    for (int key = 0; key < capacity; key++) {
      for (int left = copies[key]; left > 0; left--) {
        assertThat(filter.remove((long) key)).isTrue();
      }
    }
    assertThat(filter.stats().fill()).isZero();
  }

  /** The small table is so crowded that a reader often asks for the very key that is moving. */
  @ParameterizedTest
  @CsvSource({"1, 75, 8", "105000, 100000, 2000"})
  void neverHidesAKeyThatIsBeingMoved(int capacity, int residents, int visitors) throws Exception {
    CuckooFilter<Long> filter = CuckooFilter.create(Keys.LONG, capacity, 1e-9);
    long[] hashes = LongStream.range(0, residents).map(Keys.LONG::hashLong).toArray();
    Arrays.stream(hashes).forEach(filter::addHash);
    assertThat(filter.stats().fill()).isGreaterThan(0.85);
    AtomicBoolean writing = new AtomicBoolean(true);
    Threads.race(
        9,
        thread -> {
          if (thread == 0) {
            try {
              churn(filter, visitors);
            } finally {
              writing.set(false);
            }
          }
          for (int save = 0; thread == 1 && save < 20; save++) {
            assertThat(present(reloaded(filter), 0, residents)).isEqualTo(residents);
          }
          boolean[] answers = new boolean[residents];
          do {
            if (thread % 2 == 0) {
              filter.mightContainEachHash(hashes, 0, residents, answers);
              assertThat(IntStream.range(0, residents).allMatch(i -> answers[i])).isTrue();
            } else {
              assertThat(present(filter, 0, residents)).isEqualTo(residents);
            }
          } while (writing.get());
        });
  }

  @Test
  void plansEverySizeUnderItsRate() {
    for (long capacity = 1; capacity <= 10_000_000_000L; capacity *= 10) {
      for (double rate = 0.5; rate > 1e-9; rate /= 1.3) {
        double planned = CuckooPlan.of(capacity, rate).rate(capacity);
        assertThat(planned + Limits.hashFloor((double) capacity)).isLessThanOrEqualTo(rate);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"0.03, 8", "0.01, 10", "0.001, 13", "1e-9, 33", "7.8e-12, 40"})
  void takesItsFingerprintWidthFromTheRate(double rate, int width) {
    assertThat(CuckooPlan.of(1_000_000, rate).width()).isEqualTo(width);
    assertThat(CuckooFilter.bitsFor(1_000_000, rate) / 1e6).isBetween(width / 0.96, width / 0.93);
  }

  @ParameterizedTest
  @CsvSource({"1, 6e-20, 60 bits", "500000000, 1e-12, 2.7e-11", "1000000000000, 0.01, -Xmx"})
  void refusesWhatItCannotKeepOrHold(long capacity, double rate, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CuckooFilter.create(Keys.LONG, capacity, rate))
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "3, 8, 0, 0, 4, 0, must be even",
    "17592186044416, 60, 0, 0, 4, 0, more data",
    "2, 64, 0, 0, 4, 0, fingerprint width",
    "2, 8, 9, 0, 4, 0, used slots",
    "2, 8, 1, 0, 4, 0, used slots",
    "2, 8, 2, 2, 4, 0, second copies",
    "2, 8, 0, 0, 0, 0, surplus cells",
    "2, 8, 0, 0, 4, -1, copy count",
    "2, 8, 0, 0, 4, 1, repeated keys"
  })
  void refusesAbsurdValuesUnderGoodChecksums(
      long buckets, long width, long used, long twins, long cells, long word, String cause)
      throws IOException {
    long[] payload = LongStream.generate(() -> word).limit(14).toArray();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Envelope.write(
        out,
        new Spec<>(FilterKind.CUCKOO, Keys.LONG, 1, 0.5),
        new long[] {buckets, width, used, twins, cells},
        8L * payload.length,
        writer -> writer.putLongs(payload));
    assertThatThrownBy(
            () -> CuckooFilter.load(new ByteArrayInputStream(out.toByteArray()), Keys.LONG))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void savesALoadableFileAfterLoadingAFalseCountOfTwins() throws IOException {
    CuckooFilter<Long> honest = CuckooFilter.create(Keys.LONG, 10_000, 0.01);
    honest.addAll(List.of(1L, 1L));
    byte[] bytes = bytesOf(honest);
    Header header = Header.read(new ByteArrayInputStream(bytes));
    long[] shape = header.shape();
    assertThat(shape[3]).isOne();
    shape[3] = 0;
    Spec<Long> spec = header.spec(FilterKind.CUCKOO, Keys.LONG);
    byte[] lie = Header.encode(spec, shape, header.summary().payloadBytes());
    System.arraycopy(lie, 0, bytes, 0, lie.length);

    CuckooFilter<Long> loaded = CuckooFilter.load(new ByteArrayInputStream(bytes), Keys.LONG);
    assertThat(loaded.remove(1L)).isTrue();
    assertThat(reloaded(loaded).mightContain(1L)).isTrue();
  }

  /** Keeps a number of other keys passing through the filter, each pushing residents about. */
  private static void churn(CuckooFilter<Long> filter, int visitors) {
    Long[] inside = new Long[visitors];
    for (long key = -1; key > -100_000; key--) {
      int place = (int) (-key % visitors);
      if (inside[place] != null) {
        assertThat(filter.remove(inside[place])).isTrue();
      }
      try {
        filter.add(key);
        inside[place] = key;
      } catch (FilterFullException full) {
        inside[place] = null;
      }
    }
  }

  private static CuckooFilter<Long> filled(Keys<Long> keys, int capacity, double rate) {
    CuckooFilter<Long> filter = CuckooFilter.create(keys, capacity, rate);
    LongStream.range(0, capacity).map(keys::hashLong).forEach(filter::addHash);
    assertThat(present(filter, 0, capacity)).isEqualTo(capacity);
    return filter;
  }

  private static long present(CuckooFilter<Long> filter, long from, long to) {
    return LongStream.range(from, to)
        .map(filter.keys()::hashLong)
        .filter(filter::mightContainHash)
        .count();
  }

  private static <K> CuckooFilter<K> reloaded(CuckooFilter<K> filter) throws IOException {
    return CuckooFilter.load(new ByteArrayInputStream(bytesOf(filter)), filter.keys());
  }
}
