package dev.bloomery.spark.internal.build;

import dev.bloomery.FilterStats;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.bloom.Segments;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.storage.WordSource;
import java.nio.LongBuffer;
import java.util.List;
import scala.Tuple2;

/**
 * Builds a Bloom filter. All of a key's bits lie in one segment, so hashes are shuffled to the task
 * that fills their segment, and no two tasks fill the same one. A small filter is instead filled
 * whole by every task, and the copies are merged.
 */
final class BloomBuild {
  /** A filter up to this size is too small to be worth sharing out. */
  private static final int SMALL_BYTES = 1 << 20;

  private static final int BUCKETS_PER_CORE = 8;

  private BloomBuild() {}

  static Build run(BuildInput input, BloomPlan plan, Metadata metadata) {
    if (plan.bytes() / plan.segments() > RemoteWords.FETCH_BYTES) {
      throw new IllegalArgumentException(
          "a plan with no segments can have up to %d bytes on Spark, got %d; use BloomPlan.classic"
              .formatted(RemoteWords.FETCH_BYTES, plan.bytes()));
    }
    if (mergesCopies(plan, input.tasks())) {
      LongBuffer words = mergeCopies(input, plan);
      WordSource source = (from, target) -> target.put(words.slice((int) from, target.remaining()));
      return built(input, plan, metadata, source, countBits(words), () -> {});
    }
    RemoteWords pieces = fillSegments(input, plan);
    long setBits = pieces.summaries().stream().mapToLong(summary -> summary[0]).sum();
    return built(input, plan, metadata, pieces, setBits, pieces::close);
  }

  /** Returns whether a copy from each task is little to hold, and less to send than the hashes. */
  static boolean mergesCopies(BloomPlan plan, int tasks) {
    return plan.bytes() <= SMALL_BYTES
        || (plan.bytes() <= RemoteWords.FETCH_BYTES
            && plan.bytes() * tasks <= plan.capacity() * Long.BYTES);
  }

  private static Build built(
      BuildInput input,
      BloomPlan plan,
      Metadata metadata,
      WordSource words,
      long setBits,
      Runnable release) {
    FilterStats stats = plan.statsAt(setBits);
    return new Build(new BuiltBloom(input.keys(), plan, metadata, stats, words), stats, release);
  }

  private static LongBuffer mergeCopies(BuildInput input, BloomPlan plan) {
    long[] numbers = plan.shape();
    byte[] merged =
        input.merge(
            hashes -> {
              Shape shape = Shape.of(numbers, 0);
              Segments all = new Segments(shape, 0, shape.segments());
              while (hashes.advance()) {
                all.addEach(hashes.batch, hashes.count);
              }
              return List.of(RemoteWords.toBytes(all.words())).iterator();
            },
            (one, other) -> {
              for (int i = 0; i < one.length; i++) {
                one[i] |= other[i];
              }
              return one;
            });
    return RemoteWords.toWords(merged.length == 0 ? new byte[(int) plan.bytes()] : merged);
  }

  private static RemoteWords fillSegments(BuildInput input, BloomPlan plan) {
    long[] numbers = plan.shape();
    int segments = plan.segments();
    int fitting = (int) (RemoteWords.FETCH_BYTES / (plan.bytes() / segments));
    int each = Math.min(fitting, Math.max(1, segments / (BUCKETS_PER_CORE * input.cores())));
    int buckets = (segments + each - 1) / each;
    Geometry geometry = Geometry.of(Shape.of(numbers, 0));
    HashShuffle shuffle =
        new HashShuffle(input, buckets, hash -> (int) geometry.segment(hash) / each);
    return new RemoteWords(
        shuffle.each(
            (number, bucket) -> {
              int from = number * each;
              Segments own =
                  new Segments(Shape.of(numbers, 0), from, Math.min(segments, from + each));
              bucket.forEach(own::addEach);
              long[] summary = {countBits(own.words())};
              return List.of(new Tuple2<>(summary, RemoteWords.toBytes(own.words())));
            }));
  }

  private static long countBits(LongBuffer words) {
    long count = 0;
    for (int i = 0; i < words.limit(); i++) {
      count += Long.bitCount(words.get(i));
    }
    return count;
  }
}
