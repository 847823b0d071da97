package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomFilter;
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
    return new RedisFilters(
        requests -> {
          beforeTrip.accept(trips.getAndIncrement());
          return link.transport().send(requests);
        },
        DEAF);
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
    Lifecycle lifecycle = new Lifecycle(link.transport(), KeyNames.of("f"), DEAF);
    try (Succession swap =
        Succession.begin(
            lifecycle, Succession.Purpose.REPLACE, Keys.STRING, SMALL, new Metadata())) {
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
    Lifecycle lifecycle = new Lifecycle(link.transport(), KeyNames.of("f"), DEAF);
    try (Succession swap =
        Succession.begin(
            lifecycle, Succession.Purpose.REBUILD, Keys.STRING, SMALL, new Metadata())) {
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
    Transport stutter =
        requests -> {
          link.transport().send(requests);
          return link.transport().send(requests).stream()
              .map(reply -> new Transport.Reply(reply.bytes(), true))
              .toList();
        };
    RedisFilters twice = new RedisFilters(stutter, DEAF);
    RedisBloomFilter<String> filter = twice.create("f", Keys.STRING, SMALL);
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      assertThat(filter.add("a")).isTrue();
      rebuild.commit();
    }
    assertThat(filter.add("a")).isFalse();
    assertThat(twice.delete("f")).isTrue();
    assertThat(allKeys()).isEmpty();
  }
}
