package dev.bloomery.growing;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.math.Limits;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * What a growing filter holds at one moment, as its file's header states it.
 *
 * @param removable whether every add has stored a copy
 * @param pageWords the words of all the pages
 * @param slots the entries of all the pages
 * @param overflowing the prefixes that have more copies than slots
 */
record GrowingShape(
    boolean removable, int pages, long pageWords, long slots, int overflowing, Quotas quotas) {

  /** A prefix's bits, its length, and its further copies. */
  static final int OVERFLOW_WORDS = 3;

  private static final int FIELDS = 6;

  /** On the heap: an array's header, and the reference to it. */
  private static final int PAGE_OVERHEAD_BITS = 20 * Byte.SIZE;

  /** On the heap: a tree's node, its key and its count. */
  private static final int OVERFLOW_BITS = 88 * Byte.SIZE;

  /** Reads a header's shape, or refuses it. */
  static GrowingShape of(Header header) {
    long[] shape = header.shape(FIELDS + Quotas.SHARES);
    double rate = header.summary().rate();
    Limits.checkCapacity(header.summary().capacity());
    long shortest =
        Limits.checkRange(
            "shortest prefix", shape[0], Page.BUCKET_BITS + 1, Quotas.shortestFor(rate));
    Quotas quotas =
        new Quotas(rate, (int) shortest).holding(Arrays.copyOfRange(shape, FIELDS, shape.length));
    long pages = Limits.checkRange("page count", shape[2], Directory.MIN_PAGES, quotas.mostPages());
    return new GrowingShape(
        Limits.checkCode("removal mode", shape[1], 2) == 0,
        (int) pages,
        Limits.checkRange("page words", shape[3], pages, pages * Character.MAX_VALUE),
        Limits.checkRange("slot count", shape[4], 0, pages * Page.MAX_ENTRIES),
        (int) Limits.checkRange("overflow count", shape[5], 0, Limits.MAX_ARRAY),
        quotas);
  }

  /** Returns the shape to expect after so many distinct keys. */
  static GrowingShape expected(Quotas empty, long keys) {
    long wanted = (keys + GrowingTable.SPLIT_LOAD - 1) / GrowingTable.SPLIT_LOAD;
    int pages = (int) Math.min(empty.mostPages(), Math.max(Directory.MIN_PAGES, wanted));
    Quotas quotas = empty.after(keys);
    int depth = Directory.depthOf(pages);
    int unsplit = (2 << depth) - pages;
    double words =
        unsplit * expectedWords(keys, quotas.longest(), depth)
            + (pages - unsplit) * expectedWords(keys, quotas.longest(), depth + 1);
    return new GrowingShape(true, pages, (long) words, keys, 0, quotas);
  }

  /** On average a group leaves half a grain unused, and an array half a step. */
  private static double expectedWords(long keys, int length, int depth) {
    double entries = Math.scalb((double) keys, -depth);
    int width = length - depth - Page.BUCKET_BITS + 1;
    double bits = entries * (width + 1) + Page.GROUPS * Page.unaryBits(0);
    double unused = Page.grain(width) * (Page.GROUPS + Page.STEP) / 2.0;
    return Page.HEADER_WORDS + bits / Long.SIZE + unused;
  }

  long[] numbers() {
    LongStream fields =
        LongStream.of(quotas.shortest(), removable ? 0 : 1, pages, pageWords, slots, overflowing);
    return LongStream.concat(fields, Arrays.stream(quotas.held())).toArray();
  }

  long payloadWords() {
    return pages + pageWords + (long) OVERFLOW_WORDS * overflowing;
  }

  /** Returns the memory that the filter takes on the heap. */
  long bits() {
    return pageWords * Long.SIZE
        + (long) pages * PAGE_OVERHEAD_BITS
        + (long) overflowing * OVERFLOW_BITS;
  }

  FilterStats stats(double rate) {
    long capacity = Math.max(slots, (long) pages * GrowingTable.SPLIT_LOAD);
    double current = quotas.currentRate();
    // Keys that matched another's prefix have none of their own. The rate rose to this from 0.
    long keys = Math.round(Arrays.stream(quotas.held()).sum() / (1 - current / 2));
    return new FilterStats(capacity, rate, bits(), (double) slots / capacity, keys, current, false);
  }
}
