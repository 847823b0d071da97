package dev.bloomery.redis.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisAddressTest {
  private static RedisAddress parse(String url) {
    assertThat(RedisAddress.isUrl(url)).isTrue();
    return RedisAddress.parse(url, name -> Optional.empty());
  }

  @ParameterizedTest
  @CsvSource({"redis, false", "rediss, true", "valkey, false", "VALKEYS, true"})
  void takesEachScheme(String scheme, boolean tls) {
    assertThat(parse(scheme + "://app:12%2Fa@b@host:7/seen?db=2"))
        .isEqualTo(new RedisAddress(tls, "host", 7, 2, "seen", "app", "12/a@b"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://app:4711/s3cret@host/seen",
        "redis://4711/s3cret@host:6379/seen",
        "valkey://:4711/s3cret@host/seen?db=1",
        "redis:/app:s3cret@host/seen",
        "redis:s3cret@host/seen",
        " redis://:s3cret@host/seen",
        "redis+sentinel://:s3cret@host/seen"
      })
  void refusesAUrlThatMayHideAPasswordWithoutQuotingIt(String url) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse(url))
        .withMessageNotContainingAny("4711", "s3cret")
        .satisfies(
            refusal ->
                assertThat(RedisAddress.withoutLogins(refusal.getMessage()))
                    .isEqualTo(refusal.getMessage()));
  }

  @ParameterizedTest
  @CsvSource({"a%40b, a@b", "a%2540b, a%40b", "50%, 50%"})
  void reachesEveryName(String written, String name) {
    RedisAddress address = parse("redis://host:1/" + written);
    assertThat(address.name()).isEqualTo(name);
    assertThat(address).hasToString("redis://host:1/" + written);
  }

  @Test
  void refusesANameThatMayBeADatabase() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> parse("redis://host/2/seen"))
        .withMessageContainingAll("ambiguous", "?db=2", "?db=0");
    assertThat(parse("redis://host/2/seen?db=0").name()).isEqualTo("2/seen");
  }

  @ParameterizedTest
  @CsvSource({
    "keydb://app:s3 cret@host/f, keydb://host/f",
    "keydb:/:12/s3@cret@host/f, keydb:/host/f",
    "app:s3cret@host:1/f, host:1/f",
    ":12/s3cret@host/f, host/f"
  })
  void dropsALoginUnderAnyScheme(String text, String shown) {
    assertThat(RedisAddress.hasLogin(text)).isTrue();
    assertThat(RedisAddress.withoutLogins("got '" + text + "'")).isEqualTo("got '" + shown + "'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ann@example.com.bloom", "redis.bloom", "line 3: ann@example"})
  void leavesOtherTextAlone(String text) {
    assertThat(RedisAddress.isUrl(text)).isFalse();
    assertThat(RedisAddress.withoutLogins(text)).isEqualTo(text);
  }
}
