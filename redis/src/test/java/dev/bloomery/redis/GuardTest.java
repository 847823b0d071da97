package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.testing.Threads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two hosts guard one database with one filter. */
class GuardTest extends OnOneServer {
  private final Set<String> database = ConcurrentHashMap.newKeySet();

  @BeforeEach
  void create() {
    createSmall();
    database.add("row");
  }

  private LookupGuard<String> guard(Duration grace) {
    return LookupGuard.over(open(DEAF).generations(grace)).trustFilter();
  }

  private boolean finds(LookupGuard<String> guard, String key) {
    return guard.lookup(key, asked -> database.contains(asked) ? asked : null) != null;
  }

  @Test
  void passesEverythingUntilAnyHostHasRebuilt() throws Exception {
    LookupGuard<String> other = guard(Duration.ZERO);
    assertThat(finds(other, "row")).isTrue();
    assertThat(other.stats().notLoaded()).isOne();

    guard(Duration.ZERO).rebuild(database::forEach);

    assertThat(finds(other, "row")).isTrue();
    assertThat(finds(other, "nothing")).isFalse();
    assertThat(other.stats().passed()).isOne();
    assertThat(other.stats().rejected()).isOne();

    redis.replace("f", Keys.STRING, SMALL);
    assertThat(finds(other, "row")).isTrue();
    assertThat(other.stats().notLoaded()).isEqualTo(2);
  }

  @Test
  void waitsOutAnotherHostsWriteBeforeItScans() throws Exception {
    Duration grace = Duration.ofSeconds(1);
    LookupGuard<String> writer = guard(grace);
    LookupGuard<String> rebuilder = guard(grace);
    CountDownLatch added = new CountDownLatch(1);
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            writer.write(
                "slow",
                () -> {
                  added.countDown();
                  Await.until("the rebuild has begun", () -> shardKeys().size() == 8);
                  Thread.sleep(200);
                  database.add("slow");
                });
          } else {
            added.await();
            rebuilder.rebuild(
                keys -> {
                  database.forEach(keys);
                  writer.write("during", () -> database.add("during"));
                });
          }
        });
    assertThat(database).hasSize(3).allMatch(key -> finds(writer, key) && finds(rebuilder, key));
    assertThat(writer.stats().passed()).isEqualTo(3);
  }

  @Test
  void failsLookupsOpenAndWritesClosedUntilARebuildBringsTheFilterBack() throws Exception {
    LookupGuard<String> first = guard(Duration.ZERO);
    LookupGuard<String> second = guard(Duration.ZERO);
    first.rebuild(database::forEach);
    admin.flushAll();

    assertThat(finds(second, "row")).isTrue();
    assertThat(second.stats().failedOpen()).isOne();
    assertThatThrownBy(() -> second.write("new", () -> database.add("new")))
        .isInstanceOf(FilterLostException.class);
    assertThat(database).doesNotContain("new");

    first.rebuild(database::forEach);
    second.write("new", () -> database.add("new"));
    assertThat(database).allMatch(key -> finds(first, key));
    assertThat(finds(second, "nothing")).isFalse();
    assertThat(second.stats().rejected()).isOne();
  }
}
