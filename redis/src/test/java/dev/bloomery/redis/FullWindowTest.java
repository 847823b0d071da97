package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bloomery.FilterFullException;
import dev.bloomery.Keys;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.redis.testing.Await;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A timed window never works above its rate. */
class FullWindowTest extends OnOneServer {
  /** So long that no test meets the start of a slice. */
  private static final Duration AGES = Duration.ofDays(36_500);

  @ParameterizedTest
  @ValueSource(ints = {1_000, 30_000})
  void takesItsCapacityAndRefusesMuchMore(int capacity) {
    RedisWindowFilter<String> window =
        redis.openOrCreateWindow("w", Keys.STRING, capacity, 0.01, AGES);
    List<String> keys = keys("in", 2 * capacity);
    boolean[] answers = new boolean[keys.size()];
    FilterFullException full =
        catchThrowableOfType(FilterFullException.class, () -> window.addEach(keys, answers));
    int accepted = (int) full.accepted();
    assertThat(accepted).isBetween(capacity, capacity * 5 / 4);
    assertRateAtMost(accepted - count(answers), accepted, 0.01);
    assertThat(hits(window, keys.subList(0, accepted))).isEqualTo(accepted);
    assertRateAtMost(
        hits(window, keys.subList(accepted, keys.size())), keys.size() - accepted, 0.01);
    assertThatThrownBy(() -> redis.openAny("w", Keys.STRING).add("from another host"))
        .isInstanceOf(FilterFullException.class);
  }

  @Test
  void refusesAWindowThatHasGrownOnTheHeap() {
    WindowFilter<String> local = WindowFilter.create(Keys.STRING, 10, 0.01, AGES);
    local.addAll(keys("in", 1_000));
    assertThatThrownBy(() -> redis.create("w", local))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("grown");
    assertThat(allKeys()).isEmpty();
  }

  @Test
  void voidsTheAnswersOfOneCallThatOverfillsItAndRecoversInTime() {
    RedisWindowFilter<String> lasting = redis.openOrCreateWindow("w", Keys.STRING, 10, 0.01, AGES);
    assertThatThrownBy(() -> lasting.async().addEach(keys("in", 1_000)).join())
        .hasCauseInstanceOf(AddOutcomeUnknownException.class)
        .hasRootCauseInstanceOf(FilterFullException.class);

    RedisWindowFilter<String> brief =
        redis.openOrCreateWindow("b", Keys.STRING, 10, 0.01, Duration.ofSeconds(1));
    assertThatThrownBy(() -> brief.addAll(keys("in", 100_000)))
        .isInstanceOf(FilterFullException.class);
    Await.until(
        "it takes keys again",
        () -> catchThrowableOfType(FilterFullException.class, () -> brief.add("later")) == null);
  }
}
