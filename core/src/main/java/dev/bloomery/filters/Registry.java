package dev.bloomery.filters;

import dev.bloomery.FilterKind;
import dev.bloomery.bitmap.KeyedBitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.bloom.WindowFilter;
import dev.bloomery.counting.CountingBloomFilter;
import dev.bloomery.counting.DLeftFilter;
import dev.bloomery.counting.DynamicCountFilter;
import dev.bloomery.counting.MinimalIncreaseFilter;
import dev.bloomery.counting.SpectralBloomFilter;
import dev.bloomery.cuckoo.CuckooFilter;
import dev.bloomery.fuse.FuseFilter;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.ribbon.RibbonFilter;
import java.util.ArrayList;
import java.util.List;

/** Every kind of filter. A new one needs its own package, a {@link FilterKind}, and a line here. */
final class Registry {
  static final List<Codec> CODECS =
      codecsOf(
          BloomFilter.class,
          ScalableBloomFilter.class,
          WindowFilter.class,
          CountingBloomFilter.class,
          SpectralBloomFilter.class,
          MinimalIncreaseFilter.class,
          DynamicCountFilter.class,
          DLeftFilter.class,
          CuckooFilter.class,
          FuseFilter.class,
          RibbonFilter.class,
          KeyedBitmap.class);

  private Registry() {}

  /** A stream would add dozens of classes to the start of every command. */
  private static List<Codec> codecsOf(Class<?>... types) {
    List<Codec> codecs = new ArrayList<>();
    for (Class<?> type : types) {
      codecs.addAll(Codec.listedBy(type));
    }
    return List.copyOf(codecs);
  }
}
