package dev.bloomery.bitmap;

import dev.bloomery.FilterFullException;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Spec;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a bitmap, by number. A page is made when it is first needed and then stays where it
 * is, so readers take no lock and growth loses no write. Pages hang in groups from a directory,
 * which keeps the cost of one far index to at most 16 KiB for its group and 256 KiB for the rest.
 */
final class Pages {
  static final VarHandle WORD = MethodHandles.arrayElementVarHandle(long[].class);

  static final int PAGE_SHIFT = 12;
  static final int PAGE_WORDS = (1 << PAGE_SHIFT) / Long.SIZE;
  static final int MAX_PAGES = 1 << 28;
  static final int NONE = -1;

  private static final int GROUP_SHIFT = 12;
  private static final int GROUP_PAGES = 1 << GROUP_SHIFT;
  private static final int PAGE_BYTES = PAGE_WORDS * Long.BYTES + 16;

  private static final VarHandle GROUP = MethodHandles.arrayElementVarHandle(long[][][].class);
  private static final VarHandle PAGE = MethodHandles.arrayElementVarHandle(long[][].class);

  private volatile long[][][] groups = new long[1][][];
  private long bytes;

  long @Nullable [] find(int number) {
    long[][] group = group(number >>> GROUP_SHIFT);
    int place = number % GROUP_PAGES;
    return group == null || place >= group.length ? null : (long[]) PAGE.getAcquire(group, place);
  }

  /** Returns a page, making it if need be. */
  long[] get(int number) {
    long[] page = find(number);
    return page != null ? page : make(number);
  }

  /** Returns the number of the first page at or after this one, or {@link #NONE}. */
  int next(int from) {
    for (int number = from; number >>> GROUP_SHIFT < groups.length; number++) {
      if (group(number >>> GROUP_SHIFT) == null) {
        number |= GROUP_PAGES - 1;
      } else if (find(number) != null) {
        return number;
      }
    }
    return NONE;
  }

  /** Returns the numbers of all pages, in order. */
  IntStream numbers() {
    return IntStream.iterate(next(0), number -> number != NONE, number -> next(number + 1));
  }

  private long @Nullable [][] group(int index) {
    long[][][] all = groups;
    return index < all.length ? (long[][]) GROUP.getAcquire(all, index) : null;
  }

  private synchronized long[] make(int number) {
    long[] page = find(number);
    if (page != null) {
      return page;
    }
    int index = number >>> GROUP_SHIFT;
    long[][] group = group(index);
    int had = group == null ? 0 : group.length;
    int needed = Math.max(had, Integer.highestOneBit(2 * (number % GROUP_PAGES) + 1));
    reserve(PAGE_BYTES + (needed - had) * Integer.BYTES);
    if (group == null || needed > had) {
      if (index >= groups.length) {
        groups = Arrays.copyOf(groups, 2 * Integer.highestOneBit(index));
      }
      group = group == null ? new long[needed][] : Arrays.copyOf(group, needed);
      GROUP.setRelease(groups, index, group);
    }
    page = new long[PAGE_WORDS];
    PAGE.setRelease(group, number % GROUP_PAGES, page);
    return page;
  }

  private void reserve(int more) {
    // Small objects fill a heap to the last byte, so stop while the program can still report it.
    long heap = Runtime.getRuntime().maxMemory();
    if (bytes + more > heap / 4 * 3) {
      throw new FilterFullException(
          "the bitmap has grown to "
              + (bytes >>> 20)
              + " MiB of a "
              + (heap >>> 20)
              + " MiB heap; raise -Xmx, or keep scattered numbers in another kind of filter");
    }
    bytes += more;
  }

  FileImage image(Spec<?> spec) {
    int[] numbers = used();
    return new FileImage(
        spec,
        new long[] {numbers.length},
        (1L + PAGE_WORDS) * Long.BYTES * numbers.length,
        payload -> {
          for (int number : numbers) {
            payload.putLong(number);
            payload.putLongs(get(number));
          }
        });
  }

  /** Returns the numbers of the pages that have a bit set. */
  int[] used() {
    return numbers().filter(number -> countIn(number) > 0).toArray();
  }

  int countIn(int number) {
    long[] page = get(number);
    int count = 0;
    for (int word = 0; word < PAGE_WORDS; word++) {
      count += Long.bitCount(read(page, word));
    }
    return count;
  }

  /** Reads a word that other threads may be changing. */
  static long read(long[] page, int word) {
    return (long) WORD.getVolatile(page, word);
  }
}
