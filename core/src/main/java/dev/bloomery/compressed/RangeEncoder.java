package dev.bloomery.compressed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A range coder. The output is one long fraction, most significant byte first, and each input byte
 * narrows the interval that the fraction lies in, in proportion to its chance.
 *
 * <p>{@code low} and {@code range} are the unsigned 64 bits of that interval that follow the bytes
 * already written. The range stays at 2^56 or above, so rounding wastes under 2^-24 bits a byte.
 */
final class RangeEncoder {
  /** The code is kept in pages, since it can be longer than an array. */
  static final int PAGE_BYTES = 1 << 16;

  static final int TOP_BYTE_SHIFT = Long.SIZE - Byte.SIZE;

  private final ByteModel model;
  private final List<byte[]> pages = new ArrayList<>();
  private byte[] page = new byte[0];
  private int used;
  private long low;
  private long range = -1;

  RangeEncoder(ByteModel model) {
    this.model = model;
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
  List<byte[]> finish() {
    for (int i = 0; i < Long.BYTES; i++) {
      emitTopByte();
    }
    pages.set(pages.size() - 1, Arrays.copyOf(page, used));
    return pages;
  }

  private void emitTopByte() {
    if (used == page.length) {
      page = new byte[PAGE_BYTES];
      pages.add(page);
      used = 0;
    }
    page[used++] = (byte) (low >>> TOP_BYTE_SHIFT);
    low <<= Byte.SIZE;
  }

  /** Adds one to what was written. The fraction is below 1, so this stops before the start. */
  private void carry() {
    long at = (pages.size() - 1L) * PAGE_BYTES + used - 1;
    while (++pages.get((int) (at / PAGE_BYTES))[(int) (at % PAGE_BYTES)] == 0) {
      at--;
    }
  }
}
