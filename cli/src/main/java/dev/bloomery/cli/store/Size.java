package dev.bloomery.cli.store;

import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.cli.units.Span;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a filter is sized by.
 *
 * @param window how long a window filter remembers, if that is a time
 * @param plan the exact shape of a Bloom filter, where more than capacity and rate decided it
 */
public record Size(
    long capacity, double rate, @Nullable Duration window, @Nullable BloomPlan plan) {

  /** Sizes by capacity and rate alone. */
  public Size(long capacity, double rate) {
    this(capacity, rate, null, null);
  }

  /** Returns how long a window filter of this size remembers. */
  public Span span() {
    return window == null ? new Span.Keys(capacity) : new Span.Time(window);
  }

  Size withRate(double other) {
    return new Size(capacity, other, window, plan);
  }
}
