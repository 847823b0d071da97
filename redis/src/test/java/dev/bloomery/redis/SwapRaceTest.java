package dev.bloomery.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Two hosts add one new key while a rebuild is swapped in. */
class SwapRaceTest extends OnOneServer {
  /** Enough for an add to end before the swap: both generations, the claim and two manifests. */
  private static final int TRIPS = 5;

  /** A host whose add stops before one of its round trips. */
  private final class Racer {
    private final AtomicInteger countdown = new AtomicInteger(Integer.MAX_VALUE);
    private final Semaphore stopped = new Semaphore(0);
    private final Semaphore released = new Semaphore(0);
    private final RedisBloomFilter<String> filter =
        link.filters(DEAF, requests -> beforeTrip()).open("f", Keys.STRING);
    private CompletableFuture<Boolean> answer;

    private void beforeTrip() {
      if (countdown.getAndDecrement() == 0) {
        stopped.release();
        released.acquireUninterruptibly();
      }
    }

    Racer addFor(int trips, String key) {
      filter.add("takes a new handle's extra round trips out of the count");
      countdown.set(trips);
      answer =
          CompletableFuture.supplyAsync(() -> filter.add(key), task -> new Thread(task).start())
              .whenComplete((isNew, failure) -> stopped.release());
      stopped.acquireUninterruptibly();
      return this;
    }

    boolean finish() {
      released.release();
      return answer.join();
    }
  }

  @Test
  void tellsExactlyOneThatItIsNewWhereverTheSwapFalls() {
    RedisBloomFilter<String> filter = redis.create("f", Keys.STRING, 1_000, 1e-9);
    for (int firstTrips = 1; firstTrips <= TRIPS; firstTrips++) {
      for (int secondTrips = 1; secondTrips <= TRIPS; secondTrips++) {
        for (boolean inOrder : new boolean[] {true, false}) {
          String key = firstTrips + " " + secondTrips + " " + inOrder;
          try (RedisRebuild<String> rebuild = filter.rebuild()) {
            Racer first = new Racer().addFor(firstTrips, key);
            Racer second = new Racer().addFor(secondTrips, key);
            rebuild.commit();
            boolean earlier = (inOrder ? first : second).finish();
            assertThat((inOrder ? second : first).finish()).as(key).isNotEqualTo(earlier);
          }
          assertThat(filter.add(key)).isFalse();
        }
      }
    }
  }

  @Test
  void callsTheOutcomeUnknownIfTheClaimsWereEmptiedMeanwhile() {
    RedisBloomFilter<String> filter = redis.create("f", Keys.STRING, 1_000, 1e-9);
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      Racer first = new Racer().addFor(2, "raced");
      assertThat(filter.add("raced")).isFalse();
      rebuild.commit();
      String claims = admin.keys("*.claims").iterator().next();
      assertThat(admin.pttl(claims)).isPositive();
      admin.setrange(claims, 1 << 20, "full");
      assertThatThrownBy(first::finish).hasCauseInstanceOf(AddOutcomeUnknownException.class);
    }
  }
}
