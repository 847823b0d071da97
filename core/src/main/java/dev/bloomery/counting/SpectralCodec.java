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

/** The spectral filter under minimum selection, for the registry. */
final class SpectralCodec extends Codec {
  SpectralCodec() {
    super(
        FilterKind.SPECTRAL,
        "spectral",
        "counts of any size",
        SpectralBloomFilter.class,
        Ability.MAP);
  }

  @Override
  public long bits(Sizing sizing) {
    return SpectralBloomFilter.bitsFor(sizing.capacity(), sizing.rate());
  }

  @Override
  public double rateAt(Sizing sizing, long keys) {
    return Planner.fastest(sizing.capacity(), sizing.rate()).rateAt(keys);
  }

  @Override
  public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
    return SpectralBloomFilter.create(keys, sizing.capacity(), sizing.rate());
  }

  @Override
  public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload) throws IOException {
    return SpectralBloomFilter.parse(spec, header, payload);
  }

  @Override
  protected boolean knows(FilterHeader header) {
    return SpectralTable.ruleIn(header) == CounterTable.Rule.MINIMUM_SELECTION;
  }
}
