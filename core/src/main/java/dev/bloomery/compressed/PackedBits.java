package dev.bloomery.compressed;

import dev.bloomery.FilterFormatException;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.format.PayloadReader;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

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
    BloomPlan plan, boolean delta, long fill, long baseDigest, long digest, List<byte[]> code) {
  static final int SHAPE_LENGTH = BloomPlan.SHAPE_LENGTH + 4;

  /** The base of a whole filter. */
  static final LongUnaryOperator ZEROS = index -> 0;

  /** The rarest byte takes 31 bits, so no encoder writes more than this for each. */
  private static final int WORST_EXPANSION = 4;

  static PackedBits encode(
      BloomPlan plan, boolean delta, LongUnaryOperator words, LongUnaryOperator base) {
    long count = plan.words();
    long set = 0;
    for (long i = 0; i < count; i++) {
      set += Long.bitCount(words.applyAsLong(i) ^ base.applyAsLong(i));
    }
    long fill = Math.round((double) set / (count * Long.SIZE) * ByteModel.TOTAL);
    RangeEncoder encoder = new RangeEncoder(new ByteModel(fill));
    Digest digest = new Digest();
    Digest baseDigest = new Digest();
    // Code and digests share one reading of each word, so they agree even while others add.
    for (long i = 0; i < count; i++) {
      encoder.put(digest.pass(words.applyAsLong(i)) ^ baseDigest.pass(base.applyAsLong(i)));
    }
    return new PackedBits(plan, delta, fill, baseDigest.value(), digest.value(), encoder.finish());
  }

  static PackedBits read(
      long[] shape, long capacity, double rate, PayloadReader payload, long maxBytes)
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
    boolean delta = Limits.checkRange("delta flag", shape[4], 0, 1) == 1;
    long fill = Limits.checkRange("fill", shape[5], 0, ByteModel.TOTAL);
    long longestCode = WORST_EXPANSION * plan.bytes() + Long.BYTES;
    Limits.checkRange("code size", payload.remaining(), Long.BYTES, longestCode);
    List<byte[]> code = new ArrayList<>();
    while (payload.remaining() > 0) {
      code.add(payload.getBytes(Math.min(payload.remaining(), RangeEncoder.PAGE_BYTES)));
    }
    return new PackedBits(plan, delta, fill, shape[6], shape[7], code);
  }

  long[] shape() {
    LongStream coding = LongStream.of(delta ? 1 : 0, fill, baseDigest, digest);
    return LongStream.concat(LongStream.of(plan.shape()), coding).toArray();
  }

  long codeBytes() {
    return code.stream().mapToLong(page -> page.length).sum();
  }

  void write(PayloadWriter payload) throws IOException {
    for (byte[] page : code) {
      payload.putBytes(page, 0, page.length);
    }
  }

  RangeDecoder decoder() {
    return new RangeDecoder(new ByteModel(fill), code);
  }
}
