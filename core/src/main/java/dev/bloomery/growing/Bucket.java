package dev.bloomery.growing;

/** A writer's cursor on one bucket of a {@link Page}. After a change it must seek again. */
final class Bucket {
  private int width;
  private int group;
  private int start;
  private int end;

  /** The position of the one that opens the bucket. */
  private int marker;

  /** The entries of the group that lie in earlier buckets. */
  private int earlier;

  private int size;

  /** Moves to the bucket of a key or an entry. */
  void seek(long[] page, long key) {
    width = Page.width(page[0]);
    group = Page.groupOf(key);
    start = Page.start(page, group);
    end = Page.start(page, group + 1);
    marker = Bits.select(page, start, Page.bucketOf(key));
    earlier = marker - start * Long.SIZE - Page.bucketOf(key);
    size = Bits.zerosFrom(page, marker + 1);
  }

  /** Returns the longest entry that begins a key, or 0 if there is none. */
  long longestMatch(long[] page, long key) {
    long wanted = Page.slotOf(key, width);
    long ends = 0;
    for (int i = 0; i < size; i++) {
      long slot = slot(page, i);
      long last = Long.lowestOneBit(slot);
      if ((slot ^ wanted) < 2 * last) {
        ends |= last;
      }
    }
    return ends == 0
        ? 0
        : Page.entry(key, Page.BUCKET_BITS + width - 1 - Long.numberOfTrailingZeros(ends));
  }

  /** Returns how often the bucket holds an entry that fits its slots. */
  int copiesOf(long[] page, long entry) {
    long slot = Page.slotOf(entry, width);
    return countBelow(page, slot + 1) - countBelow(page, slot);
  }

  /** Returns the page with an entry that fits its slots. It may be a new array. */
  long[] insert(long[] page, long entry) {
    long slot = Page.slotOf(entry, width);
    int index = countBelow(page, slot);
    int entries = Page.groupSize(page, start);
    int unaryEnd = start * Long.SIZE + Page.unaryBits(entries);
    long[] changed = page;
    if (start + Page.groupWords(entries + 1, width) > end) {
      changed = Page.open(page, group, unaryEnd);
      end += Page.grain(width);
    }
    Bits.shiftUp(changed, marker + 1, unaryEnd + 1, 1);
    Bits.shiftDown(changed, end * Long.SIZE - (entries + 1) * width, slotAt(index) + width, width);
    Bits.put(changed, slotAt(index), slot);
    Page.addToSize(changed, 1);
    return changed;
  }

  /** Returns the page without one copy of an entry that it holds. It may be a new array. */
  long[] delete(long[] page, long entry) {
    int index = countBelow(page, Page.slotOf(entry, width));
    int entries = Page.groupSize(page, start);
    int unaryEnd = start * Long.SIZE + Page.unaryBits(entries);
    Bits.shiftDown(page, marker + 1, unaryEnd, 1);
    Bits.shiftUp(page, end * Long.SIZE - entries * width, slotAt(index) + width, width);
    Page.addToSize(page, -1);
    return start + Page.groupWords(entries - 1, width) < end
        ? Page.close(page, group, unaryEnd - 1)
        : page;
  }

  private int countBelow(long[] page, long slot) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      count += (int) ((slot(page, i) - slot) >>> 63);
    }
    return count;
  }

  private long slot(long[] page, int index) {
    return Bits.get(page, slotAt(index), width);
  }

  private int slotAt(int index) {
    return end * Long.SIZE - (earlier + index + 1) * width;
  }
}
