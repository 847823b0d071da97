package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.redis.internal.layout.Contents;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.protocol.GenerationSwap;
import dev.bloomery.redis.internal.store.Lifecycle;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stops one host before each of its round trips in turn, and lets another act there. */
class InterleavingTest extends OnOneServer {
  private static final class Death extends Error {
    private static final long serialVersionUID = 1;
  }

  /** Returns a host that runs an action, with the trip's number, before each round trip. */
  private RedisFilters host(IntConsumer beforeTrip) {
    AtomicInteger trips = new AtomicInteger();
    return link.filters(DEAF, requests -> beforeTrip.accept(trips.getAndIncrement()));
  }

  /** Adds a key with an action before one of its round trips, or after all if there are fewer. */
  private boolean addAround(int trip, String key, Runnable action) {
    AtomicInteger countdown = new AtomicInteger(Integer.MAX_VALUE);
    RedisFilters stopping =
        host(
            unused -> {
              if (countdown.getAndDecrement() == 0) {
                action.run();
              }
            });
    RedisBloomFilter<String> filter = stopping.open("f", Keys.STRING);
    filter.add("warms up");
    countdown.set(trip);
    boolean isNew = filter.add(key);
    if (countdown.get() >= 0) {
      action.run();
    }
    return isNew;
  }

  @Test
  void keepsStaleHandlesRightAtEveryStepOfASwap() {
    createSmall();
    List<RedisBloomFilter<String>> stale = new ArrayList<>();
    IntStream.range(0, 60).forEach(i -> stale.add(open(DEAF)));
    List<String> added = new ArrayList<>();
    AtomicBoolean begun = new AtomicBoolean();
    RedisFilters rebuilder =
        host(
            trip -> {
              if (begun.get()) {
                added.add("stale" + trip);
                assertThat(stale.remove(0).add("stale" + trip)).isTrue();
                added.add("fresh" + trip);
                assertThat(open(DEAF).add("fresh" + trip)).isTrue();
                assertThat(hits(stale.remove(0), added)).isEqualTo(added.size());
                assertThat(hits(open(DEAF), added)).isEqualTo(added.size());
              }
            });
    try (RedisRebuild<String> rebuild = rebuilder.open("f", Keys.STRING).rebuild()) {
      begun.set(true);
      rebuild.commit();
    }
    assertThat(hits(stale.get(0), added)).isEqualTo(added.size()).isGreaterThan(10);
  }

  @Test
  void neverAnswersFromRetiredShardsThatAreStillThere() {
    RedisBloomFilter<String> reader = createSmall();
    RedisBloomFilter<String> writer = open(DEAF);
    writer.add("old");
    Lifecycle lifecycle = new Lifecycle(new Dispatcher(link.transport()), KeyNames.of("f"), DEAF);
    try (GenerationSwap swap =
        GenerationSwap.begin(
            lifecycle,
            GenerationSwap.Purpose.REPLACE,
            new Contents(Keys.STRING, KindLayout.bloom(SMALL), new Metadata()))) {
      swap.promote();
      assertThat(reader.mightContain("old")).isFalse();
      assertThat(writer.add("old")).isTrue();
      assertThat(shardKeys()).hasSize(8);
    }
    assertThat(reader.mightContain("old")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void keepsAnAddThatASwapInterruptsAndCallsItNewOnce(int trip) {
    RedisBloomFilter<String> filter = createSmall();
    AtomicBoolean racerWon = new AtomicBoolean();
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      assertThat(addAround(trip, "alone", rebuild::commit)).isTrue();
    }
    assertThat(filter.mightContain("alone")).isTrue();
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      Runnable swapAndRace =
          () -> {
            rebuild.commit();
            racerWon.set(filter.add("raced"));
          };
      assertThat(addAround(trip, "raced", swapAndRace)).isNotEqualTo(racerWon.get());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void callsAKeyNewOnceIfTheSwapHasLeftTheOldShards(int trip) {
    RedisBloomFilter<String> filter = createSmall();
    AtomicBoolean racerWon = new AtomicBoolean();
    Lifecycle lifecycle = new Lifecycle(new Dispatcher(link.transport()), KeyNames.of("f"), DEAF);
    try (GenerationSwap swap =
        GenerationSwap.begin(
            lifecycle,
            GenerationSwap.Purpose.REBUILD,
            new Contents(Keys.STRING, KindLayout.bloom(SMALL), new Metadata()))) {
      Runnable swapAndRace =
          () -> {
            swap.promote();
            racerWon.set(filter.add("raced"));
          };
      assertThat(addAround(trip, "raced", swapAndRace)).isNotEqualTo(racerWon.get());
    }
  }

  @Test
  void cleansUpAfterARebuilderThatDiesAtAnyStep() {
    for (int trips = 0; ; trips++) {
      admin.flushAll();
      RedisBloomFilter<String> survivor = createSmall();
      survivor.add("kept");
      boolean died =
          diesAfter(
              trips,
              doomed -> {
                try (RedisRebuild<String> rebuild = doomed.open("f", Keys.STRING).rebuild()) {
                  rebuild.addAll(List.of("kept"));
                  rebuild.commit();
                }
              });
      assertThat(open(ALERT).add("later")).isTrue();
      assertThat(hits(survivor, List.of("kept", "later"))).isEqualTo(2);
      assertThat(allKeys()).as("after %d trips", trips).hasSize(6);
      if (!died) {
        return;
      }
    }
  }

  @Test
  void neverShowsHalfAFilterAfterItsCreatorOrDeleterDies() {
    BloomFilter<String> local = BloomFilter.create(Keys.STRING, SMALL);
    local.addAll(keys("in", 100));
    for (int trips = 0; ; trips++) {
      admin.flushAll();
      boolean died =
          diesAfter(
              trips,
              doomed -> {
                doomed.create("f", local);
                doomed.delete("f");
              });
      RedisBloomFilter<String> filter = link.filters(DEAF).openOrCreate("f", Keys.STRING, SMALL);
      assertThat(hits(filter, keys("in", 100))).isIn(0, 100);
      assertThat(shardKeys()).as("after %d trips", trips).hasSize(4);
      if (!died) {
        return;
      }
    }
  }

  /** Lets a host make only so many round trips, and then ends its lease as time would. */
  private boolean diesAfter(int trips, Consumer<RedisFilters> work) {
    try {
      work.accept(
          host(
              trip -> {
                if (trip >= trips) {
                  throw new Death();
                }
              }));
      return false;
    } catch (Death death) {
      admin.keys("*.lease").forEach(admin::del);
      return true;
    }
  }

  @Test
  void survivesEveryRequestRunningTwice() {
    RedisFilters twice = link.filters(DEAF, link.transport()::exchange);
    RedisBloomFilter<String> filter = twice.create("f", Keys.STRING, SMALL);
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      assertThat(filter.add("a")).isTrue();
      rebuild.commit();
    }
    assertThat(filter.add("a")).isFalse();
    assertThat(twice.delete("f")).isTrue();
    assertThat(allKeys()).isEmpty();
  }

  @Test
  void countsOnceWhenEveryRequestRunsTwice() {
    RedisFilters twice = link.filters(DEAF, link.transport()::exchange);
    RedisCountingFilter<String> counting = twice.openOrCreateCounting("c", Keys.STRING, 100, 1e-9);
    assertThat(counting.add("a")).isTrue();
    assertThat(counting.add("a")).isFalse();
    assertThat(counting.remove("a")).isTrue();
    assertThat(counting.count("a")).isOne();

    RedisWindowFilter<String> window = twice.openOrCreateWindow("w", Keys.STRING, 20, 1e-9);
    assertThat(keys("in", 21)).allMatch(window::add);
    assertThat(hits(window, keys("in", 21))).isEqualTo(21);

    RedisScalableFilter<String> scalable = twice.openOrCreateScalable("s", Keys.STRING, 200, 1e-9);
    boolean[] answers = new boolean[1_000];
    scalable.addEach(keys("in", 1_000), answers);
    assertThat(count(answers)).isEqualTo(1_000);
    assertThat(scalable.stages()).isEqualTo(2);
  }

  @Test
  void losesNoKeyThatIsAddedBetweenABatchsReadingAndItsPatch() {
    RedisBloomFilter<String> other = redis.create("f", Keys.STRING, 1_000, 1e-6);
    AtomicBoolean raced = new AtomicBoolean();
    RedisFilters slow =
        link.filters(
            DEAF,
            requests -> {
              if (requests.get(0) instanceof Request.Run && !raced.getAndSet(true)) {
                other.addAll(keys("racer", 100));
                other.addAll(keys("batch", 100));
              }
            });
    boolean[] answers = new boolean[500];
    slow.open("f", Keys.STRING).addEach(keys("batch", 500), answers);
    assertThat(count(answers)).isEqualTo(400);
    assertThat(hits(other, keys("racer", 100)) + hits(other, keys("batch", 500))).isEqualTo(600);
  }

  @Test
  void goesOnAfterAHostDiesAtAnyStepOfGrowth() {
    for (int trips = 0; ; trips++) {
      admin.flushAll();
      RedisScalableFilter<String> survivor = redis.openOrCreateScalable("f", Keys.STRING, 10, 1e-9);
      survivor.addAll(keys("in", 10));
      boolean died = diesAfter(trips, doomed -> doomed.openAny("f", Keys.STRING).add("grows"));
      assertThat(hits(survivor, keys("in", 10))).isEqualTo(10);
      assertThat(survivor.add("later")).isTrue();
      assertThat(survivor.mightContain("later")).isTrue();
      assertThat(survivor.stages()).isEqualTo(2);
      assertThat(shardKeys()).as("after %d trips", trips).hasSize(2);
      if (!died) {
        assertThat(survivor.mightContain("grows")).isTrue();
        return;
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void goesOnAfterAHostDiesAtAnyStepOfAWindowsUpkeep(boolean ranOut) {
    for (int trips = 0; ; trips++) {
      admin.flushAll();
      redis.openOrCreateWindow("f", Keys.STRING, 10, 1e-9, Duration.ofHours(1)).add("old");
      setHorizon(System.currentTimeMillis() + (ranOut ? -1 : 600_000));
      if (ranOut) {
        shardKeys().forEach(admin::del);
      }
      RedisFilter<String> survivor = link.filters(DEAF).openAny("f", Keys.STRING);
      boolean died = diesAfter(trips, doomed -> doomed.openAny("f", Keys.STRING).add("allocator"));
      assertThat(survivor.mightContain("old")).isNotEqualTo(ranOut);
      assertThat(survivor.add("later")).isTrue();
      assertThat(survivor.mightContain("later")).isTrue();
      assertThat(shardKeys()).hasSize(1).allMatch(key -> admin.pttl(key) > 3_000_000);
      if (!died) {
        assertThat(survivor.mightContain("allocator")).isTrue();
        return;
      }
    }
  }

  private void setHorizon(long millis) {
    Manifests.change(link, "f", old -> old.amending(old.live().readyUntil(millis)));
  }

  @Test
  void doesNotLetASlowGrowerMakeAnEvictedShardAnew() {
    RedisScalableFilter<String> quick = redis.openOrCreateScalable("f", Keys.STRING, 10, 1e-9);
    quick.addAll(keys("in", 10));
    List<String> first = shardKeys();
    RedisFilters slow =
        link.filters(
            DEAF,
            requests -> {
              if (requests.get(0) instanceof Request.Run run
                  && run.script == Script.ALLOCATE
                  && !run.withSource) {
                quick.add("evicted");
                shardKeys().stream().filter(key -> !first.contains(key)).forEach(admin::del);
              }
            });
    assertThatThrownBy(() -> slow.openAny("f", Keys.STRING).add("slow"))
        .isInstanceOf(FilterLostException.class);
    assertThatThrownBy(() -> quick.mightContain("evicted")).isInstanceOf(FilterLostException.class);
  }
}
