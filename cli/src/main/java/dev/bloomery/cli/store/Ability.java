package dev.bloomery.cli.store;

import dev.bloomery.cli.units.Show;
import java.util.Arrays;
import java.util.List;

/** What some filters can do and others cannot. */
public enum Ability {
  ADD("take more keys"),
  REMOVE("remove keys"),
  COUNT("count keys"),
  MERGE("be merged"),
  GROW("grow"),
  /** The kinds that store a copy for each add lack this: they would fill up with repeats. */
  DEDUPE("hold the state of dedupe"),
  /** The plain Bloom filters have this, and with it the use of Redis and of mapped files. */
  PACK("be packed or kept in Redis");

  private final String phrase;

  Ability(String phrase) {
    this.phrase = phrase;
  }

  /** Refuses a design without this ability, naming the kinds that have it. */
  public void require(Design design) {
    if (!design.can(this)) {
      List<Kind> able = Arrays.stream(Kind.values()).filter(kind -> kind.can(this)).toList();
      throw new IllegalArgumentException(
          "a %s filter cannot %s; the kinds that can are %s"
              .formatted(design, phrase, Show.list(able, "and")));
    }
  }
}
