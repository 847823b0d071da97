package dev.bloomery.cuckoo;

import dev.bloomery.FilterFullException;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Mix;

/**
 * Counts the copies of fingerprints that have no slot of their own. It is a hash table with linear
 * probing, whose cells are three words: bucket, fingerprint and count. Unsynchronized.
 */
final class OverflowCounts {
  static final int CELL_WORDS = 3;
  static final int MIN_CELLS = 4;
  static final int MAX_CELLS = 1 << 29;

  private static final int FINGERPRINT = 1;
  private static final int COUNT = 2;

  private long[] words;
  private int entries;
  private long total;

  OverflowCounts() {
    words = new long[MIN_CELLS * CELL_WORDS];
  }

  /** Takes over stored cells, once they are checked. */
  OverflowCounts(long[] words) {
    this.words = words;
    for (int at = 0; at < words.length; at += CELL_WORDS) {
      long count = Limits.checkRange("copy count", words[at + COUNT], 0, (1L << 62) - total);
      total += count;
      entries += count > 0 ? 1 : 0;
    }
    Limits.checkRange("number of repeated keys", entries, 0, mostEntries());
  }

  /** Returns the live cells. */
  long[] words() {
    return words;
  }

  /** Returns the sum of all counts. */
  long total() {
    return total;
  }

  void increment(long bucket, long fingerprint) {
    int at = find(bucket, fingerprint);
    if (words[at + COUNT] == 0) {
      if (entries == mostEntries()) {
        grow();
        at = find(bucket, fingerprint);
      }
      words[at] = bucket;
      words[at + FINGERPRINT] = fingerprint;
      entries++;
    }
    words[at + COUNT]++;
    total++;
  }

  /** Takes one copy away, and returns false if there is none. */
  boolean decrement(long bucket, long fingerprint) {
    int at = find(bucket, fingerprint);
    if (words[at + COUNT] == 0) {
      return false;
    }
    total--;
    if (--words[at + COUNT] == 0) {
      entries--;
      closeGap(at);
    }
    return true;
  }

  /** Returns where an entry's cell starts, or else where the free cell for it starts. */
  private int find(long bucket, long fingerprint) {
    long hash = Mix.avalanche(bucket * Mix.GOLDEN + fingerprint);
    int at = CELL_WORDS * (int) Mix.reduce(hash, cells());
    while (words[at + COUNT] != 0
        && (words[at] != bucket || words[at + FINGERPRINT] != fingerprint)) {
      at = next(at);
    }
    return at;
  }

  /** Places the cells after a freed one again, since a search stops at the first free cell. */
  private void closeGap(int freed) {
    for (int at = next(freed); words[at + COUNT] != 0; at = next(at)) {
      long count = words[at + COUNT];
      words[at + COUNT] = 0;
      put(words[at], words[at + FINGERPRINT], count);
    }
  }

  private void grow() {
    long[] old = words;
    long bytes = 2L * old.length * Long.BYTES;
    if (2L * cells() > MAX_CELLS || bytes > Runtime.getRuntime().maxMemory() / 3) {
      throw new FilterFullException(
          "the cuckoo filter has no room to count the copies of more than "
              + entries
              + " repeated keys; drop the repeats, or raise -Xmx");
    }
    words = new long[2 * old.length];
    for (int at = 0; at < old.length; at += CELL_WORDS) {
      if (old[at + COUNT] != 0) {
        put(old[at], old[at + FINGERPRINT], old[at + COUNT]);
      }
    }
  }

  private void put(long bucket, long fingerprint, long count) {
    int at = find(bucket, fingerprint);
    words[at] = bucket;
    words[at + FINGERPRINT] = fingerprint;
    words[at + COUNT] += count;
  }

  private int next(int at) {
    return at + CELL_WORDS == words.length ? 0 : at + CELL_WORDS;
  }

  private int cells() {
    return words.length / CELL_WORDS;
  }

  private int mostEntries() {
    return cells() - cells() / 4;
  }
}
