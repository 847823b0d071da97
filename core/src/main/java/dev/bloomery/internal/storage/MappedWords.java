package dev.bloomery.internal.storage;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Little-endian words in a file, mapped 1 GiB at a time. Unmapping is left to the collector,
 * because a thread that touched a mapping after a forced unmap would crash the JVM.
 */
public final class MappedWords implements Words {
  private static final int FILE_PAGE_SHIFT = 27;

  /** Maps the pages. */
  public interface Mapper {
    /** Returns so many bytes, from an offset after the first word. */
    MappedByteBuffer map(long offset, int bytes) throws IOException;
  }

  private final MappedByteBuffer[] pages;
  private final long size;
  private final int pageShift;

  /** Maps {@code size} words from a byte position on. The channel may be closed afterwards. */
  public MappedWords(FileChannel file, FileChannel.MapMode mode, long position, long size)
      throws IOException {
    this(size, FILE_PAGE_SHIFT, (offset, bytes) -> file.map(mode, position + offset, bytes));
  }

  /** Maps {@code size} words in pages of {@code 1 << pageShift}. */
  public MappedWords(long size, int pageShift, Mapper mapper) throws IOException {
    this.size = size;
    this.pageShift = pageShift;
    this.pages = new MappedByteBuffer[(int) ((size + (1L << pageShift) - 1) >>> pageShift)];
    for (int page = 0; page < pages.length; page++) {
      long first = (long) page << pageShift;
      int words = (int) Math.min(1L << pageShift, size - first);
      pages[page] = mapper.map(first * Long.BYTES, words * Long.BYTES);
      pages[page].order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long get(long index) {
    return pages[(int) (index >>> pageShift)].getLong(offset(index));
  }

  @Override
  public void set(long index, long word) {
    pages[(int) (index >>> pageShift)].putLong(offset(index), word);
  }

  @Override
  public long @Nullable [] array() {
    return null;
  }

  @Override
  public void copyTo(long from, LongBuffer target) {
    Objects.checkFromIndexSize(from, target.remaining(), size);
    while (target.hasRemaining()) {
      LongBuffer page = pages[(int) (from >>> pageShift)].asLongBuffer();
      int first = offset(from) / Long.BYTES;
      int count = Math.min(target.remaining(), page.limit() - first);
      target.put(page.slice(first, count));
      from += count;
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
    return pageShift;
  }

  /** Writes changed pages to the disk. */
  public void force() {
    for (MappedByteBuffer page : pages) {
      page.force();
    }
  }

  private int offset(long index) {
    return ((int) index & ((1 << pageShift) - 1)) * Long.BYTES;
  }
}
