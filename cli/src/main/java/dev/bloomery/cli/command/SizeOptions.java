package dev.bloomery.cli.command;

import dev.bloomery.cli.store.Kind;
import dev.bloomery.cli.store.Size;
import dev.bloomery.cli.units.Show;
import dev.bloomery.cli.units.Span;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that size a filter. */
final class SizeOptions {
  /** At 1%, a million rows in a hundred million would be dropped or flagged by mistake. */
  private static final double DEFAULT_RATE = 1e-9;

  /** Where a growing filter starts, and what a timed window holds, unless told. */
  static final long DEFAULT_CAPACITY = 1_000_000;

  @Option(
      names = {"-n", "--capacity"},
      paramLabel = "N",
      converter = Converters.KeyCount.class,
      description = "How many distinct keys the filter is to hold: 1000000, 1e6 or 1M.")
  @Nullable Long capacity;

  @Option(
      names = {"-p", "--rate"},
      paramLabel = "RATE",
      converter = Converters.Rate.class,
      description = "The highest rate of false positives: 0.01, 1e-2 or 1%%. Default: 1e-9.")
  @Nullable Double rate;

  @Option(
      names = "--window",
      paramLabel = "SPAN",
      converter = Converters.Window.class,
      description =
          "Forget a key once it has not been seen for so many lines (1M) or so long (30s, 10min,"
              + " 2h, 7d). With a time, -n is the distinct keys within it. Default -n: 1M.")
  @Nullable Span window;

  double rate() {
    return rate == null ? DEFAULT_RATE : rate;
  }

  /** Returns the kind that was asked for, by name or by giving a window. */
  @Nullable Kind kind(@Nullable Kind named) {
    if (window != null && named != null && named != Kind.WINDOW) {
      throw new IllegalArgumentException("--window needs --kind window, got --kind " + named);
    }
    return window == null ? named : Kind.WINDOW;
  }

  /** Returns whether the capacity is settled without seeing the keys. */
  boolean hasCapacity() {
    return capacity != null || window != null;
  }

  /** Returns the size that was asked for, with a capacity to use where none was. */
  Size size(long otherwise, double filterRate) {
    if (window instanceof Span.Keys keys) {
      if (capacity != null && capacity != keys.count()) {
        throw new IllegalArgumentException(
            "a --window of " + Show.span(keys) + " is its own capacity; leave out -n");
      }
      return new Size(keys.count(), filterRate);
    }
    Duration time = window instanceof Span.Time span ? span.duration() : null;
    return new Size(capacity == null ? otherwise : capacity, filterRate, time, null);
  }
}
