package dev.bloomery.spark.internal.build;

import dev.bloomery.FilterStats;
import dev.bloomery.Metadata;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.parts.BuiltPart;
import dev.bloomery.internal.parts.DistinctHashes;
import dev.bloomery.internal.parts.HashRange;
import dev.bloomery.internal.parts.HashSource;
import dev.bloomery.internal.parts.Part;
import dev.bloomery.internal.parts.PartedKind;
import dev.bloomery.internal.parts.RangeSplitter;
import dev.bloomery.internal.registry.Registry;
import dev.bloomery.spark.internal.store.Destination;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * Builds a {@link PartedKind}. A bucket is a range of hashes that is wider than a part, so its task
 * holds whole parts. The buckets are read twice: to count the keys, and then to solve the parts.
 */
final class PartsBuild {
  /** Far enough over a part that chance takes no bucket under one. */
  private static final double FEWEST_IN_BUCKET = 1.1 * Part.MAX_KEYS;

  private PartsBuild() {}

  static Build run(
      BuildInput input, FilterVariant variant, double rate, Metadata metadata, Destination target)
      throws IOException {
    double estimate = input.estimateKeys();
    int depth = Math.max(0, Math.getExponent(estimate / FEWEST_IN_BUCKET));
    while (true) {
      HashShuffle shuffle = shuffle(input, depth);
      int expected = Math.toIntExact((long) estimate >> depth);
      List<Part> parts = count(shuffle, depth, expected);
      int widest = parts.stream().mapToInt(part -> part.range().depth()).min().orElseThrow();
      if (widest >= depth) {
        long keys = parts.stream().mapToLong(Part::keys).sum();
        long bytes = FilterPlan.of(variant, Math.max(1, keys), rate).bytes();
        Pieces pieces =
            Pieces.make(
                solve(shuffle, depth, expected, parts, variant.name(), keys, rate), bytes, target);
        return built(
            variant, new Spec<>(variant.kind(), input.keys(), keys, rate, metadata), pieces);
      }
      // The hashes are so uneven that a part spans buckets.
      depth = widest;
    }
  }

  private static HashShuffle shuffle(BuildInput input, int depth) {
    return new HashShuffle(input, 1 << depth, hash -> bucketOf(hash, depth));
  }

  private static int bucketOf(long hash, int depth) {
    return (int) (hash >>> 1 >>> (Long.SIZE - 1 - depth));
  }

  /** Parts come back as bare numbers, since Kryo cannot read a record. */
  private static List<Part> count(HashShuffle shuffle, int depth, int expected) {
    HashShuffle.Task<long[]> census =
        (number, bucket) -> {
          HashSource held = new HeldHashes(bucket, expected);
          return RangeSplitter.count(HashRange.numbered(number, depth), held, new DistinctHashes())
              .stream()
              .map(part -> new long[] {part.range().first(), part.range().depth(), part.keys()})
              .toList();
        };
    return RangeSplitter.join(
        shuffle.each(census).collect().stream()
            .map(part -> new Part(new HashRange(part[0], (int) part[1]), (int) part[2]))
            .toList());
  }

  private static JavaRDD<Tuple2<long[], byte[]>> solve(
      HashShuffle shuffle,
      int depth,
      int expected,
      List<Part> parts,
      String variant,
      long keys,
      double rate) {
    long[] firsts = parts.stream().mapToLong(part -> part.range().first()).toArray();
    int[] depths = parts.stream().mapToInt(part -> part.range().depth()).toArray();
    return shuffle.each(
        (number, bucket) -> {
          HashSource held = new HeldHashes(bucket, expected);
          PartedKind.Solver solver = kindOf(FilterVariant.named(variant)).solver(keys, rate);
          List<Tuple2<long[], byte[]>> pieces = new ArrayList<>();
          for (int i = 0; i < firsts.length; i++) {
            if (bucketOf(firsts[i], depth) == number) {
              pieces.add(solve(solver, new HashRange(firsts[i], depths[i]), held));
            }
          }
          return pieces;
        });
  }

  private static Tuple2<long[], byte[]> solve(
      PartedKind.Solver solver, HashRange range, HashSource source) throws IOException {
    BuiltPart part = solver.build(range, source);
    return new Tuple2<>(part.outline(), RemoteWords.toBytes(LongBuffer.wrap(part.words())));
  }

  private static Build built(FilterVariant variant, Spec<?> spec, Pieces pieces)
      throws IOException {
    PartedKind kind = kindOf(variant);
    long keys = spec.capacity();
    double rate = FilterPlan.of(variant, Math.max(1, keys), spec.rate()).rateAt(keys);
    // Such a filter is sized to its keys, so it is full.
    FilterStats stats =
        new FilterStats(keys, spec.rate(), pieces.words() * Long.SIZE, 1, keys, rate);
    return new Build(
        pieces.within((out, words) -> kind.write(out, spec, pieces.summaries(), words)),
        stats,
        pieces::close);
  }

  private static PartedKind kindOf(FilterVariant variant) {
    return (PartedKind) Registry.named(variant.name());
  }
}
