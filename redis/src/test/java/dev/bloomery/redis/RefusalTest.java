package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/** A server that says no has changed nothing, and one that drops connections is asked again. */
class RefusalTest extends OnOneServer {
  /** As docs/options.md gives it. */
  private static final String LEAST_ACL =
      "~bloomery:* +getrange +evalsha +eval +time +strlen +setrange +setbit +bitcount +set +unlink"
          + " +pexpireat +persist";

  private Link user(String rights) {
    admin.aclSetUser("app", ("reset on >secret " + rights).split(" "));
    return client.standalone(server.port(), "app", "secret");
  }

  @AfterEach
  void restore() {
    admin.configSet("maxmemory", "0");
    admin.replicaofNoOne();
  }

  @Test
  void doesEverythingUnderTheLeastAcl() {
    try (Link limited = user(LEAST_ACL)) {
      RedisFilters own = limited.filters();
      List<FilterPlan> plans = new ArrayList<>(KindsTest.kinds());
      plans.add(FilterPlan.of(BloomPlan.classic(1_000, 1e-6)));
      for (FilterPlan plan : plans) {
        RedisFilter<String> filter = own.openOrCreate("f", Keys.STRING, plan, new Metadata());
        filter.expireAfter(Duration.ofHours(1));
        filter.addAll(keys("in", 200));
        filter.persist();
        own.replace("f", filter);
        assertThat(hits(filter, keys("in", 200))).isEqualTo(200);
        assertThat(filter.stats().estimatedKeys()).isPositive();
        assertThat(own.delete("f")).isTrue();
        assertThat(own.delete("f")).isFalse();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"time", "setrange", "strlen", "evalsha"})
  void setsNoBitIfAnyCommandOfAnAddIsDenied(String command) {
    RedisBloomFilter<String> direct = createSmall();
    try (Link limited = user(LEAST_ACL + " -" + command)) {
      RedisBloomFilter<String> filter = limited.filters().open("f", Keys.STRING);
      assertRefused("NOPERM", () -> filter.addAll(keys("in", 100)));
      assertRefused("NOPERM", () -> filter.addAll(keys("in", 1_000)));
    }
    assertThat(direct.stats().fill()).isZero();
  }

  @Test
  void reportsAFullOrReadOnlyServerAsARefusal() {
    RedisBloomFilter<String> filter = createSmall();
    RedisCountingFilter<String> counting = redis.openOrCreateCounting("c", Keys.STRING, 100, 0.01);
    admin.configSet("maxmemory", "1");
    assertRefused("OOM", () -> filter.add("a"));
    assertRefused("OOM", () -> counting.add("a"));
    admin.configSet("maxmemory", "0");
    // A replica of itself stays read-only and keeps its keys.
    admin.replicaof(RedisServer.HOST, server.port());
    assertRefused("READONLY", () -> filter.add("a"));
    admin.replicaofNoOne();
    assertThat(filter.add("a")).isTrue();
  }

  @Test
  void growsOnceThereIsMemoryAgain() {
    RedisScalableFilter<String> filter = redis.openOrCreateScalable("f", Keys.STRING, 10, 1e-9);
    filter.addAll(keys("in", 10));
    admin.configSet("maxmemory", "1");
    assertRefused("OOM", () -> filter.add("grows"));
    assertThat(hits(filter, keys("in", 11))).isEqualTo(10);
    admin.configSet("maxmemory", "0");
    assertThat(filter.add("grows")).isTrue();
    assertThat(filter.stages()).isEqualTo(2);
  }

  @Test
  void callsTheOutcomeUnknownIfPartOfABatchWentInBeforeARefusal() {
    createSmall().add("loads the script");
    AtomicInteger scripts = new AtomicInteger();
    RedisFilters filling =
        link.filters(
            DEAF,
            requests -> {
              if (requests.get(0) instanceof Request.Run run
                  && !run.withSource
                  && scripts.incrementAndGet() == 2) {
                admin.configSet("maxmemory", "1");
              }
            });
    long[] hashes = new Random(1).longs(3_000).toArray();
    assertThatThrownBy(
            () -> filling.open("f", Keys.STRING).addEachHash(hashes, 0, 3_000, new boolean[3_000]))
        .isInstanceOf(AddOutcomeUnknownException.class)
        .hasMessageContaining("OOM");
  }

  @Test
  void replacesEveryIdleConnectionThatTheServerDropped() throws Exception {
    RedisBloomFilter<String> filter =
        redis.retryingFor(Duration.ZERO).create("f", Keys.STRING, SMALL);
    // Calls that the server holds up fill the client's pool.
    admin.clientPause(200);
    Threads.race(8, thread -> filter.addAll(keys("thread" + thread, 2)));
    admin.clientKill(ClientKillParams.clientKillParams().type(ClientType.NORMAL));
    assertThat(keys("in", 8)).allMatch(redis.open("f", Keys.STRING)::add);
  }

  private static void assertRefused(String code, Runnable call) {
    assertThatThrownBy(call::run)
        .isExactlyInstanceOf(RedisFilterException.class)
        .extracting(failure -> ((RedisFilterException) failure).refusal())
        .isEqualTo(Optional.of(code));
  }
}
