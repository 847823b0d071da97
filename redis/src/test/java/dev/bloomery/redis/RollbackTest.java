package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.testing.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.Jedis;

/** Writes that a restart undoes are noticed, by all hosts. */
class RollbackTest extends OnOneServer {
  private final Map<String, byte[]> snapshot = new HashMap<>();

  private void takeSnapshot() {
    allKeys().forEach(key -> snapshot.put(key, admin.get(Bytes.text(key))));
  }

  private void restoreSnapshot() {
    admin.flushAll();
    snapshot.forEach((key, value) -> admin.set(Bytes.text(key), value));
  }

  @ParameterizedTest
  @MethodSource("dev.bloomery.redis.KindsTest#kinds")
  void isNoticedByTheWriterAndThenByAll(FilterPlan plan) {
    RedisFilter<String> writer = redis.create("f", Keys.STRING, plan, new Metadata());
    writer.add("saved");
    takeSnapshot();
    writer.add("lost");
    assertThat(writer.rolledBack()).isFalse();
    restoreSnapshot();

    assertThatThrownBy(() -> writer.mightContain("saved")).isInstanceOf(FilterLostException.class);
    RedisFilter<String> other = redis.openAny("f", Keys.STRING);
    assertThat(other.rolledBack()).isTrue();
    assertThatThrownBy(() -> other.mightContain("lost"))
        .isInstanceOf(FilterLostException.class)
        .hasMessageContaining("accept the rollback");
    assertThatThrownBy(() -> other.add("refused")).isInstanceOf(FilterLostException.class);
    assertThatThrownBy(() -> bytesOf(other)).isInstanceOf(FilterLostException.class);
    assertThat(other.stats().estimatedKeys()).isOne();

    RedisFilter<String> tolerant = redis.toleratingRollback().openAny("f", Keys.STRING);
    assertThat(tolerant.mightContain("saved")).isTrue();
    assertThat(tolerant.add("lost")).isTrue();
    writer.acceptRollback();
    assertThat(other.mightContain("lost")).isTrue();
    assertThat(other.add("refused")).isTrue();
    assertThat(writer.rolledBack()).isFalse();
  }

  @ParameterizedTest
  @MethodSource("dev.bloomery.redis.KindsTest#kinds")
  void isNoticedByTheWritersSuccessor(FilterPlan plan) {
    RedisFilter<String> writer = redis.create("f", Keys.STRING, plan, new Metadata());
    takeSnapshot();
    writer.add("lost");
    byte[] checkpoint = writer.checkpoint();
    assertThat(redis.openAny("f").rolledBackSince(checkpoint)).isFalse();
    restoreSnapshot();
    RedisFilter<byte[]> successor = redis.openAny("f");
    assertThat(successor.rolledBack()).isFalse();
    assertThat(successor.rolledBackSince(checkpoint)).isTrue();
    assertThat(redis.openAny("f").rolledBack()).isTrue();

    restoreSnapshot();
    assertThat(redis.openAny("f").rolledBackSince(successor.checkpoint()))
        .as("the flags were lost too")
        .isTrue();
    assertThat(redis.replace("f", Keys.STRING, SMALL).rolledBackSince(checkpoint)).isFalse();
  }

  @Test
  void isNoticedByASuccessorWhenItUndoesASwap() {
    createSmall();
    takeSnapshot();
    byte[] checkpoint = redis.replace("f", Keys.STRING, SMALL).checkpoint();
    restoreSnapshot();
    assertThat(open(DEAF).rolledBackSince(checkpoint)).isTrue();
    open(DEAF).acceptRollback();
    assertThat(open(DEAF).rolledBackSince(checkpoint)).isFalse();
    assertThatThrownBy(() -> open(DEAF).rolledBackSince(new byte[3]))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void stopsEveryCopyAndMerge() {
    RedisBloomFilter<String> writer = createSmall();
    takeSnapshot();
    writer.add("lost");
    restoreSnapshot();
    assertThat(writer.rolledBack()).isTrue();
    RedisBloomFilter<String> filter = open(DEAF);
    BloomFilter<String> local = BloomFilter.create(Keys.STRING, SMALL);
    local.add("a");
    for (Runnable call :
        List.<Runnable>of(
            filter::download,
            () -> local.merge(filter),
            () -> filter.merge(local),
            () -> redis.create("copy", filter))) {
      assertThatThrownBy(call::run).isInstanceOf(FilterLostException.class);
    }
    assertThat(redis.exists("copy")).isFalse();
  }

  @Test
  void isNotHiddenByAnotherHostsLaterWrites() {
    RedisBloomFilter<String> writer = redis.create("f", Keys.STRING, 1_000, 1e-6);
    takeSnapshot();
    writer.add("lost");
    restoreSnapshot();
    keys("later", 20).forEach(open(DEAF)::add);
    assertThat(writer.rolledBack()).isTrue();
  }

  @Test
  void isNoticedInAShardThatNoCallTouches() {
    createSmall();
    RedisBloomFilter<String> writer = open(ALERT);
    takeSnapshot();
    writer.addHash(0);
    restoreSnapshot();
    assertThatThrownBy(() -> writer.mightContainHash(-1)).isInstanceOf(FilterLostException.class);
    assertThat(open(DEAF).rolledBack()).isTrue();
  }

  @Test
  void isNoticedWhenItBringsBackOldContents() {
    createSmall();
    takeSnapshot();
    RedisBloomFilter<String> handle = redis.replace("f", Keys.STRING, SMALL);
    restoreSnapshot();
    assertThatThrownBy(() -> handle.mightContain("a")).isInstanceOf(FilterLostException.class);
    assertThat(open(DEAF).rolledBack()).isTrue();
  }

  @Test
  void keepsARebuildThatLostKeysFromCommitting() {
    try (RedisRebuild<String> rebuild = createSmall().rebuild()) {
      takeSnapshot();
      rebuild.addAll(keys("lost", 10));
      restoreSnapshot();
      assertThatThrownBy(rebuild::commit).hasMessageContaining("Redis lost some");
    }
  }

  @Test
  void makesGuardsPassAfterAKillUntilARebuild() throws Exception {
    Set<String> database = new HashSet<>(Set.of("saved"));
    try (RedisServer mortal = RedisServer.start();
        Client.Link own = client.standalone(mortal.port())) {
      RedisBloomFilter<String> filter = own.filters().create("f", Keys.STRING, SMALL);
      LookupGuard<String> writer =
          LookupGuard.over(filter.generations(Duration.ZERO)).trustFilter();
      writer.rebuild(database::forEach);
      try (Jedis saver = mortal.connect()) {
        saver.save();
      }
      writer.write("lost", () -> database.add("lost"));
      mortal.kill();
      mortal.restart();

      writer.write("later", () -> database.add("later"));
      LookupGuard<String> newcomer =
          LookupGuard.over(own.filters().open("f", Keys.STRING).generations(Duration.ZERO))
              .trustFilter();
      assertThat(newcomer.<String, Exception>lookup("lost", key -> key)).isNotNull();
      assertThat(newcomer.stats().notLoaded()).isOne();

      newcomer.rebuild(database::forEach);
      assertThat(writer.<String, Exception>lookup("lost", key -> key)).isNotNull();
      assertThat(writer.<String, Exception>lookup("nothing", key -> key)).isNull();
      assertThat(filter.rolledBack()).isFalse();
    }
  }
}
