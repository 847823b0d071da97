package dev.bloomery.guard;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.keys;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.AddableFilter;
import dev.bloomery.Filter;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.testing.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 2, unit = MINUTES)
class LookupGuardTest {
  private final Set<String> database = ConcurrentHashMap.newKeySet();
  private final AtomicLong queries = new AtomicLong();
  private final LookupGuard<String> guard =
      LookupGuard.create(LookupGuardTest::emptyFilter).trustFilter();

  private static AddableFilter<String> emptyFilter() {
    return BloomFilter.create(Keys.STRING, 20_000, 1e-9);
  }

  private @Nullable String query(String key) {
    queries.incrementAndGet();
    return database.contains(key) ? key : null;
  }

  private void scan(Consumer<String> keys) {
    List.copyOf(database).forEach(keys);
  }

  private boolean finds(LookupGuard<String> through, String key) {
    return through.lookup(key, this::query) != null;
  }

  /** Starts a task, and returns once it is waiting for something or has ended. */
  private static Thread runUntilItWaits(FutureTask<?> task) throws InterruptedException {
    Thread thread = new Thread(task);
    thread.start();
    Set<Thread.State> waiting = Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);
    while (!waiting.contains(thread.getState()) && !task.isDone()) {
      Thread.sleep(1);
    }
    return thread;
  }

  /** Starts a write that has added its key, and commits when it gets a permit. */
  private FutureTask<Boolean> stalledWrite(String key, Semaphore permit)
      throws InterruptedException {
    LookupGuard.Commit<InterruptedException> commit =
        () -> {
          permit.acquire();
          database.add(key);
        };
    FutureTask<Boolean> write =
        new FutureTask<>(
            () -> {
              guard.write(key, commit);
              return true;
            });
    runUntilItWaits(write);
    return write;
  }

  /** Stands in for a filter that hosts share, whose connection can be cut. */
  private static final class Shared implements Generations<String> {
    private final Generations<String> store =
        new LocalGenerations<>(null, LookupGuardTest::emptyFilter);
    private final Duration grace;
    private volatile boolean down;

    Shared(Duration grace) {
      this.grace = grace;
    }

    private Generations<String> connect() {
      if (down) {
        throw new IllegalStateException("connection refused");
      }
      return store;
    }

    @Override
    public Answer ask(String key) {
      return connect().ask(key);
    }

    @Override
    public void addAll(List<? extends String> keys) {
      connect().addAll(keys);
    }

    @Override
    public Rebuild<String> beginRebuild() {
      return connect().beginRebuild();
    }

    @Override
    public Duration gracePeriod() {
      return grace;
    }
  }

  @Test
  void passesEverythingUntilItIsLoaded() throws Exception {
    database.add("row");
    assertThat(finds(guard, "row")).isTrue();
    guard.rebuild(
        keys -> {
          assertThat(finds(guard, "row")).isTrue();
          assertThat(finds(guard, "nothing")).isFalse();
          scan(keys);
        });
    assertThat(finds(guard, "nothing")).isFalse();
    assertThat(queries).hasValue(3);
    assertThat(guard.stats()).isEqualTo(new GuardStats(1, 0, 0, 3, 0, 0, 0, 0));
  }

  @Test
  void keepsAbsentKeysFromTheLoaderAndCountsThem() throws Exception {
    LookupGuard<String> leaky =
        LookupGuard.create(() -> BloomFilter.create(Keys.STRING, 10_000, 0.01)).trustFilter();
    database.addAll(keys("in", 10_000));
    assertThat(leaky.rebuild(this::scan)).isEqualTo(10_000);
    Function<String, @Nullable String> loader = leaky.wrap(this::query);
    assertThat(keys("in", 10_000)).allMatch(key -> key.equals(loader.apply(key)));
    assertThat(keys("out", 50_000)).allMatch(key -> loader.apply(key) == null);

    long wasted = leaky.stats().passedButAbsent();
    long sampled = (50_000 - wasted) / 100;
    assertThat(queries).hasValue(10_000 + wasted + sampled);
    assertThat(wasted).isPositive();
    assertRateAtMost(wasted, 50_000, 0.01);
    assertThat(leaky.stats())
        .isEqualTo(new GuardStats(50_000 - wasted, 10_000 + wasted, wasted, 0, 0, 0, 0, 0));
  }

  @Test
  void addsKeysBeforeTheCommit() throws Exception {
    guard.rebuild(this::scan);
    guard.writeAll(
        List.of("a", "b"),
        () -> {
          database.addAll(List.of("a", "b"));
          assertThat(List.of("a", "b")).allMatch(key -> finds(guard, key));
        });
    assertThat(database).hasSize(2);
  }

  @Test
  void failsOpenOnLookupsAndFailsWrites() throws Exception {
    Shared shared = new Shared(Duration.ZERO);
    LookupGuard<String> host = LookupGuard.over(shared).trustFilter();
    database.add("row");
    host.rebuild(this::scan);
    shared.down = true;

    assertThat(finds(host, "row")).isTrue();
    assertThat(finds(host, "nothing")).isFalse();
    assertThat(host.stats()).isEqualTo(new GuardStats(0, 0, 0, 0, 2, 0, 0, 0));
    assertThat(host.lastFailure().orElseThrow()).hasMessage("connection refused");
    assertThatIllegalStateException()
        .isThrownBy(() -> host.write("new", () -> database.add("new")));
    assertThat(database).containsExactly("row");

    shared.down = false;
    assertThat(host.rebuild(this::scan)).isOne();
  }

  @Test
  void letsTheLoadersAndTheCommitsFailuresThrough() throws Exception {
    IOException failure = new IOException("database down");
    LookupGuard.Loader<String, String, IOException> loader =
        key -> {
          throw failure;
        };
    assertThatThrownBy(() -> guard.lookup("a", loader)).isSameAs(failure);
    assertThatThrownBy(() -> guard.write("a", () -> loader.load("a"))).isSameAs(failure);
    assertThat(guard.stats().failedOpen()).isZero();
    assertThat(guard.rebuild(this::scan)).isZero();
  }

  @Test
  void waitsForAWriteInFlightBeforeItScansAndHoldsUpNoOther() throws Exception {
    guard.rebuild(this::scan);
    Semaphore permit = new Semaphore(0);
    FutureTask<Boolean> write = stalledWrite("slow", permit);
    FutureTask<Long> rebuild = new FutureTask<>(() -> guard.rebuild(this::scan));
    runUntilItWaits(rebuild);

    guard.write("quick", () -> database.add("quick"));
    permit.release();
    write.get();
    assertThat(rebuild.get()).isEqualTo(2);
    assertThat(database).allMatch(key -> finds(guard, key));
  }

  @Test
  void keepsAWriteThatStartsDuringTheScanAndCommitsAfterTheSwap() throws Exception {
    Semaphore permit = new Semaphore(0);
    List<FutureTask<Boolean>> writes = new ArrayList<>();
    guard.rebuild(keys -> writes.add(stalledWrite("late", permit)));
    permit.release();
    writes.get(0).get();
    assertThat(finds(guard, "late")).isTrue();
  }

  @Test
  void goesOnAsBeforeAfterAFailedScan() throws Exception {
    database.add("old");
    LookupGuard.Scan<String, IOException> failing =
        keys -> {
          guard.write("new", () -> database.add("new"));
          throw new IOException("connection lost");
        };
    assertThatThrownBy(() -> guard.rebuild(failing)).hasMessage("connection lost");
    assertThat(finds(guard, "old")).isTrue();
    assertThat(guard.stats().notLoaded()).isOne();

    database.remove("new");
    guard.rebuild(this::scan);
    assertThatThrownBy(() -> guard.rebuild(failing)).hasMessage("connection lost");
    assertThat(List.of("old", "new")).allMatch(key -> finds(guard, key));
  }

  @Test
  void abandonsAnInterruptedRebuild() throws Exception {
    Semaphore permit = new Semaphore(0);
    FutureTask<Boolean> write = stalledWrite("slow", permit);
    FutureTask<Long> rebuild = new FutureTask<>(() -> guard.rebuild(this::scan));
    runUntilItWaits(rebuild).interrupt();
    assertThatThrownBy(rebuild::get).hasCauseInstanceOf(InterruptedException.class);
    permit.release();
    write.get();
    assertThat(guard.rebuild(this::scan)).isOne();
  }

  @Test
  void refusesASecondRebuildWithoutHarmToTheFirst() throws Exception {
    guard.rebuild(
        keys -> {
          assertThatIllegalStateException()
              .isThrownBy(() -> guard.rebuild(this::scan))
              .withMessageContaining("already running");
          guard.write("row", () -> database.add("row"));
        });
    assertThat(finds(guard, "row")).isTrue();
    assertThat(guard.stats().passed()).isOne();
  }

  @Test
  void refusesARebuildInsideAWrite() {
    assertThatIllegalStateException()
        .isThrownBy(() -> guard.write("row", () -> guard.rebuild(this::scan)))
        .withMessageContaining("wait for itself");
  }

  @Test
  void refusesKeysFromAScanThatHasReturned() throws Exception {
    List<Consumer<String>> leaked = new ArrayList<>();
    guard.rebuild(leaked::add);
    assertThatIllegalStateException().isThrownBy(() -> leaked.get(0).accept("late"));
  }

  @Test
  void dropsDeletedKeysAtARebuild() throws Exception {
    database.add("row");
    guard.rebuild(this::scan);
    database.clear();
    assertThat(finds(guard, "row")).isFalse();
    guard.rebuild(this::scan);
    assertThat(finds(guard, "row")).isFalse();
    assertThat(guard.stats()).isEqualTo(new GuardStats(1, 1, 1, 0, 0, 0, 0, 0));
  }

  @Test
  void startsFromALoadedFilterEvenOneThatTakesNoAdds() {
    AddableFilter<String> addable = emptyFilter();
    addable.add("old");
    database.add("old");
    Filter<String> immutable =
        new Filter<>() {
          @Override
          public boolean mightContain(String key) {
            return key.equals("old");
          }

          @Override
          public FilterStats stats() {
            return addable.stats();
          }
        };
    for (Filter<String> loaded : List.of(addable, immutable)) {
      LookupGuard<String> started =
          LookupGuard.create(loaded, LookupGuardTest::emptyFilter).trustFilter();
      started.write("new", () -> database.add("new"));
      assertThat(List.of("old", "new", "nothing"))
          .filteredOn(key -> finds(started, key))
          .containsExactly("old", "new");
      assertThat(started.stats()).isEqualTo(new GuardStats(1, 2, 0, 0, 0, 0, 0, 0));
    }
    assertThat(addable.mightContain("new")).isTrue();
  }

  @Test
  void waitsOutTheGracePeriodAndLoadsEveryHost() throws Exception {
    Shared shared = new Shared(Duration.ofMillis(200));
    LookupGuard<String> other = LookupGuard.over(shared).trustFilter();
    long started = System.nanoTime();
    LookupGuard.over(shared)
        .trustFilter()
        .rebuild(keys -> assertThat(System.nanoTime() - started).isGreaterThan(199_000_000));
    assertThat(finds(other, "nothing")).isFalse();
    assertThat(other.stats().rejected()).isOne();
  }

  @Test
  void mendsAWriteThatOutlastsAnotherHostsRebuild() throws Exception {
    Shared shared = new Shared(Duration.ofMillis(5));
    LookupGuard<String> writer = LookupGuard.over(shared).trustFilter();
    LookupGuard<String> rebuilder = LookupGuard.over(shared).trustFilter();
    writer.write(
        "slow",
        () -> {
          rebuilder.rebuild(this::scan);
          database.add("slow");
        });
    assertThat(finds(rebuilder, "slow")).isTrue();
    assertThat(writer.stats().overdueWrites()).isOne();
  }

  @Test
  void losesNoKeyUnderTrafficAndEndlessRebuilds() throws Exception {
    AtomicBoolean writing = new AtomicBoolean(true);
    Threads.race(
        4,
        thread -> {
          if (thread == 0) {
            while (writing.get()) {
              guard.rebuild(this::scan);
              assertThat(database).allMatch(key -> finds(guard, key));
            }
            return;
          }
          try {
            for (String key : keys("thread" + thread, 5_000)) {
              guard.write(key, () -> database.add(key));
              assertThat(finds(guard, key)).isTrue();
            }
          } finally {
            writing.set(false);
          }
        });
    assertThat(database).hasSize(15_000).allMatch(key -> finds(guard, key));
  }
}
