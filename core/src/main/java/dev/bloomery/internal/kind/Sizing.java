package dev.bloomery.internal.kind;

import dev.bloomery.internal.bloom.Shape;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a filter is sized by.
 *
 * @param window how long keys are remembered, for a kind that forgets them by the clock
 * @param shape the geometry of a Bloom filter of bits or of counters, once it is chosen
 */
public record Sizing(long capacity, double rate, @Nullable Duration window, @Nullable Shape shape) {
  /** Asks for a capacity and a rate alone. */
  public Sizing(long capacity, double rate) {
    this(capacity, rate, null, null);
  }

  /** Returns this sizing with its geometry chosen. */
  public Sizing withShape(Shape chosen) {
    return new Sizing(capacity, rate, window, chosen);
  }
}
