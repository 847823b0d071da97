package dev.bloomery.bloom;

import dev.bloomery.FilterHeader;
import dev.bloomery.FilterStats;
import dev.bloomery.HashedFilter;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A Bloom filter that can be read a piece at a time, wherever it lives: on the heap, in a mapped
 * file or in Redis. That is all that merging from it, packing it and uploading it need, so none of
 * them takes heap in proportion to its size.
 *
 * @param <K> the type of the keys
 */
public interface BloomView<K> extends HashedFilter<K>, NativeFilter<K> {
  /** Returns the filter's size and shape. */
  BloomPlan plan();

  /**
   * Fills what remains of a buffer with the filter's words from index {@code from} on. Bit {@code
   * i} is bit {@code i % 64} of word {@code i / 64}. The words hold at least the keys whose add had
   * returned before this call.
   *
   * @throws IndexOutOfBoundsException if that would pass {@link BloomPlan#words()}
   */
  void readWords(long from, LongBuffer target);

  /**
   * Returns a view for a read that takes several calls. A filter in Redis can be rebuilt to another
   * size between two of them; its pinned view keeps one plan, and gives that generation's words or
   * fails. A filter whose plan cannot change returns itself.
   */
  default BloomView<K> pinned() {
    return this;
  }

  @Override
  default FilterHeader header() {
    return BloomCodec.imageOf(this).header();
  }

  @Override
  default void save(OutputStream out) throws IOException {
    BloomCodec.imageOf(this).write(out);
  }

  /**
   * Like {@link #stats()}, from at most 64 KiB of the filter, so it takes the same short time at
   * any size. Keys spread evenly, and at capacity the estimate of their number is within 2% of what
   * {@code stats()} gives. At a fraction f of the capacity, divide the 2% by the square root of f.
   * A filter counts as over its capacity once it is more than that 2% over.
   */
  default FilterStats sampleStats() {
    BloomView<K> pinned = pinned();
    BloomPlan plan = pinned.plan();
    long[] sample = new long[(int) Math.min(plan.words(), (64 << 10) / Long.BYTES)];
    pinned.readWords(0, LongBuffer.wrap(sample));
    long set = Arrays.stream(sample).map(Long::bitCount).sum();
    if (sample.length == plan.words()) {
      return plan.statsAt(set);
    }
    FilterStats scaled = plan.statsAt(Math.round((double) set / sample.length * plan.words()));
    return new FilterStats(
        scaled.capacity(),
        scaled.rate(),
        scaled.bits(),
        scaled.fill(),
        scaled.estimatedKeys(),
        scaled.currentRate(),
        scaled.overCapacity() && scaled.estimatedKeys() > 1.02 * scaled.capacity());
  }

  /**
   * Returns a live view of the keys of several filters, with the first one's plan and notes and the
   * {@linkplain Metadata#exceptions exceptions} of all. Saving or uploading it merges them without
   * holding any of them whole.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   */
  static <K> BloomView<K> union(List<? extends BloomView<K>> filters) {
    return Union.of(List.copyOf(filters));
  }
}
