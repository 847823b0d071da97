package dev.bloomery.compat;

import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The bits of every foreign Bloom filter: bit {@code i} is bit {@code i % 64} of word {@code i /
 * 64}. The formats differ only in the byte order of the words. Writers must exclude each other.
 */
final class BitArray {
  static final int BUFFER_BYTES = 64 << 10;

  private final HeapWords words;
  private long changes;

  BitArray(HeapWords words) {
    this.words = words;
  }

  static BitArray allocate(long bits) {
    return new BitArray(HeapWords.allocate(Words.forBits(bits)));
  }

  boolean get(long bit) {
    return (words.get(bit >>> 6) & 1L << bit) != 0;
  }

  void set(long bit) {
    long word = words.get(bit >>> 6);
    changes += ~word >>> bit & 1;
    words.set(bit >>> 6, word | 1L << bit);
  }

  /** Returns how often {@link #set} has turned a bit on. */
  long changes() {
    return changes;
  }

  long count() {
    return words.bitCount();
  }

  /** Returns the index of the highest set bit plus one, or {@code least} if that is more. */
  long length(long least) {
    for (long i = words.size() - 1; i >= least / Long.SIZE; i--) {
      long word = words.get(i);
      if (word != 0) {
        return Math.max(least, (i + 1) * Long.SIZE - Long.numberOfLeadingZeros(word));
      }
    }
    return least;
  }

  /** Clears what follows the first {@code length} bits in their last word. */
  void clearPadding(long length) {
    if (length % Long.SIZE != 0) {
      words.set(length >>> 6, words.get(length >>> 6) & ~(-1L << length));
    }
  }

  /** Returns this array, or a longer copy if it has fewer than so many bits. */
  BitArray withRoomFor(long bits) {
    if (Words.forBits(bits) <= words.size()) {
      return this;
    }
    BitArray longer = allocate(bits);
    longer.or(this);
    return longer;
  }

  /** Excludes writers, which also makes every finished add visible. */
  synchronized BitArray copy() {
    return new BitArray(words.copy());
  }

  void clear() {
    words.clear();
  }

  void or(BitArray other) {
    for (long i = 0, shared = Math.min(words.size(), other.words.size()); i < shared; i++) {
      words.set(i, words.get(i) | other.words.get(i));
    }
  }

  /** Compares the bits. An array may have spare words, which count as equal if they are empty. */
  boolean hasSameBits(BitArray other) {
    for (long i = 0, size = Math.max(words.size(), other.words.size()); i < size; i++) {
      if (wordOrZero(i) != other.wordOrZero(i)) {
        return false;
      }
    }
    return true;
  }

  private long wordOrZero(long index) {
    return index < words.size() ? words.get(index) : 0;
  }

  /** Writes the first so many bytes of the words. */
  void write(OutputStream out, long bytes, ByteOrder order) throws IOException {
    long wholeWords = Words.forBits(bytes * Byte.SIZE) * Long.BYTES;
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, wholeWords)).order(order);
    for (long done = 0; done < bytes; done += BUFFER_BYTES) {
      int chunk = (int) Math.min(BUFFER_BYTES, bytes - done);
      words.copyTo(done / Long.BYTES, buffer.asLongBuffer().limit((chunk + 7) / Long.BYTES));
      out.write(buffer.array(), 0, chunk);
    }
  }
}
