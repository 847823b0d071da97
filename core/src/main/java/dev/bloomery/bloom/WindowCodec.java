package dev.bloomery.bloom;

import dev.bloomery.Ability;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import dev.bloomery.internal.window.WindowPlan;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.LongStream;

/** Sizes, makes and reads a window filter. */
final class WindowCodec extends Codec {
  WindowCodec() {
    super(
        FilterKind.WINDOW,
        "window",
        "forgets old keys",
        WindowFilter.class,
        Ability.FORGET,
        Ability.DEDUPE,
        Ability.MAP);
  }

  @Override
  public long bits(Sizing sizing) {
    return planOf(sizing).bits();
  }

  @Override
  public double rateAt(Sizing sizing, long keys) {
    double rate = planOf(sizing).rateAt(keys);
    // A timed window grows before it would pass its rate.
    return sizing.window() == null ? rate : Math.min(rate, sizing.rate());
  }

  @Override
  public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
    Duration window = sizing.window();
    return window == null
        ? WindowFilter.create(keys, sizing.capacity(), sizing.rate())
        : WindowFilter.create(keys, sizing.capacity(), sizing.rate(), window);
  }

  @Override
  public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload) throws IOException {
    return WindowFilter.parse(spec, header, payload);
  }

  @Override
  public Sizing sizingOf(FilterHeader header) {
    Sizing sizing = super.sizingOf(header);
    WindowPlan plan =
        WindowPlan.ofFile(
            Header.shapeOf(header, WindowPlan.SHAPE_LENGTH), sizing.capacity(), sizing.rate());
    Duration window = plan.timed() ? Duration.ofMillis(plan.ticks()) : null;
    return new Sizing(sizing.capacity(), sizing.rate(), window, null);
  }

  private static WindowPlan planOf(Sizing sizing) {
    Duration window = sizing.window();
    return window == null
        ? WindowPlan.counted(sizing.capacity(), sizing.rate())
        : WindowPlan.timed(sizing.capacity(), sizing.rate(), window);
  }
}
