package dev.bloomery.bloom;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowFilterTest {
  private static final Duration HOUR = Duration.ofHours(1);

  /** Starts on the hour, which is also the start of a slice. */
  private final AtomicLong millis = new AtomicLong(Duration.ofDays(20_000).toMillis());

  private final InstantSource clock = () -> Instant.ofEpochMilli(millis.get());

  private WindowFilter<String> hourly(long capacity, double rate) {
    return WindowFilter.create(Keys.STRING, capacity, rate, HOUR, clock);
  }

  private void passMinutes(long minutes) {
    millis.addAndGet(Duration.ofMinutes(minutes).toMillis());
  }

  private WindowFilter<String> reloaded(WindowFilter<String> filter) throws IOException {
    return WindowFilter.load(new ByteArrayInputStream(bytesOf(filter)), Keys.STRING, clock);
  }

  @Property(seed = "1", tries = 60)
  void countedKeysLastTheWindowAndAtMostAQuarterMore(
      @ForAll @IntRange(min = 1, max = 200) int window, @ForAll long seed) throws IOException {
    WindowFilter<String> filter = WindowFilter.create(Keys.STRING, window, 1e-9);
    Random random = new Random(seed);
    Map<String, Integer> lastAdded = new HashMap<>();
    for (int add = 0; add < 1_000; add++) {
      String key = "key" + random.nextInt(2 * window);
      int addsSince = add - 1 - lastAdded.getOrDefault(key, -1_000_000);
      boolean present = filter.mightContain(key);
      if (addsSince <= window || addsSince > window + window / 4 + 3) {
        assertThat(present).isEqualTo(addsSince <= window);
      }
      assertThat(filter.add(key)).isEqualTo(!present);
      lastAdded.put(key, add);
      filter = random.nextInt(200) == 0 ? reloaded(filter) : filter;
    }
  }

  @Property(seed = "2", tries = 60)
  void timedKeysLastTheWindowAndAtMostAHalfMore(
      @ForAll @IntRange(min = 1, max = 200) int window, @ForAll long seed) throws IOException {
    // Times before 1970 are as good as any.
    millis.set(-2L * window);
    WindowFilter<String> filter =
        WindowFilter.create(Keys.STRING, 20, 1e-9, Duration.ofMillis(window), clock);
    Random random = new Random(seed);
    Map<String, Long> lastAdded = new HashMap<>();
    for (int add = 0; add < 1_000; add++) {
      long now = millis.addAndGet(random.nextInt(random.nextInt(50) == 0 ? 3 * window : 5));
      String key = "key" + random.nextInt(20);
      long age = now - lastAdded.getOrDefault(key, -1_000_000L);
      boolean present = filter.mightContain(key);
      if (age <= window || age > window * 3L / 2 + 1) {
        assertThat(present).isEqualTo(age <= window);
      }
      assertThat(hits(filter, List.of(key))).isEqualTo(present ? 1 : 0);
      assertThat(filter.add(key)).isEqualTo(!present);
      lastAdded.put(key, now);
      filter = random.nextInt(200) == 0 ? reloaded(filter) : filter;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 1_000, 20_000})
  void batchesAnswerAndAgeLikeSingleAdds(int window) {
    List<String> stream =
        new Random(3).ints(40_000, 0, 2 * window).mapToObj(i -> "key" + i).toList();
    WindowFilter<String> batched = WindowFilter.create(Keys.STRING, window, 0.01);
    WindowFilter<String> single = WindowFilter.create(Keys.STRING, window, 0.01);
    boolean[] answers = new boolean[stream.size()];
    boolean[] expected = new boolean[stream.size()];
    batched.addEach(stream, answers);
    for (int i = 0; i < expected.length; i++) {
      expected[i] = single.add(stream.get(i));
    }
    assertThat(answers).isEqualTo(expected);
    assertThat(bytesOf(batched)).isEqualTo(bytesOf(single));
  }

  @Test
  void countedWindowKeepsItsRateAtItsFullest() {
    WindowFilter<String> filter = WindowFilter.create(Keys.STRING, 40_000, 0.01);
    // One add short of the tenth slice's end, all five generations are full.
    filter.addAll(keys("in", 10 * 10_001 - 1));
    assertRateAtMost(hits(filter, keys("out", 300_000)), 300_000, 0.01);
    assertThat(filter.stats().currentRate()).isBetween(0.008, 0.01);
    assertThat(filter.stats().overCapacity()).isFalse();
    assertThat(filter.stats().bits()).isEqualTo(WindowFilter.bitsFor(40_000, 0.01));
  }

  @Test
  void countsARefreshedKeyOnce() {
    WindowFilter<String> filter = hourly(10_000, 0.01);
    for (int round = 0; round < 20; round++) {
      filter.addAll(keys("hot", 10_000));
      passMinutes(10);
    }
    assertThat(filter.stats().estimatedKeys()).isBetween(9_600L, 10_400L);
    assertThat(filter.stats().overCapacity()).isFalse();
  }

  @Test
  void remembersItsPeakRateAfterTheKeysHaveAgedOut() {
    WindowFilter<String> filter = hourly(10_000, 0.01);
    filter.addAll(keys("burst", 20_000));
    passMinutes(60);
    double reported = filter.stats().currentRate();
    assertThat(hits(filter, keys("out", 300_000)) / 3e5)
        .isBetween(reported * 0.85, reported * 1.15);

    passMinutes(30);
    assertThat(filter.stats().estimatedKeys()).isZero();
    filter.add("calm");
    assertThat(filter.peakRate()).isEqualTo(reported);
  }

  @Test
  void goesOnAgeingWhileItIsSaved(@TempDir Path folder) throws IOException {
    Path path = folder.resolve("window");
    WindowFilter<String> filter = hourly(100, 1e-9);
    filter.add("early");
    passMinutes(45);
    filter.add("late");
    filter.save(path);

    passMinutes(50);
    WindowFilter<String> loaded = WindowFilter.load(path, Keys.STRING, clock);
    assertThat(loaded.duration()).contains(HOUR);
    assertThat(loaded.capacity()).isEqualTo(100);
    assertThat(loaded.mightContain("early")).isFalse();
    assertThat(loaded.mightContain("late")).isTrue();

    passMinutes(600);
    assertThat(WindowFilter.load(path, Keys.STRING, clock).add("late")).isTrue();
  }

  @Test
  void forgetsNothingWhenTheClockGoesBack() throws IOException {
    WindowFilter<String> filter = hourly(100, 1e-9);
    filter.add("before");
    passMinutes(-300);
    filter = reloaded(filter);
    assertThat(filter.add("during")).isTrue();
    for (int step = 0; step < 36; step++) {
      passMinutes(10);
      filter.add("traffic");
      assertThat(hits(filter, List.of("before", "during"))).isEqualTo(2);
    }
    passMinutes(30);
    assertThat(hits(filter, List.of("before", "during"))).isZero();
  }

  @Test
  void neverHidesARefreshedKeyWhileTheWindowTurns() throws Exception {
    WindowFilter<String> filter = WindowFilter.create(Keys.STRING, 20, 1e-9);
    filter.add("hot");
    AtomicBoolean writing = new AtomicBoolean(true);
    Threads.race(
        3,
        thread -> {
          if (thread == 0) {
            for (int i = 1; i < 200_000; i++) {
              filter.add(i % 20 == 0 ? "hot" : "cold" + i);
            }
            writing.set(false);
          }
          do {
            assertThat((thread == 1 ? filter : reloaded(filter)).mightContain("hot")).isTrue();
          } while (writing.get());
        });
  }

  @Test
  void tellsOneRacerThatAKeyIsNewWhileTheWindowTurns() throws Exception {
    // Every reading takes a millisecond: 40,000 adds cross a slice's end, and fit in one window.
    InstantSource ticking = () -> Instant.ofEpochMilli(millis.incrementAndGet());
    WindowFilter<String> filter =
        WindowFilter.create(Keys.STRING, 10_000, 1e-9, Duration.ofSeconds(40), ticking);
    AtomicInteger wins = new AtomicInteger();
    Threads.race(
        4, thread -> wins.addAndGet((int) keys("in", 10_000).stream().filter(filter::add).count()));
    assertThat(wins).hasValue(10_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PT0S", "PT-1S", "PT0.0001S", "P40000D"})
  void refusesAnImpossibleDuration(Duration duration) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> WindowFilter.create(Keys.STRING, 10, 0.01, duration))
        .withMessageContaining(duration.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "3, 7, 4, 1, 0, 0, window unit",
    "2, 7, 4, 1, 0, 65, stages",
    "0, 8, 4, 1, 0, 0, window length",
    "1, 0, 4, 1, 0, 0, window length",
    "0, 7, 0, 1, 0, 0, slices",
    "0, 7, 4, 0, 0, 0, generations",
    "0, 7, 4, 4000000000, 0, 0, generations",
    "0, 7, 4, 1, 9223372036854775806, 0, slice start",
    "0, 7, 4, 1, 1, 1, slice offset",
    "0, 7, 4, 1, 0, 3, add count",
    "1, 7, 4, 1, 0, 1, add count"
  })
  void refusesAbsurdValuesUnderRightChecksums(
      long unit, long ticks, long slices, long generations, long start, long adds, String named)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Envelope.write(
        out,
        new Spec<>(FilterKind.WINDOW, Keys.STRING, 7, 0.01),
        new long[] {unit, ticks, slices, 1, 1, 64, 7},
        32,
        payload -> payload.putLongs(new long[] {generations, start, 0, adds}));
    assertThatThrownBy(
            () -> WindowFilter.load(new ByteArrayInputStream(out.toByteArray()), Keys.STRING))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining(named);
  }
}
