package dev.bloomery.cli.command;

import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.store.Ability;
import dev.bloomery.cli.store.Place;
import dev.bloomery.cli.store.Stored;
import dev.bloomery.cli.units.Show;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a user should hear about a filter whose promises may not hold. */
final class Warnings {
  static final String UNCHECKED =
      "its data cannot be checked for damage, because a writer has it open or was killed;"
          + " the next add that finishes renews the checksum";

  private Warnings() {}

  /** Returns the warning for a filter that holds more keys than it can keep its rate for. */
  static Optional<String> overCapacity(Stored stored) {
    if (stored.design().can(Ability.GROW) || !stored.design().can(Ability.ADD)) {
      return Optional.empty();
    }
    FilterStats stats = stored.filter().stats();
    int probes = probes(stored.keys());
    String promised = Show.rate(Math.min(1, stats.rate() * probes));
    if (stored.filter() instanceof WindowFilter<byte[]> window) {
      return window.peakRate() <= stats.rate()
          ? Optional.empty()
          : Optional.of(
              "a burst took the window over its capacity of %s: the false-positive rate reached %s, not %s; use a larger -n"
                  .formatted(
                      Show.count(window.capacity(), "key"),
                      Show.rate(Math.min(1, window.peakRate() * probes)),
                      promised));
    }
    return !stats.overCapacity()
        ? Optional.empty()
        : Optional.of(
            "the filter is over its capacity of %s: the false-positive rate is now %s, not %s; use a larger -n"
                .formatted(
                    Show.count(stats.capacity(), "key"),
                    Show.rate(Math.min(1, stats.currentRate() * probes)),
                    promised));
  }

  /** Returns how many keys one lookup may ask about, which multiplies the filter's own rate. */
  static int probes(@Nullable Keys<?> keys) {
    return keys == null ? 1 : KeyFormat.ofId(keys.id()).map(KeyFormat::probes).orElse(1);
  }

  static void ifUnchecked(Stored stored, Place place, Console console) {
    if (stored.unchecked()) {
      console.warn(place + ": " + UNCHECKED);
    }
  }
}
