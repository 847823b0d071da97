package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.Generations;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.guard.WriteTicket;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.Prerequisites;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/** Guards over {@link RedisFilters#generations}. */
class PlannedGuardTest extends OnOneServer {
  private static final Duration PATIENT = Duration.ofMinutes(1);

  private final Set<String> database = ConcurrentHashMap.newKeySet();

  private static RedisGenerations<String> generations(
      RedisFilters filters, long capacity, Duration grace, Duration deadline) {
    FilterPlan plan = FilterPlan.of(FilterKind.BLOOM, capacity, 1e-9);
    return filters.generations("f", Keys.STRING, plan, grace, deadline);
  }

  private static LookupGuard<String> guard(RedisFilters filters, long capacity) {
    return LookupGuard.over(generations(filters, capacity, Duration.ZERO, PATIENT)).trustFilter();
  }

  private static boolean passes(LookupGuard<String> guard, String key) {
    long rejected = guard.stats().rejected();
    guard.lookup(key, asked -> null);
    return guard.stats().rejected() == rejected;
  }

  private static void awaitRejecting(LookupGuard<String> guard) {
    Await.until("it rejects", () -> !passes(guard, "nothing"));
  }

  @Test
  void followsItsKeysAndTellsOfAnotherDeclaration() throws Exception {
    database.addAll(keys("row", 1_000));
    LookupGuard<String> first = guard(redis, 100);
    assertThat(first.status().loaded()).isFalse();
    first.rebuild(database::forEach);
    assertThat(first.fill().orElseThrow().capacity()).isEqualTo(1_500);
    assertThat(first.status().asDeclared()).isTrue();

    LookupGuard<String> larger = guard(redis, 5_000);
    assertThat(larger.status().loaded()).isTrue();
    assertThat(larger.status().asDeclared()).isFalse();
    assertThat(passes(larger, "nothing")).isFalse();
    larger.rebuild(database::forEach);
    assertThat(first.fill().orElseThrow().capacity()).isEqualTo(5_000);
    assertThat(database).allMatch(key -> passes(first, key));
  }

  @Test
  void isDistrustedAfterARestartByAHostThatSawNoWrite() throws Exception {
    try (RedisServer mortal = RedisServer.start();
        Client.Link own = client.standalone(mortal.port())) {
      LookupGuard<String> writer = guard(own.filters(), 100);
      LookupGuard<String> bystander = guard(own.filters(), 100);
      writer.rebuild(database::forEach);
      awaitRejecting(bystander);
      try (Jedis saver = mortal.connect()) {
        saver.save();
      }
      writer.write("lost", () -> database.add("lost"));
      mortal.kill();
      mortal.restart();

      LookupGuard<String> newcomer = guard(own.filters(), 100);
      assertThat(newcomer.status().loaded()).isFalse();
      assertThat(passes(newcomer, "lost")).isTrue();
      assertThat(newcomer.stats().notLoaded()).isOne();
      assertThat(passes(bystander, "lost")).isTrue();

      newcomer.rebuild(database::forEach);
      awaitRejecting(bystander);
      assertThat(passes(bystander, "lost")).isTrue();
    }
  }

  @Test
  void comesBackAfterAFlush() throws Exception {
    LookupGuard<String> guard = guard(redis, 100);
    guard.rebuild(database::forEach);
    admin.flushAll();
    admin.scriptFlush();
    assertThat(passes(guard, "nothing")).isTrue();
    assertThat(guard.status().loaded()).isFalse();
    assertThatThrownBy(() -> guard.write("new", () -> {})).isInstanceOf(FilterLostException.class);
    guard(redis, 100).rebuild(database::forEach);
    awaitRejecting(guard);
  }

  @Test
  void waitsForASilentServerOnceAndRecoversByItself() throws Exception {
    AtomicReference<CompletableFuture<RedisFilters>> connection =
        new AtomicReference<>(new CompletableFuture<>());
    AtomicInteger uses = new AtomicInteger();
    RedisFilters deferred =
        RedisFilters.deferred(
                () -> {
                  uses.incrementAndGet();
                  return connection.get();
                })
            .retryingFor(Duration.ofMillis(50));
    LookupGuard<String> guard =
        LookupGuard.over(generations(deferred, 100, Duration.ZERO, Duration.ofMillis(200)))
            .trustFilter();
    guard(redis, 100).rebuild(database::forEach);

    assertThat(passes(guard, "nothing")).isTrue();
    assertThat(guard.lastFailure().orElseThrow()).hasMessageContaining("within 200 ms");
    int before = uses.get();
    assertThat(keys("absent", 1_000)).allMatch(key -> passes(guard, key));
    assertThat(uses).hasValue(before);
    assertThatThrownBy(() -> guard.write("new", () -> {})).hasMessageContaining("within 50 ms");

    connection.get().complete(redis);
    awaitRejecting(guard);
  }

  @Test
  void keepsTheKeysOfALongTransactionThroughAnotherHostsRebuild() throws Exception {
    Duration grace = Duration.ofMillis(200);
    LookupGuard<String> writer =
        LookupGuard.over(generations(redis, 100, grace, PATIENT)).trustFilter();
    LookupGuard<String> other =
        LookupGuard.over(generations(redis, 100, grace, PATIENT)).trustFilter();
    guard(redis, 100).rebuild(database::forEach);
    try (WriteTicket<String> ticket = writer.ticket()) {
      ticket.add("slow");
      other.rebuild(database::forEach);
      ticket.confirm();
      awaitRejecting(other);
      assertThat(passes(other, "slow")).isTrue();
    }
  }

  @Test
  void takesOverTheRebuildOfAHostThatDied() throws Exception {
    LookupGuard<String> survivor = guard(redis, 100);
    try (Generations.Rebuild<String> orphan =
        generations(redis, 100, Duration.ZERO, PATIENT).beginRebuild()) {
      assertThat(survivor.status().rebuilding()).isTrue();
      admin.keys("*.lease").forEach(admin::del);
      assertThat(survivor.status().rebuilding()).isFalse();
      survivor.rebuild(database::forEach);
      assertThatThrownBy(orphan::commit).hasMessageContaining("dropped");
    }
    assertThat(survivor.status().loaded()).isTrue();
  }

  @Test
  void refusesAFilterOfOtherKeys() {
    redis.create("f", Keys.LONG, 100, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(generations(redis, 100, Duration.ZERO, PATIENT)::open)
        .withMessageContaining("long/1");
  }

  @Test
  void drawsASeedThatOtherHostsTakeWhateverTheyDoFirst() throws Exception {
    database.add("row");
    guard(redis, 100).rebuild(database::forEach);
    long seed = redis.open("f").keys().seed();
    LookupGuard<String> reader = guard(redis, 100);
    awaitRejecting(reader);
    guard(redis, 100).write("new", () -> {});
    assertThat(List.of("row", "new")).allMatch(key -> passes(reader, key));
    assertThat(guard(redis, 100).fill()).isPresent();
    assertThat(guard(redis, 100).status().loaded()).isTrue();

    redis.delete("f");
    guard(redis, 100).rebuild(database::forEach);
    assertThat(redis.open("f").keys().seed()).isNotIn(0L, seed);
    awaitRejecting(reader);
    assertThat(passes(reader, "row")).isTrue();
  }

  @Test
  void keepsTheSeedOfAFilterThatHasNone() throws Exception {
    redis.create("f", Keys.STRING, 100, 1e-9);
    guard(redis, 100).rebuild(List.of("row")::forEach);
    assertThat(redis.open("f").keys().seed()).isZero();
    assertThat(redis.open("f", Keys.STRING).mightContain("row")).isTrue();
  }

  @Test
  void saysWhyItCannotLoadBehindAProxy(@TempDir Path folder) throws Exception {
    Path program = Path.of("/usr/sbin/nutcracker");
    Prerequisites.require(Files.isExecutable(program), "twemproxy (nutcracker) is not installed");
    try (RedisServer one = RedisServer.start();
        RedisServer other = RedisServer.start()) {
      int port = RedisServer.freePort();
      String pool =
          """
          pool:
            listen: 127.0.0.1:%d
            redis: true
            hash: murmur
            distribution: modula
            servers:
             - 127.0.0.1:%d:1
             - 127.0.0.1:%d:1
          """
              .formatted(port, one.port(), other.port());
      Path settings = Files.writeString(folder.resolve("pool.yml"), pool);
      Process proxy =
          new ProcessBuilder(
                  program + "",
                  "-c",
                  settings + "",
                  "-a",
                  RedisServer.HOST,
                  "-s",
                  RedisServer.freePort() + "")
              .redirectError(folder.resolve("log").toFile())
              .start();
      try {
        Await.until("the proxy listens", () -> listens(port));
        try (Jedis plain =
            new Jedis(
                new HostAndPort(RedisServer.HOST, port),
                DefaultJedisClientConfig.builder()
                    .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                    .build())) {
          RedisFilters filters =
              JedisFilters.borrowing(() -> (AutoCloseable) () -> {}, loan -> plain);
          assertThatThrownBy(() -> guard(filters, 100).rebuild(database::forEach))
              .hasMessageContaining("twemproxy");
        }
      } finally {
        proxy.destroyForcibly().waitFor();
      }
    }
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }
}
