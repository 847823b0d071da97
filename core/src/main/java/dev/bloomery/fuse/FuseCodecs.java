package dev.bloomery.fuse;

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
 * How the binary fuse filter is sized, made and read.
 *
 * @hidden It is public only so that the registry, in another package, can name it.
 */
@SuppressWarnings({"exports", "InvalidBlockTag"})
public final class FuseCodecs {
  /** Its one variant. */
  public static final List<Codec> ALL = List.of(new FuseCodec());

  private FuseCodecs() {}

  private static final class FuseCodec extends Codec {
    private FuseCodec() {
      super(FilterKind.FUSE, "fuse", "built once: small and fast", FuseFilter.class, Ability.MAP);
    }

    @Override
    public long bits(Sizing sizing) {
      return FuseFilter.bitsFor(sizing.capacity(), sizing.rate());
    }

    @Override
    public double rateAt(Sizing sizing, long keys) {
      return FusePlan.of(keys, sizing.rate()).rate(keys);
    }

    @Override
    public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
      return FuseFilter.build(keys, -1, hashes.sequential()::forEach, sizing.rate());
    }

    @Override
    public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
        throws IOException {
      return FuseFilter.parse(spec, header, payload);
    }
  }
}
