package dev.bloomery.cli.store;

import dev.bloomery.Ability;
import dev.bloomery.FilterStats;
import dev.bloomery.HashedFilter;
import dev.bloomery.cli.units.Show;
import java.io.IOException;

/** Refuses to take a filter so far past its capacity that its answers are no longer of use. */
public final class Overfill {
  /** A rate up to this does no harm, however low the one asked for. */
  private static final double HARMLESS_RATE = 1e-6;

  private Overfill() {}

  /** Refuses a filter that has taken too many keys, before it is saved. */
  public static void refuse(OpenFilter open, FilterLocation location) throws IOException {
    FilterStats stats = open.filter().stats();
    refuse(open, location, stats, stats.currentRate());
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
    int probes = Warnings.probes(open.keys());
    double promised = stats.rate() * probes;
    // Twice a rate of a half or more is no limit, but a filter that matches everything is past any.
    if (rate * probes > Math.max(HARMLESS_RATE, Math.min(2 * promised, (1 + promised) / 2))) {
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
