package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.testing.Await;
import dev.bloomery.redis.testing.LossyProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * An add whose reply is lost gets its first answer or says that it cannot: never a false "seen".
 */
class LostReplyTest extends OnOneServer {
  private LossyProxy proxy;
  private Link unlucky;
  private RedisBloomFilter<String> direct;
  private RedisBloomFilter<String> proxied;

  @BeforeEach
  void connectThroughProxy() throws IOException {
    direct = redis.create("f", Keys.STRING, 100_000, 1e-9);
    direct.add("old");
    proxy = new LossyProxy(server);
    unlucky = client.standalone(proxy.port());
    proxied = unlucky.filters(DEAF).retryingFor(Duration.ofMillis(100)).open("f", Keys.STRING);
  }

  @AfterEach
  void checkThatAReplyWasLost() {
    unlucky.close();
    proxy.close();
    assertThat(proxy.repliesLost()).isPositive();
  }

  @Test
  void callsANewKeyNew() {
    proxy.loseNextReply(() -> direct.addAll(keys("others", 1_000)));
    assertThat(proxied.add("new")).isTrue();
    assertThat(proxied.add("new")).isFalse();
  }

  @Test
  void callsASeenKeySeen() {
    proxy.loseNextReply(() -> {});
    assertThat(proxied.add("old")).isFalse();
  }

  @Test
  void callsASeenKeySeenOnceTheLogHasWrappedAround() {
    // One record's time is set back a minute, as if the log had filled at leisure.
    overwriteLog();
    byte[] longAgo =
        Bytes.of(8, time -> time.putDouble((System.currentTimeMillis() - 60_000) * 1e3));
    admin.setrange(Bytes.text(shardKeys().get(0)), ShardHeader.dataAt(0) + 8, longAgo);
    proxy.loseNextReply(() -> {});
    assertThat(proxied.add("old")).isFalse();
  }

  @Test
  void givesEachKeyOfABatchItsFirstAnswer() {
    List<String> batch = keys("key", 1_000);
    direct.addAll(IntStream.range(0, 334).mapToObj(i -> batch.get(3 * i)).toList());
    boolean[] answers = new boolean[batch.size()];
    proxy.loseNextReply(admin::scriptFlush);
    proxied.addEach(batch, answers);
    assertThat(IntStream.range(0, answers.length)).allMatch(i -> answers[i] == (i % 3 != 0));
  }

  @Test
  void tellsARacerThatTheKeyIsTaken() {
    AtomicBoolean racerWon = new AtomicBoolean(true);
    proxy.loseNextReply(() -> racerWon.set(direct.add("new")));
    assertThat(proxied.add("new")).isTrue();
    assertThat(racerWon).isFalse();
  }

  @Test
  void admitsThatTheLogHasForgotten() {
    proxy.loseNextReply(this::overwriteLog);
    assertThatExceptionOfType(AddOutcomeUnknownException.class)
        .isThrownBy(() -> proxied.add("new"))
        .withMessageContaining("no longer remembers");
    assertThat(direct.mightContain("new")).isTrue();
  }

  @Test
  void admitsThatItCannotAskAgain() {
    unlucky.loseHope().run();
    proxy.loseNextReply(proxy::close);
    assertThatThrownBy(() -> proxied.add("new")).isInstanceOf(AddOutcomeUnknownException.class);
    Await.until("the reply is lost", () -> proxy.repliesLost() > 0);
    assertThat(direct.mightContain("new")).isTrue();
    assertThatThrownBy(() -> proxied.mightContain("new"))
        .isExactlyInstanceOf(RedisFilterException.class);
  }

  @Test
  void removesOnce() {
    RedisCountingFilter<String> counting = counting();
    proxy.loseNextReply(() -> {});
    assertThat(counting.remove("a")).isTrue();
    assertThat(counting.count("a")).isEqualTo(2);
  }

  @Test
  void doesNotRemoveAgainOnceTheLogHasForgotten() {
    RedisCountingFilter<String> counting = counting();
    proxy.loseNextReply(() -> keys("flood", 40).forEach(redis.openAny("c", Keys.STRING)::add));
    assertThatThrownBy(() -> counting.remove("a"))
        .isInstanceOf(RemoveOutcomeUnknownException.class);
    assertThat(counting.count("a")).isEqualTo(2);
  }

  /** Returns a filter with a short log and three copies of "a". */
  private RedisCountingFilter<String> counting() {
    RedisCountingFilter<String> counting =
        unlucky.filters(DEAF).openOrCreateCounting("c", Keys.STRING, 50, 1e-9);
    counting.addAll(List.of("a", "a", "a"));
    return counting;
  }

  private void overwriteLog() {
    keys("flood", Stage.FULL_LOG).forEach(direct::add);
  }
}
