package dev.bloomery.cli.units;

import java.time.Duration;

/** How long a window remembers a key. */
public sealed interface Span {
  /** Until so many more keys have come. */
  record Keys(long count) implements Span {}

  /** Until so much time has passed. */
  record Time(Duration duration) implements Span {}
}
