package dev.bloomery.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.internal.home.FilterHome.Update;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every {@link FilterHome} promises. */
public abstract class HomeContract {
  private static final FilterPlan PLAN = FilterPlan.of(FilterKind.BLOOM, 1_000, 1e-9);

  /** Returns another home of the same filter, of which there is none when a test starts. */
  protected abstract FilterHome open() throws IOException;

  private static NativeFilter<String> filterOf(String... keys) {
    return Filters.build(Keys.STRING, PLAN, List.of(keys));
  }

  private void store(StorableFilter filter) throws IOException {
    try (FilterHome home = open()) {
      home.replace(filter);
    }
  }

  private List<String> held() throws IOException {
    try (FilterHome home = open()) {
      NativeFilter<String> filter = home.read(Keys.STRING, Access.READ);
      return Stream.of("a", "b", "c").filter(filter::mightContain).toList();
    }
  }

  @Test
  protected void startsWithNothing() throws IOException {
    try (FilterHome home = open()) {
      assertThat(home.claim()).isFalse();
      assertThat(home.mayHoldKeys()).isFalse();
      assertThatThrownBy(() -> home.read(Keys.STRING, Access.READ));
      assertThatThrownBy(() -> home.update(Keys.STRING, null));
      assertThat(home.exists()).isFalse();
    }
  }

  @Test
  protected void givesBackTheBytesOfEveryKindThatItHolds() throws IOException {
    for (FilterVariant variant : FilterVariant.all()) {
      try (FilterHome home = open()) {
        if (home.holds(variant)) {
          NativeFilter<Long> filter =
              Filters.build(Keys.LONG, FilterPlan.of(variant, 100, 0.01), List.of(1L, 2L));
          home.replace(filter);
          assertThat(home.storedKeys().id()).isEqualTo(Keys.LONG.id());
          for (Access access : Access.values()) {
            assertThat(Filters.toBytes(home.read(Keys.LONG, access)))
                .as("%s", variant)
                .isEqualTo(Filters.toBytes(filter));
          }
        }
      }
    }
  }

  @Test
  protected void updatesCreateAFilterOnceAndThenAddToIt() throws IOException {
    for (String key : List.of("a", "b")) {
      try (FilterHome home = open()) {
        Update<String> update = home.update(Keys.STRING, PLAN);
        update.commit();
        update.filter().add(key);
        update.commit();
      }
    }
    try (FilterHome home = open()) {
      assertThat(Filters.toBytes(home.read(Keys.STRING, Access.SCAN)))
          .isEqualTo(Filters.toBytes(filterOf("a", "b")));
    }
  }

  @Test
  protected void onlyAnUpdateInPlaceShowsWithoutACommit() throws IOException {
    store(filterOf("a"));
    boolean inPlace;
    try (FilterHome home = open()) {
      Update<String> update = home.update(Keys.STRING, null);
      update.filter().add("b");
      inPlace = update.inPlace();
    }
    assertThat(held()).isEqualTo(inPlace ? List.of("a", "b") : List.of("a"));
  }

  @Test
  protected void overlappingWritersKeepTheirKeysOrAreRefused() throws IOException {
    store(filterOf("a"));
    Throwable second;
    Throwable first;
    try (FilterHome one = open();
        FilterHome other = open()) {
      Update<String> slow = one.update(Keys.STRING, null);
      slow.filter().add("b");
      second =
          catchThrowable(
              () -> {
                Update<String> quick = other.update(Keys.STRING, null);
                quick.filter().add("c");
                quick.commit();
              });
      first = catchThrowable(slow::commit);
    }
    assertThat(held()).contains("a").containsAnyOf("b", "c");
    assertThat(held().contains("b")).isEqualTo(first == null);
    assertThat(held().contains("c")).isEqualTo(second == null);
  }

  @Test
  protected void aDraftIsUnseenUntilItsCommit() throws IOException {
    store(filterOf("a"));
    try (FilterHome home = open()) {
      Update<String> draft = home.draft(Keys.STRING, PLAN);
      draft.filter().add("b");
      assertThat(held()).containsExactly("a");
      draft.commit();
    }
    assertThat(held()).containsExactly("b");
  }

  @Test
  protected void aFailedReplacementKeepsTheOldFilter() throws IOException {
    store(filterOf("a"));
    StorableFilter broken =
        out -> {
          out.write(Filters.toBytes(filterOf("b")), 0, 200);
          throw new IOException("cut off");
        };
    assertThatThrownBy(() -> store(broken)).hasMessageContaining("cut off");
    assertThat(held()).containsExactly("a");
  }

  @Test
  protected void refusesOtherKeys() throws IOException {
    store(filterOf("a"));
    try (FilterHome home = open()) {
      assertThatThrownBy(() -> home.update(Keys.LONG, PLAN))
          .hasMessageContainingAll(Keys.LONG.id(), Keys.STRING.id());
    }
  }

  @Test
  protected void tellsAnEmptyFilterFromOneWithKeys() throws IOException {
    try (FilterHome home = open()) {
      home.replace(filterOf());
      assertThat(home.mayHoldKeys()).isFalse();
      home.replace(filterOf("a"));
      assertThat(home.mayHoldKeys()).isTrue();
    }
  }
}
