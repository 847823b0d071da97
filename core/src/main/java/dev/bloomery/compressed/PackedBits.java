package dev.bloomery.compressed;

import dev.bloomery.FilterFormatException;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.storage.WordCursor;
import dev.bloomery.internal.storage.WordSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A filter's words XOR those of a base, range-coded. A whole filter has a base of zeros.
 *
 * @param plan the filter's plan
 * @param delta whether the base is another filter
 * @param fill the share of coded bits that are set, for the {@link ByteModel}
 * @param baseDigest the {@link Digest} of the base's words
 * @param digest that of the filter's words
 * @param code the pages that the {@link RangeEncoder} wrote
 */
record PackedBits(
    BloomPlan plan, boolean delta, long fill, long baseDigest, long digest, List<ByteBuffer> code) {
  static final int SHAPE_LENGTH = BloomPlan.SHAPE_LENGTH + 4;

  /** The base of a whole filter. */
  static final WordSource ZEROS =
      (from, target) -> {
        while (target.hasRemaining()) {
          target.put(0);
        }
      };

  /** The rarest byte takes 31 bits, so no encoder writes more than this for each. */
  private static final int WORST_EXPANSION = 4;

  static PackedBits encode(BloomPlan plan, boolean delta, WordSource filter, WordSource base) {
    long fill = fill(plan.words(), filter, base);
    WordCursor words = new WordCursor(filter, plan.words());
    WordCursor baseWords = new WordCursor(base, plan.words());
    Digest digest = new Digest();
    Digest baseDigest = new Digest();
    try (CodeBuffer code =
        plan.bytes() <= heapShare() ? CodeBuffer.onHeap() : CodeBuffer.inTemporaryFile()) {
      RangeEncoder encoder = new RangeEncoder(new ByteModel(fill), code);
      // Code and digests share one reading of each word, so they agree even while others add.
      for (long left = plan.words(); left > 0; left--) {
        encoder.put(digest.pass(words.next()) ^ baseDigest.pass(baseWords.next()));
      }
      return new PackedBits(
          plan, delta, fill, baseDigest.value(), digest.value(), encoder.finish());
    }
  }

  /** Returns the size of a filter that leaves room on the heap for a base and for its code. */
  static long heapShare() {
    return Runtime.getRuntime().maxMemory() / 3;
  }

  private static long fill(long count, WordSource filter, WordSource base) {
    WordCursor words = new WordCursor(filter, count);
    WordCursor baseWords = new WordCursor(base, count);
    long set = 0;
    for (long left = count; left > 0; left--) {
      set += Long.bitCount(words.next() ^ baseWords.next());
    }
    return Math.round((double) set / (count * Long.SIZE) * ByteModel.TOTAL);
  }

  static PackedBits read(long[] shape, long capacity, double rate, Payload payload, long maxBytes)
      throws IOException {
    BloomPlan plan = BloomPlan.fromShape(shape, 0, capacity, rate);
    if (plan.bytes() > maxBytes) {
      throw new FilterFormatException(
          "the filter unpacks to "
              + plan.bytes()
              + " bytes, and the limit is "
              + maxBytes
              + "; if you trust it, raise the limit or the heap (-Xmx)");
    }
    boolean delta = Limits.checkCode("way of packing", shape[4], 2) == 1;
    long fill = Limits.checkRange("fill", shape[5], 0, ByteModel.TOTAL);
    long longestCode = WORST_EXPANSION * plan.bytes() + Long.BYTES;
    Limits.checkRange("code size", payload.remaining(), Long.BYTES, longestCode);
    List<ByteBuffer> code = new ArrayList<>();
    while (payload.remaining() > 0) {
      int page = payload.inPlace() ? CodeBuffer.MAPPED_PAGE_BYTES : CodeBuffer.HEAP_PAGE_BYTES;
      code.add(payload.getBytes(Math.min(payload.remaining(), page)));
    }
    return new PackedBits(plan, delta, fill, shape[6], shape[7], code);
  }

  long[] shape() {
    return Shape.of(plan.shape(), 0).numbers(delta ? 1 : 0, fill, baseDigest, digest);
  }

  long codeBytes() {
    return code.stream().mapToLong(ByteBuffer::limit).sum();
  }

  void write(PayloadWriter payload) throws IOException {
    for (ByteBuffer page : code) {
      payload.putBytes(page);
    }
  }
}
