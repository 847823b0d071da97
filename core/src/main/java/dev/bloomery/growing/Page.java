package dev.bloomery.growing;

import java.util.Arrays;

/**
 * The layout of a page: one array of words, the same on the heap as in a file.
 *
 * <p>A <i>key</i> is a hash shifted left past the bits that chose its page. An <i>entry</i> is the
 * first bits of a key, then a one, then zeros. Their first four bits choose among 16 groups, and
 * the next six among a group's 64 buckets. The rest of an entry is stored in a <i>slot</i>.
 *
 * <pre>
 * page:   slot width, entries, 17 word offsets | group 0 | ... | group 15 | spare words
 * group:  1 00 1 1 0 1 ... 1 | unused | ... slot 2, slot 1, slot 0
 * </pre>
 *
 * A group starts with a one for each bucket, followed by a zero for each of the bucket's entries,
 * and a last one. Its slots run backwards from its end, in the order of their entries. It takes
 * whole words, so most adds move bits in one group alone.
 */
final class Page {
  static final int BUCKET_BITS = 10;
  static final int GROUPS = 16;
  static final int GROUP_BUCKETS = 64;
  static final int HEADER_WORDS = 5;

  /**
   * So many entries of any width leave the offsets within 16 bits. Random hashes never get here.
   */
  static final int MAX_ENTRIES = 1 << 16;

  /** At least one bit of a hash chooses the page. */
  static final int MAX_WIDTH = Long.SIZE - BUCKET_BITS;

  private static final int FIELD = 16;
  private static final int OFFSETS_AT = 3 * FIELD;
  private static final long EACH_FIELD = 0x0001000100010001L;

  /** Arrays grow by so many grains: 0.4 bits a key unused, for a copy every 50 adds at 1%. */
  static final int STEP = 8;

  /** For each width, the lowest bit of each slot that fits in 63 bits. */
  private static final long[] LANES = lanes();

  private Page() {}

  /** Returns the entry that has the first bits of a key or of a longer entry. */
  static long entry(long key, int length) {
    long end = Long.MIN_VALUE >>> length;
    return (key & -end) | end;
  }

  /** Returns how many bits of its key an entry has. */
  static int lengthOf(long entry) {
    return Long.SIZE - 1 - Long.numberOfTrailingZeros(entry);
  }

  /** Returns the width of the narrowest slot that holds an entry. */
  static int widthFor(long entry) {
    return lengthOf(entry) + 1 - BUCKET_BITS;
  }

  static int groupOf(long key) {
    return (int) (key >>> 60);
  }

  /** Returns a key's bucket within its group. */
  static int bucketOf(long key) {
    return (int) (key >>> -BUCKET_BITS) & (GROUP_BUCKETS - 1);
  }

  static long slotOf(long key, int width) {
    return key << BUCKET_BITS >>> -width;
  }

  /** Returns the width of a page's slots, given its first word. */
  static int width(long firstWord) {
    return (char) firstWord;
  }

  /** Returns the number of a page's entries. */
  static int size(long[] page) {
    return (int) (page[0] >>> FIELD);
  }

  /** Returns the bit of the header at which a group's offset stands, followed by the next one's. */
  static int offsetAt(int group) {
    return OFFSETS_AT + FIELD * group;
  }

  /** Returns the word at which a group starts, or at which the last one ends. */
  static int start(long[] page, int group) {
    int at = offsetAt(group);
    return (char) (page[at >>> 6] >>> at);
  }

  /** Returns the bits of a group that give the sizes of its buckets. */
  static int unaryBits(int entries) {
    return GROUP_BUCKETS + 1 + entries;
  }

  static int groupWords(int entries, int width) {
    int words = (unaryBits(entries) + entries * width + Long.SIZE - 1) >>> 6;
    return (words + grain(width) - 1) & -grain(width);
  }

  /**
   * Returns the words by which a group grows, which moves the groups after it. Wide slots fill a
   * word in two adds, so they take two: a quarter less time at 1e-9, for a bit a key.
   */
  static int grain(int width) {
    return width < 24 ? 1 : 2;
  }

  /** Returns the number of entries in the group that starts at a word. */
  static int groupSize(long[] words, int start) {
    return Bits.select(words, start, GROUP_BUCKETS) - start * Long.SIZE - GROUP_BUCKETS;
  }

  /** Returns the length of a page's array. One word at least is spare, for reads past a slot. */
  static int arrayLength(int usedWords, int width) {
    return (usedWords + STEP * grain(width)) & -STEP * grain(width);
  }

  /** Returns the header's fields from the offset of a key's group on. */
  static long offsets(long[] page, long key) {
    return Bits.window(page, offsetAt(groupOf(key)));
  }

  static int startOf(long offsets) {
    return (char) offsets;
  }

  static int endOf(long offsets) {
    return (char) (offsets >>> FIELD);
  }

  /**
   * Returns whether any entry of the group in words {@code [start, end)} begins a key. It compares
   * a word of slots at a time, so that no branch depends on what a bucket of the usual size holds.
   */
  static boolean contains(long[] words, int start, int end, int width, long key) {
    int bucket = bucketOf(key);
    int marker = Bits.select(words, start, bucket);
    int left = Bits.zerosFrom(words, marker + 1) * width;
    int at = end * Long.SIZE - (marker - start * Long.SIZE - bucket) * width - left;
    long lows = LANES[width & 63];
    long wanted = slotOf(key, width) * lows;
    long matches = 0;
    while (true) {
      long slots = Bits.window(words, at);
      // Subtracting one flips a slot's last one and the zeros after it, which are not compared.
      long differences = (slots ^ wanted) & ~(slots ^ (slots - lows));
      matches |= (differences - lows) & ~differences & Bits.below(Math.min(left, 63));
      int compared = Long.bitCount(lows) * width;
      if (left <= compared) {
        return (matches & (lows << (width - 1))) != 0;
      }
      left -= compared;
      at += compared;
    }
  }

  /** Notes in the header that a group has gained or lost entries. */
  static void addToSize(long[] page, int change) {
    page[0] += (long) change << FIELD;
  }

  /** Returns the page with a grain of zeros put in at a group's position. It may be a new array. */
  static long[] open(long[] page, int group, int at) {
    int word = at >>> 6;
    int used = start(page, GROUPS);
    int grain = grain(width(page[0]));
    long[] opened = resized(page, used + grain);
    long cut = opened[word];
    System.arraycopy(opened, word, opened, word + grain, used - word);
    Arrays.fill(opened, word + 1, word + grain, 0);
    opened[word] = cut & Bits.below(at);
    opened[word + grain] = cut & ~Bits.below(at);
    moveGroupsAfter(opened, group, grain);
    return opened;
  }

  /** Returns the page without the grain of zeros at a group's position. It may be a new array. */
  static long[] close(long[] page, int group, int at) {
    int word = at >>> 6;
    int used = start(page, GROUPS);
    int grain = grain(width(page[0]));
    long joined = page[word] | page[word + grain];
    System.arraycopy(page, word + grain, page, word, used - grain - word);
    Arrays.fill(page, used - grain, used, 0);
    page[word] = joined;
    moveGroupsAfter(page, group, -grain);
    return resized(page, used - grain);
  }

  private static long[] resized(long[] page, int usedWords) {
    int length = arrayLength(usedWords, width(page[0]));
    return length == page.length ? page : Arrays.copyOf(page, length);
  }

  private static void moveGroupsAfter(long[] page, int group, int words) {
    int at = offsetAt(group + 1);
    page[at >>> 6] += words * (EACH_FIELD << at);
    for (int word = (at >>> 6) + 1; word < HEADER_WORDS; word++) {
      page[word] += words * EACH_FIELD;
    }
  }

  /** Returns a page's entries in their order, which is that of unsigned numbers. */
  static long[] decode(long[] page) {
    long[] entries = new long[size(page)];
    int width = width(page[0]);
    for (int group = 0, done = 0; group < GROUPS; group++) {
      int start = start(page, group);
      int size = groupSize(page, start);
      int slot = start(page, group + 1) * Long.SIZE;
      for (int word = 0, i = 0; i < size; word++) {
        for (long zeros = ~page[start + word]; zeros != 0 && i < size; zeros &= zeros - 1, i++) {
          int ones = word * Long.SIZE + Long.numberOfTrailingZeros(zeros) - i;
          long bucket = group * GROUP_BUCKETS + ones - 1L;
          slot -= width;
          entries[done++] =
              bucket << -BUCKET_BITS | Bits.window(page, slot) << -width >>> BUCKET_BITS;
        }
      }
    }
    return entries;
  }

  /** Makes a page of entries that are in order, with slots as narrow as they allow. */
  static long[] encode(long[] entries) {
    long all = entry(0, BUCKET_BITS);
    for (long entry : entries) {
      all |= entry;
    }
    return encode(entries, widthFor(all));
  }

  /** Makes a page of entries that are in order and fit a width. */
  static long[] encode(long[] entries, int width) {
    int[] firsts = new int[GROUPS + 1];
    int used = HEADER_WORDS;
    for (int group = 0; group < GROUPS; group++) {
      firsts[group + 1] = countBefore(entries, group + 1);
      used += groupWords(firsts[group + 1] - firsts[group], width);
    }
    long[] page = new long[arrayLength(used, width)];
    page[0] = width | (long) entries.length << FIELD;
    int start = HEADER_WORDS;
    for (int group = 0; group < GROUPS; group++) {
      Bits.put(page, offsetAt(group), start);
      start = encodeGroup(entries, firsts[group], firsts[group + 1], width, page, start);
    }
    Bits.put(page, offsetAt(GROUPS), start);
    return page;
  }

  /** Returns how many of some entries, which are in order, belong before a group. */
  static int countBefore(long[] entries, int group) {
    int low = 0;
    for (int high = entries.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (groupOf(entries[middle]) < group) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Writes a group from a word on, and returns the word after it. */
  private static int encodeGroup(
      long[] entries, int from, int to, int width, long[] page, int start) {
    int size = to - from;
    int end = start + groupWords(size, width);
    int lastUnary = start + unaryBits(size) / Long.SIZE;
    Arrays.fill(page, start, lastUnary, -1);
    page[lastUnary] = Bits.below(unaryBits(size));
    for (int i = 0; i < size; i++) {
      long entry = entries[from + i];
      int zero = bucketOf(entry) + 1 + i;
      page[start + (zero >>> 6)] ^= 1L << zero;
      Bits.put(page, end * Long.SIZE - (i + 1) * width, slotOf(entry, width));
    }
    return end;
  }

  private static long[] lanes() {
    long[] lanes = new long[Long.SIZE];
    for (int width = 1; width < Long.SIZE; width++) {
      for (int at = 0; at + width < Long.SIZE; at += width) {
        lanes[width] |= 1L << at;
      }
    }
    return lanes;
  }
}
