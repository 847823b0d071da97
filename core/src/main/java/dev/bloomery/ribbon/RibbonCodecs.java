package dev.bloomery.ribbon;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import dev.bloomery.internal.parts.PartedKind;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.LongStream;

/**
 * How the ribbon filter is sized, made and read.
 *
 * @hidden It is public only so that the registry, in another package, can name it.
 */
@SuppressWarnings({"exports", "InvalidBlockTag"})
public final class RibbonCodecs {
  /** Its one variant. */
  public static final List<Codec> ALL = List.of(new RibbonCodec());

  private RibbonCodecs() {}

  static final class RibbonCodec extends Codec implements PartedKind {
    RibbonCodec() {
      super(
          FilterKind.RIBBON,
          "ribbon",
          "built once: the smallest",
          RibbonFilter.class,
          Ability.MAP,
          Ability.SPILL);
    }

    @Override
    public long bits(Sizing sizing) {
      return RibbonFilter.bitsFor(sizing.capacity(), sizing.rate());
    }

    @Override
    public double rateAt(Sizing sizing, long keys) {
      return RibbonPlan.of(keys, sizing.rate()).rate(keys);
    }

    @Override
    public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
      return RibbonFilter.buildFromHashes(keys, hashes, sizing.rate());
    }

    @Override
    public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload)
        throws IOException {
      return RibbonFilter.parse(spec, header, payload);
    }

    @Override
    public Solver solver(long keys, double rate) {
      return new RibbonSolver(RibbonPlan.of(keys, rate));
    }

    @Override
    public void write(OutputStream out, Spec<?> spec, List<long[]> outlines, Envelope.Body words)
        throws IOException {
      PartDirectory.of(spec, outlines).image(spec, words).write(out);
    }
  }
}
