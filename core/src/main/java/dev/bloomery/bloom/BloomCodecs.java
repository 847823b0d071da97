package dev.bloomery.bloom;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.StorableFilter;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Planner;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.storage.WordSource;
import java.util.List;

/**
 * How the plain, scalable and window Bloom filters are sized, made and read.
 *
 * @hidden It is public only so that the registry, in another package, can name it.
 */
@SuppressWarnings({"exports", "InvalidBlockTag"})
public final class BloomCodecs {
  /** Their variants, the default one first. */
  public static final List<Codec> ALL =
      List.of(
          new BloomCodec("bloom", "the fastest", Planner::fastest),
          new BloomCodec("classic", "the textbook's layout: smaller, slower", Planner::classic),
          new ScalableCodec(),
          new WindowCodec());

  private BloomCodecs() {}

  /** Makes a plain Bloom filter on the heap from words, which are read once and in order. */
  public static <K> BloomFilter<K> copyOf(
      Keys<K> keys, BloomPlan plan, Metadata metadata, WordSource words) {
    return BloomFilter.over(
        BloomCodec.specOf(keys, plan, metadata).copy(), BloomBits.copyOf(plan.toShape(), words));
  }

  /** Returns what writes a Bloom filter's words under other metadata. */
  public static StorableFilter withMetadata(BloomView<?> view, Metadata metadata) {
    BloomPlan plan = view.plan();
    return BloomCodec.imageOf(
            BloomCodec.specOf(view.keys(), plan, metadata), plan.toShape(), view::readWords)
        ::write;
  }
}
