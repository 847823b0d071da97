package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.bloomery.Keys;
import dev.bloomery.redis.internal.layout.Settings;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.wire.Bytes;
import java.io.OutputStream;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A missing part is an error: never "absent", and never made anew. */
class LostKeysTest extends OnOneServer {
  private static final List<String> KEYS = keys("in", 1_000);

  private RedisBloomFilter<String> filter;

  @BeforeEach
  void fill() {
    filter = createSmall();
    filter.addAll(KEYS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "cut short", "zeroed"})
  void reportsAShardThatWas(String fate) {
    String shard = shardKeys().get(2);
    long length = admin.strlen(shard);
    switch (fate) {
      case "deleted" -> admin.del(shard);
      case "zeroed" -> admin.set(shard, "\0".repeat((int) length));
      default ->
          admin.set(
              Bytes.text(shard),
              admin.getrange(Bytes.text(shard), 0, ShardHeader.dataAt(Stage.FULL_LOG)));
    }
    long lengthLeft = admin.strlen(shard);

    assertLost(() -> hits(filter, KEYS));
    assertLost(() -> KEYS.forEach(key -> assertThat(filter.mightContain(key)).isTrue()));
    assertLost(() -> filter.addAll(KEYS));
    assertLost(filter::stats);
    assertLost(filter::download);
    assertLost(() -> filter.save(OutputStream.nullOutputStream()));
    assertLost(() -> hits(redis.openOrCreate("f", Keys.STRING, SMALL), KEYS));
    assertThat(admin.strlen(shard)).isEqualTo(lengthLeft);
  }

  @Test
  void reportsALostManifestWithinASecond() throws InterruptedException {
    RedisBloomFilter<String> ordinary = redis.open("f", Keys.STRING);
    admin.del("bloomery:f");
    List<String> left = allKeys();
    Thread.sleep(Settings.DEFAULT.recheck().toMillis() + 1);

    assertLost(() -> ordinary.mightContain("a"));
    assertLost(() -> ordinary.add("a"));
    assertLost(() -> redis.open("f"));
    assertLost(() -> redis.openOrCreate("f", Keys.STRING, SMALL));
    assertLost(this::createSmall);
    assertThat(redis.exists("f")).isTrue();
    assertThat(allKeys()).isEqualTo(left);
  }

  @Test
  void deletesWhatALostManifestLeftBehind() {
    admin.del("bloomery:f");
    assertThat(redis.delete("f")).isTrue();
    assertThat(allKeys()).isEmpty();
  }

  @Test
  void deletesShardsWhoseManifestsAreBothLost() {
    redis.create("g*", Keys.STRING, SMALL);
    redis.openOrCreateScalable("kept", Keys.STRING, 10, 1e-9).addAll(keys("in", 100));
    admin.del("bloomery:f", "bloomery:f#copy", "bloomery:g*", "bloomery:g*#copy");
    assertThat(redis.delete("g*")).isTrue();
    assertThat(shardKeys()).hasSize(4 + 2);

    RedisBloomFilter<String> successor = createSmall();
    assertThat(redis.deleteOrphans()).isEqualTo(4);
    assertThat(hits(successor, KEYS)).isZero();
    assertThat(hits(redis.openAny("kept", Keys.STRING), keys("in", 100))).isEqualTo(100);
  }

  @Test
  void letsNoHandleUseShardsThatOutlivedTheirManifestAfterAReplacement() {
    admin.del("bloomery:f");
    redis.replace("f", Keys.STRING, SMALL);
    assertThat(shardKeys()).hasSize(1);
    assertLost(() -> filter.add("a"));
  }

  @Test
  void doesNotTakeANewFilterOfItsNameForTheOld() {
    admin.flushAll();
    assertLost(() -> filter.mightContain(KEYS.get(0)));
    assertLost(() -> filter.add("a"));
    assertLost(filter::rebuild);
    assertThat(allKeys()).isEmpty();

    createSmall();
    assertLost(() -> filter.mightContain(KEYS.get(0)));
  }

  @Test
  void isMendedByARebuild() {
    admin.del(shardKeys().get(0));
    try (RedisRebuild<String> rebuild = filter.rebuild()) {
      rebuild.addAll(KEYS);
      rebuild.commit();
    }
    assertThat(hits(filter, KEYS)).isEqualTo(KEYS.size());
  }

  @Test
  void doesNotNoticeAScriptFlush() {
    admin.scriptFlush();
    boolean[] answers = new boolean[1_500];
    filter.addEach(keys("in", 1_500), answers);
    assertThat(count(answers)).isEqualTo(500);
    admin.scriptFlush();
    assertThat(filter.add(KEYS.get(0))).isFalse();
  }

  private static void assertLost(ThrowingCallable call) {
    assertThatExceptionOfType(FilterLostException.class)
        .isThrownBy(call)
        .withMessageStartingWith("filter lost: 'f'");
  }
}
