package dev.bloomery.bloom;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Ability;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.window.WindowPlan;
import dev.bloomery.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A timed window that gets more keys than it was made for. */
class GrowingWindowTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private final AtomicLong millis = new AtomicLong(Duration.ofDays(20_000).toMillis());
  private final InstantSource clock = () -> Instant.ofEpochMilli(millis.get());

  private WindowFilter<String> hourly(long capacity, double rate) {
    return WindowFilter.create(Keys.STRING, capacity, rate, HOUR, clock);
  }

  private void passMinutes(long minutes) {
    millis.addAndGet(Duration.ofMinutes(minutes).toMillis());
  }

  private WindowFilter<String> loaded(byte[] file) throws IOException {
    return WindowFilter.load(new ByteArrayInputStream(file), Keys.STRING, clock);
  }

  @Test
  void callsEveryKeyOfABurstNew() {
    List<String> burst = keys("burst", 300_000);
    boolean[] answers = new boolean[burst.size()];
    WindowFilter<String> filter = hourly(1_000, 1e-9);
    filter.addEach(burst, answers);
    assertThat(count(answers)).isEqualTo(burst.size());
    assertThat(filter.stats().estimatedKeys()).isBetween(297_000L, 303_000L);
    assertThat(filter.stats().overCapacity()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"1, 0.01", "30, 0.01", "5000, 0.01", "5000, 0.5", "2000, 0.001"})
  void keepsItsRateWhateverEachSliceBrings(int capacity, double rate) {
    WindowFilter<String> filter = hourly(capacity, rate);
    double[] loads = {1, 1, 1, 0, 12, 0.5, 12, 12, 12, 0.5, 1, 0.5, 1};
    for (int slice = 0; slice < loads.length; slice++) {
      passMinutes(30);
      List<String> added = keys("slice" + slice + "-", (int) (loads[slice] * capacity));
      filter.addAll(added);
      assertThat(hits(filter, added)).isEqualTo(added.size());
      assertRateAtMost(hits(filter, keys("out", 40_000)), 40_000, rate);
    }
    assertThat(filter.peakRate()).isLessThanOrEqualTo(rate);
  }

  @Test
  void keepsItsRateWhenHotKeysFillEveryGenerationAndABurstFollows() {
    WindowFilter<String> filter = hourly(5_000, 0.01);
    for (int slice = 0; slice < 6; slice++) {
      passMinutes(30);
      filter.addAll(keys("hot", 5_000));
      filter.addAll(keys("burst" + slice + "-", slice < 3 ? 0 : 25_000));
    }
    assertRateAtMost(hits(filter, keys("out", 100_000)), 100_000, 0.01);
    assertThat(filter.peakRate()).isLessThanOrEqualTo(0.01);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 1_000, 20_000})
  void doesNotGrowWithinItsCapacity(int capacity) {
    WindowFilter<String> filter = hourly(capacity, 0.001);
    for (String name : List.of("a", "a", "a", "", "b", "", "c")) {
      passMinutes(30);
      filter.addAll(keys(name, name.isEmpty() ? 0 : capacity));
      assertThat(filter.stats().bits()).isEqualTo(WindowFilter.bitsFor(capacity, 0.001, HOUR));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  void givesItsMemoryBackOnceTheBurstHasAgedOut(int laterKeys) {
    WindowFilter<String> filter = hourly(1_000, 1e-6);
    long planned = filter.stats().bits();
    filter.addAll(keys("burst", 50_000));
    for (int slice = 0; slice < 3; slice++) {
      assertThat(hits(filter, keys("burst", 50_000))).isEqualTo(50_000);
      assertThat(filter.stats().bits()).isGreaterThan(10 * planned);
      passMinutes(30);
      filter.addAll(keys("later" + slice, laterKeys));
    }
    assertThat(bytesOf(filter).length).isLessThan((int) (planned / 8 + 200));
    assertThat(filter.stats().bits()).isEqualTo(planned);
    assertThat(hits(filter, keys("burst", 50_000))).isZero();
  }

  @Test
  void agesAndRefreshesKeysAlikeInBatchesSinglyAndAcrossSaves() throws IOException {
    WindowFilter<String> batched = hourly(50, 1e-9);
    WindowFilter<String> single = hourly(50, 1e-9);
    WindowFilter<String> reloaded = hourly(50, 1e-9);
    Random random = new Random(5);
    Map<String, Integer> lastSlice = new HashMap<>();
    for (int minute = 0; minute < 600; minute += 10, passMinutes(10)) {
      int size = random.nextInt(random.nextBoolean() ? 20 : 3_000);
      List<String> stream = random.ints(size, 0, 8_000).mapToObj(i -> "key" + i).toList();
      boolean[] answers = new boolean[size];
      batched.addEach(stream, answers);
      for (int i = 0; i < size; i++) {
        Integer before = lastSlice.put(stream.get(i), minute / 30);
        boolean isNew = before == null || minute / 30 - before > 2;
        assertThat(List.of(answers[i], single.add(stream.get(i)), reloaded.add(stream.get(i))))
            .isEqualTo(List.of(isNew, isNew, isNew));
      }
      reloaded = loaded(bytesOf(reloaded.copy()));
    }
    assertThat(bytesOf(batched)).isEqualTo(bytesOf(single));
  }

  @Test
  void savesMapsAndSerializesWhenGrown(@TempDir Path folder) throws Exception {
    FilterPlan plan = FilterPlan.of(FilterKind.WINDOW, 100, 1e-6).withWindow(HOUR);
    assertThat(plan.can(Ability.GROW)).isTrue();
    var filter = Filters.build(Keys.STRING, plan, keys("in", 20_000));
    Path path = folder.resolve("window");
    filter.save(path);
    try (MappedFilter<String> mapped = Filters.map(path, Keys.STRING)) {
      assertThat(hits(mapped, keys("in", 20_000))).isEqualTo(20_000);
      assertThat(mapped.stats()).isEqualTo(filter.stats());
      assertThat(Filters.planOf(mapped)).isEqualTo(plan);
    }
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(stream)) {
      out.writeObject(filter);
    }
    Object back =
        new ObjectInputStream(new ByteArrayInputStream(stream.toByteArray())).readObject();
    assertThat(path).hasBinaryContent(bytesOf((WindowFilter<?>) back));

    long[] shape = Envelope.readHeader(path).shape();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WindowPlan.fromShape(shape, 100, 1e-6))
        .withMessageContainingAll("has grown", "Redis");
  }

  @Test
  void anOverfullFileFromBeforeWindowsGrewIsReportedAndGrows() throws IOException {
    WindowPlan plan = WindowPlan.timed(1_000, 1e-6, HOUR);
    BloomFilter<String> generation =
        BloomFilter.create(Keys.STRING, BloomPlan.fromShape(plan.shape(), 3, 1_000, 1e-6));
    generation.addAll(keys("old", 1_500));
    long words = generation.plan().words();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    Envelope.write(
        file,
        new Spec<>(FilterKind.WINDOW, Keys.STRING, 1_000, 1e-6),
        plan.shape(),
        (words + 3) * Long.BYTES,
        payload -> {
          payload.putLongs(new long[] {1, millis.get()});
          payload.putWords(words, generation::readWords);
          payload.putLong(0);
        });
    WindowFilter<String> filter = loaded(file.toByteArray());
    assertThat(bytesOf(filter)).isEqualTo(file.toByteArray());
    assertThat(filter.stats().overCapacity()).isTrue();
    double found = filter.stats().currentRate();

    filter.addAll(keys("new", 20_000));
    assertThat(hits(filter, keys("old", 1_500))).isEqualTo(1_500);
    assertThat(filter.stats().currentRate()).isLessThan(found + 1e-6);
  }

  @Test
  void refusesKeysOnceHashesAllowNoMore() {
    WindowFilter<String> filter = hourly(10, 1e-16);
    assertThatThrownBy(() -> filter.addAll(keys("in", 1_000)))
        .isInstanceOfSatisfying(
            FilterFullException.class,
            full -> assertThat(hits(filter, keys("in", 1_000))).isEqualTo(full.accepted()));
    assertThat(filter.peakRate()).isLessThanOrEqualTo(1e-16);
  }

  @Test
  void tellsOneRacerThatAKeyIsNewAndSavesWhileItGrows() throws Exception {
    WindowFilter<String> filter = hourly(10, 1e-9);
    AtomicInteger wins = new AtomicInteger();
    List<String> all = keys("in", 20_000);
    Threads.race(
        3,
        thread -> {
          for (int at = 0; at < all.size(); at += 1_000) {
            boolean[] answers = new boolean[1_000];
            filter.addEach(all.subList(at, at + 1_000), answers);
            wins.addAndGet(count(answers));
            assertThat(hits(loaded(bytesOf(filter)), all.subList(at, at + 1_000))).isEqualTo(1_000);
          }
        });
    assertThat(wins).hasValue(all.size());
  }
}
