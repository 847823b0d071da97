package dev.bloomery.bloom;

import dev.bloomery.Ability;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.kind.Codec;
import dev.bloomery.internal.kind.Sizing;
import dev.bloomery.internal.mapped.MappedFile;
import dev.bloomery.internal.storage.WordSource;
import java.io.IOException;
import java.util.function.BiFunction;
import java.util.stream.LongStream;

/**
 * Sizes, makes and reads a plain Bloom filter. Its shape is the header's, and its words the
 * payload.
 */
final class BloomCodec extends Codec {
  private final BiFunction<Long, Double, Shape> planner;

  BloomCodec(String name, String summary, BiFunction<Long, Double, Shape> planner) {
    super(
        FilterKind.BLOOM,
        name,
        summary,
        BloomFilter.class,
        Ability.DEDUPE,
        Ability.MAP,
        Ability.PACK);
    this.planner = planner;
  }

  static <K> Spec<K> specOf(Keys<K> keys, BloomPlan plan, Metadata metadata) {
    return new Spec<>(FilterKind.BLOOM, keys, plan.capacity(), plan.rate(), metadata);
  }

  static Spec<?> specOf(BloomView<?> view) {
    return specOf(view.keys(), view.plan(), view.metadata());
  }

  static BloomBits readBits(Spec<?> spec, Header header, Payload payload) throws IOException {
    BloomPlan plan =
        BloomPlan.fromShape(header.shape(Shape.LENGTH), 0, spec.capacity(), spec.rate());
    return BloomBits.read(plan.toShape(), payload);
  }

  static FileImage imageOf(BloomView<?> live) {
    BloomView<?> view = live.pinned();
    return imageOf(specOf(view), view.plan().toShape(), view::readWords);
  }

  static FileImage imageOf(Spec<?> spec, Shape shape, WordSource words) {
    long size = shape.words();
    return new FileImage(
        spec, shape.numbers(), size * Long.BYTES, payload -> payload.putWords(size, words));
  }

  static boolean matches(BloomView<?> one, BloomView<?> other) {
    return specOf(one).matches(specOf(other), one.plan().toShape(), other.plan().toShape());
  }

  static void checkMatches(BloomView<?> one, BloomView<?> other) {
    specOf(one).checkMatches(specOf(other), one.plan().toShape(), other.plan().toShape());
  }

  @Override
  public Sizing complete(Sizing asked) {
    return asked.withShape(shapeOf(asked));
  }

  @Override
  public long bits(Sizing sizing) {
    return shapeOf(sizing).bits();
  }

  @Override
  public double rateAt(Sizing sizing, long keys) {
    return shapeOf(sizing).rateAt(keys);
  }

  @Override
  public <K> NativeFilter<K> make(Keys<K> keys, Sizing sizing, LongStream hashes) {
    Spec<K> spec = new Spec<>(FilterKind.BLOOM, keys, sizing.capacity(), sizing.rate());
    return BloomFilter.over(spec, BloomBits.allocate(shapeOf(sizing)));
  }

  @Override
  public <K> NativeFilter<K> read(Spec<K> spec, Header header, Payload payload) throws IOException {
    return BloomFilter.over(spec, readBits(spec, header, payload));
  }

  @Override
  public <K> MappedFilter<K> map(Spec<K> spec, MappedFile file, Payload payload)
      throws IOException {
    return new ReadOnlyBloomFilter<>(spec, readBits(spec, file.header(), payload), file);
  }

  private Shape shapeOf(Sizing sizing) {
    Shape chosen = sizing.shape();
    return chosen != null ? chosen : planner.apply(sizing.capacity(), sizing.rate());
  }
}
