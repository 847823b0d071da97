package dev.bloomery.cli.store;

import dev.bloomery.Ability;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.keys.KeyFormat;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.units.Show;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a user should hear about a filter whose promises may not hold. */
public final class FilterWarnings {
  private FilterWarnings() {}

  /** Returns the warning for a filter that holds more keys than it can keep its rate for. */
  public static Optional<String> overCapacity(OpenFilter open) {
    return overCapacity(open, open.filter()::stats);
  }

  private static Optional<String> overCapacity(OpenFilter open, Supplier<FilterStats> measure) {
    if (open.type().can(Ability.GROW) || !open.type().can(Ability.ADD)) {
      return Optional.empty();
    }
    FilterStats stats = measure.get();
    int probes = probes(open.keys());
    if (!stats.overCapacity()) {
      return Optional.empty();
    }
    return Optional.of(
        "the filter is over its capacity of %s: the false-positive rate is now %s, not %s; use a larger -n"
            .formatted(
                Show.count(stats.capacity(), "key"),
                Show.rate(Math.min(1, stats.currentRate() * probes)),
                Show.rate(Math.min(1, stats.rate() * probes))));
  }

  /** Returns how many keys one lookup may ask about, which multiplies the filter's own rate. */
  public static int probes(@Nullable Keys<?> keys) {
    return keys == null ? 1 : KeyFormat.ofId(keys.id()).map(KeyFormat::probes).orElse(1);
  }

  /** Warns of all that makes a filter's answers less sure than it promises. */
  public static void beforeLookups(OpenFilter open, FilterLocation location, Console console) {
    ifUnchecked(open, location, console);
    // Hashes spread evenly, so the start of a large Bloom filter stands for all of it.
    Supplier<FilterStats> glance =
        open.filter() instanceof BloomView<byte[]> bloom
            ? bloom::sampleStats
            : open.filter()::stats;
    Optional<String> warning = overCapacity(open, glance);
    if (warning.isPresent()) {
      console.warn(location + ": " + warning.get());
    }
  }

  public static void ifUnchecked(OpenFilter open, FilterLocation location, Console console) {
    if (open.unchecked()) {
      console.warn(
          location
              + ": its data cannot be checked for damage, because a writer has it open or was killed;"
              + " the next add that finishes renews the checksum");
    }
  }
}
