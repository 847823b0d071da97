package dev.bloomery.guard;

import static dev.bloomery.testing.Samples.keys;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.LookupGuard.Confirmer;
import dev.bloomery.testing.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Guards in front of a table that ignores case, and whose writers know nothing of them. */
@Timeout(value = 2, unit = MINUTES)
class ConfirmingTest {
  private static final Duration PATIENT = Duration.ofMinutes(1);

  private final Set<String> database = ConcurrentHashMap.newKeySet();
  private final AtomicInteger loads = new AtomicInteger();
  private final List<List<String>> batches = new CopyOnWriteArrayList<>();
  private final CountDownLatch queried = new CountDownLatch(1);
  private final CountDownLatch release = new CountDownLatch(1);
  private final LookupGuard<String> guard = loaded(1e-9);

  ConfirmingTest() throws InterruptedException {}

  private static LookupGuard<String> loaded(double rate) throws InterruptedException {
    LookupGuard<String> guard =
        LookupGuard.create(Keys.STRING, FilterPlan.of(FilterKind.BLOOM, 2_000, rate));
    guard.rebuild(keys("old", 1_000)::forEach);
    return guard;
  }

  private List<String> existing(List<String> keys) {
    return keys.stream()
        .map(key -> key.toLowerCase(Locale.ROOT))
        .filter(database::contains)
        .toList();
  }

  private boolean finds(String key) {
    return guard.lookup(key, this::load) != null;
  }

  private String load(String key) {
    loads.incrementAndGet();
    return existing(List.of(key)).isEmpty() ? null : key;
  }

  private void confirmWith(Confirmer<String> confirmer) {
    guard.confirmWith(confirmer, Duration.ZERO, PATIENT);
  }

  /** Reads the table, and then holds its answer back until it is released. */
  private List<String> held(List<String> keys) throws InterruptedException {
    List<String> found = existing(keys);
    batches.add(keys);
    queried.countDown();
    release.await();
    return found;
  }

  private FutureTask<Boolean> waiting(String key) throws InterruptedException {
    FutureTask<Boolean> lookup = new FutureTask<>(() -> finds(key));
    Thread thread = new Thread(lookup);
    thread.start();
    while (thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    return lookup;
  }

  /** Looks keys up in one batch, which fills while an earlier query is under way. */
  private List<Boolean> findTogether(String... keys) throws Exception {
    confirmWith(this::held);
    FutureTask<Boolean> first = waiting("row");
    queried.await();
    database.add("row");
    List<FutureTask<Boolean>> lookups = new ArrayList<>();
    for (String key : keys) {
      lookups.add(waiting(key));
    }
    release.countDown();
    assertThat(first.get()).isFalse();
    List<Boolean> found = new ArrayList<>();
    for (FutureTask<Boolean> lookup : lookups) {
      found.add(lookup.get());
    }
    assertThat(batches.get(1)).containsExactlyInAnyOrder(keys);
    return found;
  }

  @Test
  void rejectsNothingUntilItIsToldHow() {
    database.add("row");
    assertThat(finds("row")).isTrue();
    assertThat(guard.stats().unconfirmed()).isOne();
  }

  @Test
  void sharesAQueryThatStartsAfterItsLookupsAndLearnsWhatItFinds() throws Exception {
    assertThat(findTogether("a", "row", "b")).containsExactly(false, true, false);
    assertThat(finds("row")).isTrue();
    assertThat(loads).hasValue(2);
    assertThat(guard.stats()).isEqualTo(new GuardStats(3, 2, 0, 0, 0, 0, 3, 0));
  }

  @Test
  void findsEveryKeyThatOneRowAnswersFor() throws Exception {
    assertThat(findTogether("row", "ROW", "other")).containsExactly(true, true, false);
    assertThat(guard.stats().unconfirmed()).isEqualTo(3);
  }

  @Test
  void keepsItsQueriesApart() throws Exception {
    List<Long> starts = new CopyOnWriteArrayList<>();
    guard.confirmWith(
        keys -> {
          starts.add(System.nanoTime());
          return List.of();
        },
        Duration.ofMillis(5),
        PATIENT);
    Threads.race(8, thread -> assertThat(keys("t" + thread, 10)).noneMatch(this::finds));
    assertThat(starts.size()).isGreaterThanOrEqualTo(10);
    for (int i = 1; i < starts.size(); i++) {
      assertThat(starts.get(i) - starts.get(i - 1)).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(5));
    }
    assertThat(loads).hasValue(0);
  }

  @Test
  void takesAConfirmerThatGoesThroughTheGuardItself() {
    confirmWith(keys -> guard.anyMayExist(keys) ? existing(keys) : List.of());
    assertThat(finds("absent")).isFalse();
    assertThat(loads).hasValue(0);
    assertThat(guard.lastFailure()).isEmpty();
  }

  @Test
  void passesWhenTheQueryFails() {
    confirmWith(
        keys -> {
          throw new IOException("no route");
        });
    database.add("row");
    assertThat(finds("row")).isTrue();
    assertThat(guard.lastFailure().orElseThrow()).hasMessageContaining("no route");
  }

  @Test
  void waitsOnceForASlowQueryAndThenNotAtAll() throws Exception {
    guard.confirmWith(this::held, Duration.ZERO, Duration.ofMillis(20));
    assertThat(keys("absent", 10_000)).noneMatch(this::finds);
    assertThat(loads).hasValue(10_000);
    release.countDown();
    while (guard.stats().rejected() == 0) {
      assertThat(finds("absent")).isFalse();
    }
  }

  @Test
  void passesWhatNoBatchHasRoomForAndWhatIsExempt() {
    confirmWith(this::existing);
    assertThat(guard.anyMayExist(keys("absent", 1_000))).isFalse();
    assertThat(guard.anyMayExist(keys("absent", 1_001))).isTrue();
    database.add("row");
    assertThat(guard.anyMayExist(List.of("absent", "row"))).isTrue();
    guard.passWhen(() -> true);
    assertThat(finds("absent")).isFalse();
    assertThat(loads).hasValue(1);
  }

  @Test
  void goesFromTrustingToConfirmingAtTheFirstWrongSample() {
    confirmWith(this::existing);
    guard.trustFilter();
    database.addAll(List.of("row", "other"));
    assertThat(keys("absent", 99)).noneMatch(this::finds);
    assertThat(loads.get() + guard.stats().confirmingQueries()).isZero();

    assertThat(finds("row")).isTrue();
    assertThat(guard.trustsFilter()).isFalse();
    assertThat(guard.wrongRejections()).isOne();
    assertThat(finds("other")).isTrue();
    assertThat(finds("absent")).isFalse();
    assertThat(loads).hasValue(2);
  }

  @Test
  void hasFalsePositivesOfItsOwn() throws Exception {
    List<List<String>> passing = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      LookupGuard<String> leaky = loaded(0.2).confirmWith(this::existing, Duration.ZERO, PATIENT);
      passing.add(
          keys("absent", 2_000).stream().filter(key -> leaky.anyMayExist(List.of(key))).toList());
    }
    assertThat(passing.get(0)).isNotEqualTo(passing.get(1));
  }
}
