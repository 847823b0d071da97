package dev.bloomery.growing;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;

/**
 * How the growing filter is sized, made and read.
 *
 * @hidden It is public only so that the registry, in another package, can name it.
 */
@SuppressWarnings({"exports", "InvalidBlockTag"})
public final class GrowingCodecs {
  /** Its one variant. */
  public static final List<Codec> ALL = List.of(new GrowingCodec());

  private GrowingCodecs() {}

  private static final class GrowingCodec extends Codec {
    private GrowingCodec() {
      super(
          FilterKind.GROWING,
          "growing",
          "needs no capacity, and removes",
          GrowingFilter.class,
          Ability.GROW,
          Ability.DEDUPE,
          Ability.MAP);
    }

    /** A new filter is all but empty whatever its capacity, so this is its size with that many. */
    @Override
    public long bits(Sizing sizing) {
      return GrowingFilter.bitsFor(sizing.capacity(), sizing.rate());
    }

    @Override
    public double rateAt(Sizing sizing, long keys) {
      return Quotas.of(sizing.capacity(), sizing.rate()).after(keys).currentRate();
    }

    @Override
    public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
      return GrowingFilter.empty(keys, sizing.capacity(), sizing.rate());
    }

    @Override
    public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
        throws IOException {
      if (!payload.inPlace()) {
        return GrowingFilter.parse(spec, header, payload);
      }
      GrowingShape shape = GrowingShape.of(header);
      return new MappedGrowingFilter<>(spec, shape, payload.getWords(shape.payloadWords()));
    }
  }
}
