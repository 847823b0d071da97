package dev.bloomery.cli.option;

import dev.bloomery.Ability;
import dev.bloomery.FilterStats;
import dev.bloomery.HashedFilter;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.FilterWarnings;
import dev.bloomery.cli.store.KeySpool;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import dev.bloomery.internal.home.Requirement;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The option that lets a filter take more keys than it can answer for. */
public final class OverfillOption {
  @Option(
      names = "--overfill",
      description = "Go on although the filter ends up past twice its rate, and past 1e-6.")
  public boolean allowed;

  /**
   * Saves a filter that has taken keys on the heap or in a draft, unless they were far too many.
   */
  public void save(OpenFilter open, FilterLocation location, Console console) throws IOException {
    Optional<String> warning = check(open, location);
    location.save(open.storable());
    warning.ifPresent(console::warn);
  }

  /**
   * Refuses a filter that is far over its capacity, and returns the warning for one that is over.
   */
  public Optional<String> check(OpenFilter open, FilterLocation location) throws IOException {
    Optional<String> warning = FilterWarnings.overCapacity(open);
    if (warning.isPresent() && !allowed) {
      FilterStats stats = open.filter().stats();
      refuse(open, location, stats, stats.currentRate());
    }
    return warning;
  }

  /** Refuses keys that would be too many, before a filter that is changed in place takes any. */
  public static void refuseAhead(OpenFilter open, FilterLocation location, KeySpool keys)
      throws IOException {
    FilterStats stats = open.filter().stats();
    boolean window = open.type().can(Ability.FORGET);
    // How many of a window's keys are about to age out is known only to the window.
    long held = window ? 0 : stats.estimatedKeys();
    if (held + keys.capacity() <= stats.capacity()) {
      return;
    }
    // Some of the new keys look present by mistake.
    double absent = keys.countAbsent((HashedFilter<byte[]>) open.filter());
    long total = held + Math.round(absent / Math.max(0.01, 1 - stats.currentRate()));
    if (window && total > stats.capacity() * 1.01) {
      throw new IOException(
          "%s: about %s would take the window over its capacity of %s, so nothing was changed; build one with a larger -n"
              .formatted(location, Show.count(total, "key"), Show.count(stats.capacity())));
    } else if (!window && total > stats.capacity()) {
      refuse(open, location, stats, Math.max(stats.currentRate(), open.plan().rateAt(total)));
    }
  }

  private static void refuse(
      OpenFilter open, FilterLocation location, FilterStats stats, double rate) throws IOException {
    int probes = FilterWarnings.probes(open.keys());
    double promised = stats.rate() * probes;
    if (Requirement.isOverfilled(rate * probes, promised)) {
      throw new IOException(
          ("%s: these keys would take the filter over its capacity of %s, to a false-positive rate"
                  + " of %s and not %s, so nothing was changed; build one with a larger -n or"
                  + " --kind scalable, or give --overfill")
              .formatted(
                  location,
                  Show.count(stats.capacity(), "key"),
                  Show.rate(Math.min(1, rate * probes)),
                  Show.rate(Math.min(1, promised))));
    }
  }
}
