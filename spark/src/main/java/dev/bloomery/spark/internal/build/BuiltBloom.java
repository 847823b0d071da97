package dev.bloomery.spark.internal.build;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.bloom.Segments;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.storage.WordSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;

/** A Bloom filter whose words executors made, as the view that a file or Redis is filled from. */
record BuiltBloom(
    Keys<byte[]> keys, BloomPlan plan, Metadata metadata, FilterStats stats, WordSource words)
    implements BloomView<byte[]> {

  @Override
  public void readWords(long from, LongBuffer target) {
    words.copyTo(from, target);
  }

  @Override
  public boolean mightContainHash(long hash) {
    Shape shape = Shape.of(plan.shape(), 0);
    int index = (int) Geometry.of(shape).segment(hash);
    Segments segment = new Segments(shape, index, index + 1);
    readWords(Segments.firstWord(shape, index), segment.words());
    return segment.contains(hash);
  }

  @Override
  public void save(OutputStream out) throws IOException {
    frame(keys, plan, metadata).write(out, payload -> payload.putWords(plan.words(), words));
  }

  static Pieces.Frame frame(Keys<byte[]> keys, BloomPlan plan, Metadata metadata) {
    Spec<?> spec = new Spec<>(FilterKind.BLOOM, keys, plan.capacity(), plan.rate(), metadata);
    return (out, words) -> Envelope.write(out, spec, plan.shape(), plan.bytes(), words);
  }
}
