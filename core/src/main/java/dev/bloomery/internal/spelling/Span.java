package dev.bloomery.internal.spelling;

import dev.bloomery.filters.FilterPlan;
import java.time.Duration;

/** How long a window remembers a key. */
public sealed interface Span {
  /** Returns that of a filter whose keys age out. */
  static Span of(FilterPlan plan) {
    return plan.window().<Span>map(Time::new).orElse(new Keys(plan.capacity()));
  }

  /** Until so many more keys have come. */
  record Keys(long count) implements Span {}

  /** Until so much time has passed. */
  record Time(Duration duration) implements Span {}
}
