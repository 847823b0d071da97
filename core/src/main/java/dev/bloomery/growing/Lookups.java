package dev.bloomery.growing;

/**
 * Lookups on the heap, which may run beside a writer. That can lead them outside an array, or to a
 * page that is not there yet. Their answers then do not matter, since the caller's stamp fails.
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
      return contains(page, Page.offsets(page, key), key);
    } catch (IndexOutOfBoundsException | NullPointerException torn) {
      return true;
    }
  }

  /** Reads a run's headers and then its groups, in loops so short that the misses overlap. */
  static long fetch(Directory pages, long[] hashes, int from, int to, long[] notes) {
    int keys = to - from;
    int count = pages.count();
    for (int i = 0; i < keys; i++) {
      int node = Directory.nodeOf(hashes[from + i], count);
      notes[i] = Directory.placeOf(node);
      notes[keys + i] = hashes[from + i] << Directory.depthOf(node);
    }
    long sum = 0;
    try {
      for (int i = 0; i < keys; i++) {
        notes[2 * keys + i] = Page.offsets(pages.get((int) notes[i]), notes[keys + i]);
      }
      for (int i = 0; i < keys; i++) {
        long[] page = pages.get((int) notes[i]);
        int start = Page.startOf(notes[2 * keys + i]);
        int end = Page.endOf(notes[2 * keys + i]);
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
    int keys = to - from;
    notes[notes.length - 1] = fetch(pages, hashes, from, to, notes);
    try {
      for (int i = 0; i < keys; i++) {
        long[] page = pages.get((int) notes[i]);
        answers[from + i] = contains(page, notes[2 * keys + i], notes[keys + i]);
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
