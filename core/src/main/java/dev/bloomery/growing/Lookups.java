package dev.bloomery.growing;

/**
 * Lookups on the heap, where nearly all the time goes to two cache misses: on a page's header, and
 * on the group that it points to.
 *
 * <p>A writer can lead them outside an array, or to a page that is not there yet. Their answers
 * then do not matter, since the caller's stamp fails.
 */
final class Lookups {
  /** For each key of a run: its page's place, the key, and its group's offsets. */
  static final int NOTES = 3;

  private Lookups() {}

  static boolean contains(Directory pages, long hash) {
    try {
      int node = Directory.nodeOf(hash, pages.count());
      long[] page = pages.get(Directory.placeOf(node));
      long key = hash << Directory.depthOf(node);
      prefetch(pages, node, page, key);
      return contains(page, Page.offsets(page, key), key);
    } catch (IndexOutOfBoundsException | NullPointerException torn) {
      return true;
    }
  }

  /**
   * Reads where a key's group would be in a page of the mean length, so that the two misses
   * overlap. That saves a quarter of a single call's time.
   */
  static void prefetch(Directory pages, int node, long[] page, long key) {
    int words = (int) (pages.words() >>> Directory.depthOf(node)) - 2 * Page.HEADER_WORDS;
    int first = Page.HEADER_WORDS + 1 + words * Page.groupOf(key) / Page.GROUPS;
    int last = first + words / Page.GROUPS - 4;
    // Java has no prefetch, and the JIT keeps only a read on which something depends.
    if (Math.max(first, last) < page.length && (page[first] & page[last]) == -1) {
      Thread.onSpinWait();
    }
  }

  /** Reads a run's headers and then its groups, in loops so short that many misses overlap. */
  static long fetch(Directory pages, long[] hashes, int from, int to, long[] notes) {
    int run = to - from;
    int count = pages.count();
    long sum = 0;
    try {
      for (int i = 0; i < run; i++) {
        int node = Directory.nodeOf(hashes[from + i], count);
        notes[i] = Directory.placeOf(node);
        notes[run + i] = hashes[from + i] << Directory.depthOf(node);
      }
      for (int i = 0; i < run; i++) {
        sum += pages.get((int) notes[i])[Page.HEADER_WORDS - 1];
      }
      for (int i = 0; i < run; i++) {
        notes[2 * run + i] = Page.offsets(pages.get((int) notes[i]), notes[run + i]);
      }
      for (int i = 0; i < run; i++) {
        long[] page = pages.get((int) notes[i]);
        int start = Page.startOf(notes[2 * run + i]);
        int end = Page.endOf(notes[2 * run + i]);
        sum += page[start] + page[(start + end) >>> 1] + page[end - 1];
      }
      return sum;
    } catch (IndexOutOfBoundsException | NullPointerException torn) {
      return sum;
    }
  }

  /** Fetches a run itself, since notes from before the caller's stamp could be out of date. */
  static void containsEach(
      Directory pages, long[] hashes, int from, int to, boolean[] answers, long[] notes) {
    int run = to - from;
    notes[notes.length - 1] = fetch(pages, hashes, from, to, notes);
    try {
      for (int i = 0; i < run; i++) {
        answers[from + i] = contains(pages.get((int) notes[i]), notes[2 * run + i], notes[run + i]);
      }
    } catch (IndexOutOfBoundsException | NullPointerException torn) {
      // The run is asked again.
    }
  }

  private static boolean contains(long[] page, long offsets, long key) {
    return Page.contains(
        page, Page.startOf(offsets), Page.endOf(offsets), Page.width(page[0]), key);
  }
}
