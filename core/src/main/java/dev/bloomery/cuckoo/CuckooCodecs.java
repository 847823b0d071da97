package dev.bloomery.cuckoo;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;

/**
 * How the cuckoo filter is sized, made and read.
 *
 * @hidden It is public only so that the registry, in another package, can name it.
 */
@SuppressWarnings({"exports", "InvalidBlockTag"})
public final class CuckooCodecs {
  /** Its one variant. */
  public static final List<Codec> ALL = List.of(new CuckooCodec());

  private CuckooCodecs() {}

  private static final class CuckooCodec extends Codec {
    private CuckooCodec() {
      super(
          FilterKind.CUCKOO,
          "cuckoo",
          "the smallest that removes",
          CuckooFilter.class,
          Ability.MAP);
    }

    @Override
    public long bits(Sizing sizing) {
      return CuckooFilter.bitsFor(sizing.capacity(), sizing.rate());
    }

    @Override
    public double rateAt(Sizing sizing, long keys) {
      CuckooPlan plan = CuckooPlan.of(sizing.capacity(), sizing.rate());
      long stored = Math.min(keys, plan.slots());
      return plan.rate(stored) + Limits.hashFloor((double) stored);
    }

    @Override
    public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
      return CuckooFilter.create(keys, sizing.capacity(), sizing.rate());
    }

    @Override
    public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
        throws IOException {
      return CuckooFilter.parse(spec, header, payload);
    }
  }
}
