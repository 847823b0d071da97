package dev.bloomery.internal.registry;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.bitmap.BitmapCodecs;
import dev.bloomery.bloom.BloomCodecs;
import dev.bloomery.counting.CountingCodecs;
import dev.bloomery.cuckoo.CuckooCodecs;
import dev.bloomery.fuse.FuseCodecs;
import dev.bloomery.growing.GrowingCodecs;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.ribbon.RibbonCodecs;
import java.util.ArrayList;
import java.util.List;

/** Every kind of filter. A new one needs its own package, a {@link FilterKind}, and a line here. */
public final class Registry {
  /** The codec of every variant, the default one first. */
  public static final List<Codec> CODECS = codecs();

  private Registry() {}

  private static List<Codec> codecs() {
    List<Codec> codecs = new ArrayList<>(BloomCodecs.ALL);
    codecs.addAll(GrowingCodecs.ALL);
    codecs.addAll(CountingCodecs.ALL);
    codecs.addAll(CuckooCodecs.ALL);
    codecs.addAll(FuseCodecs.ALL);
    codecs.addAll(RibbonCodecs.ALL);
    codecs.addAll(BitmapCodecs.ALL);
    return List.copyOf(codecs);
  }

  /** Returns the codec of a variant, which must exist. */
  public static Codec named(String name) {
    return CODECS.stream().filter(codec -> codec.name().equals(name)).findFirst().orElseThrow();
  }

  /** Returns the codec that reads a stored filter. Every kind has one, except the packed. */
  public static Codec codecOf(FilterHeader header) throws FilterFormatException {
    for (Codec codec : CODECS) {
      if (codec.knows(header)) {
        return codec;
      }
    }
    throw new FilterFormatException("it is packed; unpack it first");
  }
}
