package dev.bloomery.cli.option;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.cli.units.Show;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.spelling.Span;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that size a filter. */
public final class SizeOptions {
  /** At 1%, a million rows in a hundred million would be dropped or flagged by mistake. */
  private static final double DEFAULT_RATE = 1e-9;

  /** Where a growing filter starts, and what a timed window holds, unless told. */
  private static final long DEFAULT_CAPACITY = 1_000_000;

  @Option(
      names = {"-n", "--capacity"},
      paramLabel = "N",
      converter = Converters.KeyCount.class,
      description = "How many distinct keys the filter is to hold: 1000000, 1e6 or 1M.")
  public @Nullable Long capacity;

  @Option(
      names = {"-p", "--rate"},
      paramLabel = "RATE",
      converter = Converters.Rate.class,
      description = "The highest rate of false positives: 0.01, 1e-2 or 1%%. Default: 1e-9.")
  public @Nullable Double rate;

  @Option(
      names = "--window",
      paramLabel = "SPAN",
      converter = Converters.Window.class,
      description =
          "Forget a key once it has not been seen for so many lines (1M) or so long (30s, 10min,"
              + " 2h, 7d). With a time, it starts with room for -n keys (default 1M), and grows except in Redis.")
  public @Nullable Span window;

  public double rate() {
    return rate == null ? DEFAULT_RATE : rate;
  }

  /** Returns the kind that was asked for, by name or by giving a window. */
  public @Nullable FilterVariant kind(@Nullable FilterVariant named) {
    if (window != null && named != null && !named.can(Ability.FORGET)) {
      throw new IllegalArgumentException("--window needs --kind window, got --kind " + named);
    }
    return window != null && named == null ? FilterVariant.of(FilterKind.WINDOW) : named;
  }

  /** Returns whether the capacity is settled without seeing the keys. */
  public boolean hasCapacity() {
    return capacity != null || window != null;
  }

  /** Returns the capacity that was asked for, or else the default. */
  public long capacity() {
    if (!(window instanceof Span.Keys keys)) {
      return capacity == null ? DEFAULT_CAPACITY : capacity;
    } else if (capacity != null && capacity != keys.count()) {
      throw new IllegalArgumentException(
          "a --window of " + Show.span(keys) + " is its own capacity; leave out -n");
    }
    return keys.count();
  }

  /** Plans a filter, with the window that was asked for. */
  public FilterPlan plan(FilterVariant kind, long keys, double filterRate) {
    FilterPlan plan = FilterPlan.of(kind, keys, filterRate);
    return window instanceof Span.Time time ? plan.withWindow(time.duration()) : plan;
  }
}
