package dev.bloomery.spark.internal.build;

import dev.bloomery.FilterStats;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.bloom.Segments;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.storage.WordSource;
import dev.bloomery.spark.internal.store.Destination;
import dev.bloomery.spark.internal.store.FilterFile;
import dev.bloomery.spark.internal.store.PayloadChecksum;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Builds a Bloom filter of some new keys and those of some stored filters, its <em>bases</em>. All
 * of a key's bits lie in one segment, so hashes are shuffled to the task that fills their segment,
 * and no two tasks fill the same one. A small filter is instead filled whole by every task, and the
 * copies are merged.
 *
 * <p>A piece's summary is its size in bytes, its set bits, and the checksum of what it read of each
 * base. Those add up to the base's own, so damage never passes into the new filter.
 */
final class BloomBuild {
  /** A filter up to this size is too small to be worth sharing out. */
  private static final int SMALL_BYTES = 1 << 20;

  private static final int BUCKETS_PER_CORE = 8;

  private static final int BYTES = 0;
  private static final int SET_BITS = 1;
  private static final int CHECKSUMS = 2;

  private BloomBuild() {}

  static Build run(
      BuildInput input,
      BloomPlan plan,
      Metadata metadata,
      List<FilterFile> bases,
      Destination target)
      throws IOException {
    if (plan.bytes() / plan.segments() > RemoteWords.FETCH_BYTES) {
      throw new IllegalArgumentException(
          "a plan with no segments can have up to %d bytes on Spark, got %d; use BloomPlan.classic"
              .formatted(RemoteWords.FETCH_BYTES, plan.bytes()));
    }
    if (plan.bytes() <= SMALL_BYTES || (bases.isEmpty() && mergesCopies(plan, input.tasks()))) {
      LongBuffer words = mergeCopies(input, plan);
      FilterStats stats = review(plan, bases, List.of(finish(words, 0, bases)));
      WordSource source = (from, into) -> into.put(words.slice((int) from, into.remaining()));
      return new Build(
          new BuiltBloom(input.keys(), plan, metadata, stats, source), stats, () -> {});
    }
    Pieces pieces = Pieces.make(fillSegments(input, plan, bases), plan.bytes(), target);
    try {
      FilterStats stats = review(plan, bases, pieces.summaries());
      return new Build(
          pieces instanceof WordSource words
              ? new BuiltBloom(input.keys(), plan, metadata, stats, words)
              : pieces.within(BuiltBloom.frame(input.keys(), plan, metadata)),
          stats,
          pieces::close);
    } catch (IOException | RuntimeException failure) {
      pieces.close();
      throw failure;
    }
  }

  /** Returns whether a copy from each task is little to hold, and less to send than the hashes. */
  private static boolean mergesCopies(BloomPlan plan, int tasks) {
    return plan.bytes() <= RemoteWords.FETCH_BYTES
        && plan.bytes() * tasks <= plan.capacity() * Long.BYTES;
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

  private static JavaRDD<Tuple2<long[], byte[]>> fillSegments(
      BuildInput input, BloomPlan plan, List<FilterFile> bases) {
    long[] numbers = plan.shape();
    int segments = plan.segments();
    int fitting = (int) (RemoteWords.FETCH_BYTES / (plan.bytes() / segments));
    int each = Math.min(fitting, Math.max(1, segments / (BUCKETS_PER_CORE * input.cores())));
    int buckets = (segments + each - 1) / each;
    Geometry geometry = Geometry.of(Shape.of(numbers, 0));
    return new HashShuffle(input, buckets, hash -> (int) geometry.segment(hash) / each)
        .each(
            (number, bucket) -> {
              Shape shape = Shape.of(numbers, 0);
              int from = number * each;
              Segments own = new Segments(shape, from, Math.min(segments, from + each));
              bucket.forEach(own::addEach);
              long[] summary = finish(own.words(), Segments.firstWord(shape, from), bases);
              return List.of(new Tuple2<>(summary, RemoteWords.toBytes(own.words())));
            });
  }

  /** Sets the bases' bits in a piece, and returns its summary. */
  private static long[] finish(LongBuffer words, long firstWord, List<FilterFile> bases)
      throws IOException {
    long[] summary = new long[CHECKSUMS + bases.size()];
    summary[BYTES] = (long) words.limit() * Long.BYTES;
    for (int i = 0; i < bases.size(); i++) {
      long from = bases.get(i).payloadAt() + firstWord * Long.BYTES;
      LongBuffer own = words.duplicate();
      summary[CHECKSUMS + i] =
          PayloadChecksum.read(
              bases.get(i), from, from + summary[BYTES], read -> or(read.asLongBuffer(), own));
    }
    for (int i = 0; i < words.limit(); i++) {
      summary[SET_BITS] += Long.bitCount(words.get(i));
    }
    return summary;
  }

  private static void or(LongBuffer source, LongBuffer target) {
    while (source.hasRemaining()) {
      target.put(target.get(target.position()) | source.get());
    }
  }

  private static FilterStats review(BloomPlan plan, List<FilterFile> bases, List<long[]> pieces) {
    for (int i = 0; i < bases.size(); i++) {
      int checksum = 0;
      for (long[] piece : pieces) {
        checksum = PayloadChecksum.append(checksum, (int) piece[CHECKSUMS + i], piece[BYTES]);
      }
      PayloadChecksum.check(bases.get(i), checksum);
    }
    return plan.statsAt(pieces.stream().mapToLong(piece -> piece[SET_BITS]).sum());
  }
}
