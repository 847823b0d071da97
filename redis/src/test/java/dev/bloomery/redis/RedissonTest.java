package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.RedisServer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.redisson.Redisson;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.Codec;
import org.redisson.client.codec.StringCodec;
import org.redisson.codec.Kryo5Codec;
import org.redisson.config.Config;

/** Filters that the real Redisson wrote. */
class RedissonTest extends OnOneServer {
  /** Every length up to three of the hash's packets. */
  private static final List<String> MEMBERS =
      IntStream.range(0, 100)
          .mapToObj(length -> ("é" + length).repeat(50).substring(0, length))
          .toList();

  private static RedissonClient redisson;

  @BeforeAll
  static void connectRedisson() {
    Config config = new Config().setThreads(1).setNettyThreads(1);
    config
        .useSingleServer()
        .setAddress("redis://" + RedisServer.HOST + ":" + server.port())
        .setTimeout(60_000)
        .setConnectionMinimumIdleSize(1);
    redisson = Redisson.create(config);
  }

  @AfterAll
  static void closeRedisson() {
    if (redisson != null) {
      redisson.shutdown(0, 1, TimeUnit.SECONDS);
    }
  }

  private static RBloomFilter<String> fill(String name, Codec codec) {
    RBloomFilter<String> theirs = redisson.getBloomFilter(name, codec);
    theirs.tryInit(MEMBERS.size(), 0.1);
    theirs.add(MEMBERS);
    return theirs;
  }

  /** As docs/migrating.md gives it. */
  private static Function<String, byte[]> encoderOf(Codec codec) {
    return key -> {
      try {
        ByteBuf bytes = codec.getValueEncoder().encode(key);
        try {
          return ByteBufUtil.getBytes(bytes);
        } finally {
          bytes.release();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @ParameterizedTest
  @CsvSource({"plain, false", "with{tag}, true"})
  void answersAsRedissonDoes(String name, boolean kryo) {
    Codec codec = kryo ? new Kryo5Codec() : StringCodec.INSTANCE;
    RBloomFilter<String> theirs = fill(name, codec);
    RedissonBloomFilter<String> ours =
        redis.openRedisson(
            name, kryo ? encoderOf(codec) : Keys.STRING::encode, MEMBERS.subList(5, 8));
    assertThat(hits(ours, MEMBERS)).isEqualTo(MEMBERS.size());
    List<String> positives = keys("out", 200).stream().filter(ours::mightContain).toList();
    assertThat(theirs.contains(positives)).isEqualTo(positives.size()).isPositive();
    assertThat(theirs.contains(keys("out", 200))).isEqualTo(positives.size());
    assertThat(ours.stats().estimatedKeys()).isBetween(80L, 120L);
  }

  @Test
  void refusesAWrongEncoderAndAMissingFilter() {
    fill("f", new Kryo5Codec());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> redis.openRedisson("f", Keys.STRING::encode, MEMBERS))
        .withMessageContaining("codec");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> redis.openRedisson("f", Keys.STRING::encode, List.of()));
    assertThatThrownBy(() -> redis.openRedisson("g", Keys.STRING::encode, MEMBERS))
        .isInstanceOf(NoSuchFilterException.class);
  }

  @Test
  void failsIfItGoesBeforeItIsDue() {
    RBloomFilter<String> theirs = fill("f", StringCodec.INSTANCE);
    RedissonBloomFilter<String> lasting =
        redis.openRedisson("f", Keys.STRING::encode, MEMBERS.subList(1, 2));
    admin.pexpire("{f}:config", 60_000);
    RedissonBloomFilter<String> due =
        redis.openRedisson("f", Keys.STRING::encode, MEMBERS.subList(1, 2));
    assertThat(due.expiry().orElseThrow()).isAfter(Instant.now());
    theirs.delete();
    assertThatThrownBy(() -> lasting.mightContain("a")).isInstanceOf(FilterLostException.class);
    assertThatThrownBy(() -> due.mightContain("a")).isInstanceOf(FilterLostException.class);
  }

  @Test
  void findsNothingOnceItHasExpired() {
    fill("f", StringCodec.INSTANCE).expire(Duration.ofSeconds(2));
    RedissonBloomFilter<String> ours =
        redis.openRedisson("f", Keys.STRING::encode, MEMBERS.subList(1, 2));
    Await.until("it has expired", () -> allKeys().isEmpty());
    assertThat(hits(ours, MEMBERS)).isZero();
  }
}
