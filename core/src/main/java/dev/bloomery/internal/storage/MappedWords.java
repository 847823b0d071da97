package dev.bloomery.internal.storage;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Little-endian words in a file, mapped 1 GiB at a time. Unmapping is left to the collector,
 * because a thread that touched a mapping after a forced unmap would crash the JVM.
 */
public final class MappedWords implements Words {
  private static final int PAGE_SHIFT = 27;
  private static final int PAGE_WORDS = 1 << PAGE_SHIFT;

  private final MappedByteBuffer[] pages;
  private final long size;

  /** Maps {@code size} words from a byte position on. The channel may be closed afterwards. */
  public MappedWords(FileChannel file, FileChannel.MapMode mode, long position, long size)
      throws IOException {
    this.size = size;
    this.pages = new MappedByteBuffer[(int) ((size + PAGE_WORDS - 1) >>> PAGE_SHIFT)];
    for (int page = 0; page < pages.length; page++) {
      long first = (long) page << PAGE_SHIFT;
      long words = Math.min(PAGE_WORDS, size - first);
      pages[page] = file.map(mode, position + first * Long.BYTES, words * Long.BYTES);
      pages[page].order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long get(long index) {
    return pages[(int) (index >>> PAGE_SHIFT)].getLong(offset(index));
  }

  @Override
  public void set(long index, long word) {
    pages[(int) (index >>> PAGE_SHIFT)].putLong(offset(index), word);
  }

  @Override
  public long @Nullable [] array() {
    return null;
  }

  @Override
  public void copyTo(long from, LongBuffer target) {
    while (target.hasRemaining()) {
      target.put(get(from++));
    }
  }

  @Override
  public long fetch(long[] indexes, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += get(indexes[i]);
    }
    return sum;
  }

  @Override
  public LongBuffer[] pages() {
    return Arrays.stream(pages).map(MappedByteBuffer::asLongBuffer).toArray(LongBuffer[]::new);
  }

  @Override
  public int pageShift() {
    return PAGE_SHIFT;
  }

  /** Writes changed pages to the disk. */
  public void force() {
    for (MappedByteBuffer page : pages) {
      page.force();
    }
  }

  private static int offset(long index) {
    return ((int) index & (PAGE_WORDS - 1)) * Long.BYTES;
  }
}
