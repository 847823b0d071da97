package dev.bloomery.compressed;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * A range coder, as Mitzenmacher proposes in "Compressed Bloom Filters" (IEEE/ACM ToN 10(5), 2002).
 * The output is one long fraction, most significant byte first, and each input byte narrows the
 * interval that the fraction lies in, in proportion to its chance.
 *
 * <p>{@code low} and {@code range} are the unsigned 64 bits of that interval that follow the bytes
 * already written. The range stays at 2^56 or above, so rounding wastes under 2^-24 bits a byte.
 */
final class RangeEncoder {

  static final int TOP_BYTE_SHIFT = Long.SIZE - Byte.SIZE;

  private final ByteModel model;
  private final CodeBuffer code;

  // A carry can still reach the last byte that is not 0xFF, so that and those after it wait here.
  private int waiting = -1;
  private long waitingOnes;

  private long low;
  private long range = -1;

  RangeEncoder(ByteModel model, CodeBuffer code) {
    this.model = model;
    this.code = code;
  }

  /** Codes a word's bytes, least significant first. */
  void put(long word) {
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      int value = (int) (word >>> shift) & 0xFF;
      long unit = range >>> ByteModel.PRECISION;
      long offset = unit * model.start(value);
      low += offset;
      if (Long.compareUnsigned(low, offset) < 0) {
        carry();
      }
      for (range = unit * model.chance(value); range >>> TOP_BYTE_SHIFT == 0; range <<= Byte.SIZE) {
        emitTopByte();
      }
    }
  }

  /** Ends the code and returns its pages. */
  List<ByteBuffer> finish() {
    for (int i = 0; i < Long.BYTES; i++) {
      emitTopByte();
    }
    release(0);
    return code.finish();
  }

  private void emitTopByte() {
    int top = (int) (low >>> TOP_BYTE_SHIFT);
    low <<= Byte.SIZE;
    if (top == 0xFF && waiting >= 0) {
      waitingOnes++;
    } else {
      release(0);
      waiting = top;
    }
  }

  /** Adds one to what was emitted. The interval only narrows, so no later carry reaches as far. */
  private void carry() {
    release(1);
    waiting = -1;
  }

  private void release(int carry) {
    if (waiting >= 0) {
      code.put(waiting + carry);
    }
    for (; waitingOnes > 0; waitingOnes--) {
      code.put(0xFF + carry);
    }
  }
}
