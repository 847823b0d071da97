package dev.bloomery.counting;

import dev.bloomery.Ability;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.bloom.Planner;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import java.io.IOException;
import java.util.stream.LongStream;

/** The spectral filter under minimal increase, for the registry. */
final class MinimalIncreaseCodec extends Codec {
  MinimalIncreaseCodec() {
    super(
        FilterKind.SPECTRAL,
        "minimal-increase",
        "spectral, with closer counts",
        MinimalIncreaseFilter.class,
        Ability.MAP);
  }

  @Override
  public long bits(Sizing sizing) {
    return MinimalIncreaseFilter.bitsFor(sizing.capacity(), sizing.rate());
  }

  @Override
  public double rateAt(Sizing sizing, long keys) {
    return Planner.fastest(sizing.capacity(), sizing.rate()).rateAt(keys);
  }

  @Override
  public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
    return MinimalIncreaseFilter.create(keys, sizing.capacity(), sizing.rate());
  }

  @Override
  public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload) throws IOException {
    return MinimalIncreaseFilter.parse(spec, header, payload);
  }

  @Override
  protected boolean knows(FilterHeader header) {
    return SpectralTable.ruleIn(header) == CounterTable.Rule.MINIMAL_INCREASE;
  }
}
