package dev.bloomery.internal.home;

import dev.bloomery.Ability;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.internal.spelling.Span;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a user's settings demand of a filter that is stored already. Null demands nothing. */
public record Requirement(@Nullable Span window, @Nullable Long capacity, @Nullable Double rate) {
  /** No filter is refused as overfilled while its false-positive rate is at most this. */
  private static final double HARMLESS_RATE = 1e-6;

  /** A setting that a stored filter can fail to meet. */
  public enum Setting {
    WINDOW,
    CAPACITY,
    RATE
  }

  /**
   * Returns the first setting that a filter does not meet. A lower rate than was asked for will do.
   *
   * @param probes how many keys one lookup may ask about, which multiplies the filter's own rate
   */
  public Optional<Setting> unmetBy(FilterPlan stored, int probes) {
    if (window != null && !(stored.can(Ability.FORGET) && window.equals(Span.of(stored)))) {
      return Optional.of(Setting.WINDOW);
    } else if (capacity != null && capacity != stored.capacity()) {
      return Optional.of(Setting.CAPACITY);
    }
    boolean tooLoose = rate != null && rate < stored.rate() * probes;
    return tooLoose ? Optional.of(Setting.RATE) : Optional.empty();
  }

  /**
   * Returns whether keys take the rate of lookups so far past its promise that they are refused.
   */
  public static boolean isOverfilled(double rate, double promised) {
    // Twice a rate of a half or more is no limit, but a filter that matches everything is past any.
    return rate > Math.max(HARMLESS_RATE, Math.min(2 * promised, (1 + promised) / 2));
  }
}
