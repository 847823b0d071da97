package dev.bloomery.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.filters.FilterPlan;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PlannedGuardTest {
  private final LookupGuard<Long> guard = guardOf(FilterKind.BLOOM);
  private long rows;
  private int scans;

  private static LookupGuard<Long> guardOf(FilterKind kind) {
    return LookupGuard.create(Keys.LONG, FilterPlan.of(kind, 1_000, 1e-6)).trustFilter();
  }

  private void scan(Consumer<Long> keys) {
    scans++;
    LongStream.range(0, rows).forEach(keys::accept);
  }

  private FilterStats rebuiltWith(long count) throws InterruptedException {
    rows = count;
    scans = 0;
    assertThat(guard.rebuild(this::scan)).isEqualTo(count);
    return guard.fill().orElseThrow();
  }

  @Test
  void followsTheNumberOfKeysButNotBelowThePlan() throws Exception {
    assertThat(guard.status()).isEqualTo(new GuardStatus(false, false, true, null));
    assertThat(guard.fill()).isEmpty();
    assertThat(rebuiltWith(20_000).capacity()).isEqualTo(30_000);
    assertThat(scans).isEqualTo(2);
    assertThat(rebuiltWith(21_000).capacity()).isCloseTo(30_000, withinPercentage(3));
    assertThat(scans).isOne();
    assertThat(rebuiltWith(10).capacity()).isEqualTo(1_000);
    assertThat(guard.status().loaded()).isTrue();
  }

  @Test
  void saysThatItIsOverfull() throws Exception {
    rows = 5_000;
    guard.rebuild(2_000, this::scan);
    assertThat(guard.fill().orElseThrow().overCapacity()).isTrue();
    assertThat(rebuiltWith(5_000).overCapacity()).isFalse();
  }

  @Test
  void inShadowRejectsNothingAndCountsItsMistakes() throws Exception {
    rebuiltWith(10);
    guard.setShadow(true);
    assertThat(guard.<String, Exception>lookup(77L, key -> "unannounced")).isNotNull();
    assertThat(guard.<String, Exception>lookup(78L, key -> null)).isNull();
    guard.lookup(
        79L,
        key -> {
          guard.write(key, () -> {});
          return "written meanwhile";
        });
    assertThat(guard.stats().rejected()).isEqualTo(3);
    assertThat(guard.wrongRejections()).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"SCALABLE", "GROWING", "BITMAP"})
  void takesKindsThatGrow(FilterKind kind) throws Exception {
    LookupGuard<Long> growing = guardOf(kind);
    rows = 5_000;
    growing.rebuild(this::scan);
    LongStream.range(0, 6_000).forEach(id -> growing.lookup(id, key -> key < rows ? key : null));
    assertThat(growing.stats().passed() - growing.stats().passedButAbsent()).isEqualTo(5_000);
    assertThat(growing.stats().rejected()).isGreaterThan(990);
  }

  @ParameterizedTest
  @EnumSource(names = {"WINDOW", "CUCKOO", "FUSE"})
  void refusesKindsThatCouldLoseOrRefuseAKey(FilterKind kind) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> guardOf(kind))
        .withMessageContaining("bloom");
  }

  @Test
  void cannotResizeFiltersFromASupplier() {
    LookupGuard<Long> fixed = LookupGuard.create(() -> BloomFilter.ofLongs(10, 0.01)).trustFilter();
    assertThatIllegalStateException()
        .isThrownBy(() -> fixed.rebuild(20, this::scan))
        .withMessageContaining("FilterPlan");
  }

  @ParameterizedTest
  @CsvSource({"0.01,false", "1e-4,false", "1e-9,false", "0.001,true"})
  void aSampleIsWithinTwoPercentAtCapacity(double rate, boolean classic) {
    int capacity = 300_000;
    BloomPlan plan = classic ? BloomPlan.classic(capacity, rate) : BloomPlan.of(capacity, rate);
    for (int seed = 1; seed <= 3; seed++) {
      BloomFilter<Long> filter = BloomFilter.create(Keys.LONG.withSeed(seed), plan);
      LongStream.range(0, capacity).forEach(filter::add);
      assertThat(filter.sampleStats().estimatedKeys())
          .isCloseTo(filter.stats().estimatedKeys(), withinPercentage(2));
      assertThat(filter.sampleStats().overCapacity()).isFalse();
    }
  }
}
