package dev.bloomery.bloom;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import dev.bloomery.internal.scalable.Growth;
import java.io.IOException;
import java.util.stream.LongStream;

/** Sizes, makes and reads a scalable Bloom filter. */
final class ScalableCodec extends Codec {
  ScalableCodec() {
    super(
        FilterKind.SCALABLE,
        "scalable",
        "for an unknown number of keys",
        ScalableBloomFilter.class,
        Ability.GROW,
        Ability.DEDUPE,
        Ability.MAP);
  }

  @Override
  public long bits(Sizing sizing) {
    return ScalableBloomFilter.bitsFor(sizing.capacity(), sizing.rate());
  }

  @Override
  public double rateAt(Sizing sizing, long keys) {
    return new Growth(sizing.capacity(), sizing.rate()).rateAt(keys);
  }

  @Override
  public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
    return ScalableBloomFilter.create(keys, sizing.capacity(), sizing.rate());
  }

  @Override
  public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload) throws IOException {
    return ScalableBloomFilter.parse(spec, header, payload);
  }
}
