package dev.bloomery.internal.mapped;

import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.BloomStore;
import dev.bloomery.internal.storage.WordSource;
import dev.bloomery.internal.storage.Words;
import java.nio.LongBuffer;
import java.util.function.LongBinaryOperator;

/** A Bloom filter's bits in a file: they can be closed, and their file is watched. */
public final class MappedBits implements BloomStore {
  private final BloomBits bits;
  private final MappedFile file;
  private final Runnable beforeChange;
  private volatile boolean closed;

  /** Takes bits that are backed by a file, and what must be done before they are changed. */
  public MappedBits(BloomBits bits, MappedFile file, Runnable beforeChange) {
    this.bits = bits;
    this.file = file;
    this.beforeChange = beforeChange;
  }

  @Override
  public boolean contains(long hash) {
    checkOpen();
    boolean found = bits.contains(hash);
    file.glance();
    return found;
  }

  @Override
  public void containsEach(long[] hashes, int from, int to, boolean[] answers) {
    read(() -> bits.containsEach(hashes, from, to, answers));
  }

  @Override
  public boolean add(long hash) {
    checkOpen();
    beforeChange.run();
    file.glance();
    return bits.add(hash);
  }

  @Override
  public void addEach(long[] hashes, int from, int to, boolean[] answers) {
    change(() -> bits.addEach(hashes, from, to, answers));
  }

  @Override
  public void copyTo(long from, LongBuffer target) {
    read(() -> bits.copyTo(from, target));
  }

  @Override
  public long word(long index) {
    checkOpen();
    long word = bits.word(index);
    file.glance();
    return word;
  }

  @Override
  public void combine(WordSource other, LongBinaryOperator operator) {
    change(() -> bits.combine(other, operator));
  }

  @Override
  public long bitCount() {
    long[] count = {0};
    read(() -> count[0] = bits.bitCount());
    return count[0];
  }

  /** Refuses any use after {@link #close}. */
  public void checkOpen() {
    if (closed) {
      throw Words.closed();
    }
  }

  /**
   * Waits for the adds at work and refuses all later calls. Returns false if it had done so before.
   */
  public synchronized boolean close() {
    if (closed) {
      return false;
    }
    closed = true;
    bits.close();
    return true;
  }

  private void change(Runnable work) {
    checkOpen();
    beforeChange.run();
    read(work);
  }

  private void read(Runnable work) {
    checkOpen();
    file.watch(work);
  }
}
