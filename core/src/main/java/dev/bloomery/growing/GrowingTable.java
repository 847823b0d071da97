package dev.bloomery.growing;

import dev.bloomery.FilterFullException;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.table.Multiset;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * A multiset of hash prefixes, in which a key looks present if any prefix begins its hash. Later
 * keys get longer prefixes, as in Pagh, Segev and Wieder, "How to Approximate a Set Without Knowing
 * Its Size in Advance" (FOCS 2013).
 *
 * <p>Each add leaves one copy of some prefix of its hash. A key that looks present copies the
 * prefix that it matched, which leaves the rate as it was. A removal takes the longest match: if
 * that was another key's, the shorter one that stays begins that key's hash too.
 */
final class GrowingTable implements Multiset {
  /** A page splits above this mean load. Near 0.7 entries a bucket, a key takes the fewest bits. */
  static final int SPLIT_LOAD = 768;

  /** The copies of a prefix that take a slot each. Further ones are counted beside the pages. */
  static final int SLOT_COPIES = 4;

  private static final int MERGE_LOAD = 576;

  private final Bucket bucket = new Bucket();
  private final SortedMap<Prefix, Long> overflow;
  private Directory pages;
  private Quotas quotas;
  private long slots;
  private boolean removable;

  GrowingTable(
      Directory pages,
      Quotas quotas,
      SortedMap<Prefix, Long> overflow,
      long slots,
      boolean removable) {
    this.pages = pages;
    this.quotas = quotas;
    this.overflow = overflow;
    this.slots = slots;
    this.removable = removable;
  }

  static GrowingTable empty(Quotas quotas) {
    return new GrowingTable(emptyPages(), quotas, new TreeMap<>(), 0, true);
  }

  private static Directory emptyPages() {
    Directory pages = new Directory();
    while (pages.count() < Directory.MIN_PAGES) {
      pages.append(Page.encode(new long[0]));
    }
    return pages;
  }

  @Override
  public boolean contains(long hash) {
    return Lookups.contains(pages, hash);
  }

  @Override
  public int notesPerKey() {
    return Lookups.NOTES;
  }

  /** A lookup fetches for itself, since it goes on to use what it has read. */
  @Override
  public long fetch(long[] hashes, int from, int to, boolean whole, long[] notes) {
    return whole ? Lookups.fetch(pages, hashes, from, to, notes) : 0;
  }

  @Override
  public void containsEach(long[] hashes, int from, int to, boolean[] answers, long[] notes) {
    Lookups.containsEach(pages, hashes, from, to, answers, notes);
  }

  @Override
  public boolean add(long hash) {
    int node = Directory.nodeOf(hash, pages.count());
    int depth = Directory.depthOf(node);
    long key = hash << depth;
    long[] page = pages.get(Directory.placeOf(node));
    Lookups.prefetch(pages, node, page, key);
    bucket.seek(page, key);
    long match = bucket.longestMatch(page, key);
    if (match == 0) {
      int length = quotas.nextLength(0);
      insert(node, page, Page.entry(key, length - depth));
      quotas.add(length, 1);
    } else if (removable && bucket.copiesOf(page, match) < SLOT_COPIES) {
      insert(node, page, match);
    } else if (removable) {
      overflow.merge(Prefix.of(node, match), 1L, Math::addExact);
    }
    if (slots > (long) SPLIT_LOAD * pages.count() && pages.count() < quotas.mostPages()) {
      split();
    }
    return match == 0;
  }

  /** Like {@link #add}, but disables removal, unless the key is refused. */
  boolean addIfAbsent(long hash) {
    boolean added = !contains(hash) && add(hash);
    removable = false;
    return added;
  }

  private void insert(int node, long[] page, long entry) {
    if (Page.size(page) == Page.MAX_ENTRIES) {
      throw new FilterFullException(
          "too many hashes begin alike; if strangers choose the keys, give them a secret seed");
    }
    long[] wide = page;
    if (Page.widthFor(entry) > Page.width(page[0])) {
      wide = Page.encode(Page.decode(page), Page.widthFor(entry));
      bucket.seek(wide, entry);
    }
    pages.set(Directory.placeOf(node), bucket.insert(wide, entry));
    slots++;
  }

  private void split() {
    int place = Directory.placeOf(pages.count());
    long[] entries = Page.decode(pages.get(place));
    int middle = Page.countBefore(entries, Page.GROUPS / 2);
    for (int i = 0; i < entries.length; i++) {
      entries[i] <<= 1;
    }
    long[] left = Page.encode(Arrays.copyOf(entries, middle));
    pages.append(Page.encode(Arrays.copyOfRange(entries, middle, entries.length)));
    pages.set(place, left);
  }

  @Override
  public boolean remove(long hash) {
    if (!removable) {
      throw new IllegalStateException(
          "this filter skips keys that look present, so a removal could erase one of those too");
    }
    int node = Directory.nodeOf(hash, pages.count());
    long key = hash << Directory.depthOf(node);
    long[] page = pages.get(Directory.placeOf(node));
    Lookups.prefetch(pages, node, page, key);
    bucket.seek(page, key);
    long match = bucket.longestMatch(page, key);
    if (match == 0) {
      return false;
    }
    int copies = bucket.copiesOf(page, match);
    if (copies == SLOT_COPIES && overflow.containsKey(Prefix.of(node, match))) {
      overflow.computeIfPresent(Prefix.of(node, match), (prefix, n) -> n == 1 ? null : n - 1);
      return true;
    }
    pages.set(Directory.placeOf(node), bucket.delete(page, match));
    slots--;
    if (copies == 1) {
      quotas.add(Directory.depthOf(node) + Page.lengthOf(match), -1);
    }
    if (slots < (long) MERGE_LOAD * (pages.count() - 1) && pages.count() > Directory.MIN_PAGES) {
      merge();
    }
    return true;
  }

  /** Undoes the last split. */
  private void merge() {
    int node = pages.count() - 1;
    long[] left = pages.get(Directory.placeOf(node));
    long[] right = pages.get(node);
    if (Page.size(left) + Page.size(right) <= Page.MAX_ENTRIES) {
      long[] entries =
          LongStream.concat(
                  Arrays.stream(Page.decode(left)).map(entry -> entry >>> 1),
                  Arrays.stream(Page.decode(right)).map(entry -> entry >>> 1 | Long.MIN_VALUE))
              .toArray();
      shorten(entries, Directory.depthOf(node));
      pages.set(Directory.placeOf(node), Page.encode(entries));
      pages.removeLast();
    }
  }

  /**
   * Cuts entries to the shortest lengths with room, so that a filter which has shrunk takes about
   * as few bits a key as one that never grew. The entries stay in order, with the same repeats.
   */
  private void shorten(long[] entries, int depth) {
    for (int from = 0, to; from < entries.length; from = to) {
      long entry = entries[from];
      to = from + 1;
      while (to < entries.length && entries[to] == entry) {
        to++;
      }
      int length = depth + Page.lengthOf(entry);
      quotas.add(length, -1);
      // It keeps the bits that tell it from its neighbours.
      long before = from == 0 ? ~entry : entries[from - 1];
      long after = to == entries.length ? ~entry : entries[to];
      int shared = Math.max(sharedBits(entry, before), sharedBits(entry, after));
      int cut =
          to - from == SLOT_COPIES
              ? length
              : quotas.nextLength(Math.min(length, depth + shared + 1));
      quotas.add(cut, 1);
      Arrays.fill(entries, from, to, Page.entry(entry, cut - depth));
    }
  }

  private static int sharedBits(long entry, long other) {
    return Long.numberOfLeadingZeros(entry ^ other);
  }

  boolean removable() {
    return removable;
  }

  void disableRemoval() {
    removable = false;
  }

  /** Returns the number of copies. */
  long size() {
    return slots + overflow.values().stream().mapToLong(Long::longValue).sum();
  }

  void clear() {
    pages = emptyPages();
    quotas = quotas.holding();
    overflow.clear();
    slots = 0;
  }

  GrowingTable copy() {
    return new GrowingTable(
        pages.copy(), quotas.holding(quotas.held()), new TreeMap<>(overflow), slots, removable);
  }

  GrowingShape shape() {
    return new GrowingShape(
        removable,
        pages.count(),
        pages.words(),
        slots,
        overflow.size(),
        quotas.holding(quotas.held()));
  }

  FileImage image(Spec<?> spec) {
    return GrowingFile.image(spec, shape(), pages, overflow);
  }
}
