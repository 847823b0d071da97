package dev.bloomery.growing;

import java.util.Arrays;

/**
 * The pages of a filter, addressed by linear hashing (Litwin, VLDB 1980).
 *
 * <p>P pages are the nodes P to 2P - 1 of a binary tree whose root is 1, and a hash's bits lead
 * from the root to one of them. To grow, node P splits into 2P and 2P + 1. A left child keeps its
 * parent's place in the directory, and a right child takes the next free one.
 */
final class Directory {
  static final int MIN_PAGES = 2;

  /** Pages are listed in chunks, so that growth never copies a list of them all. */
  private static final int CHUNK_BITS = 8;

  private static final int CHUNK = 1 << CHUNK_BITS;
  private static final long[] NO_PAGE = {};
  private static final long[][] NO_CHUNK = {};

  private long[][][] chunks = {NO_CHUNK};
  private int count;
  private long words;

  /** Returns the node that a hash leads to, among so many pages. */
  static int nodeOf(long hash, int pages) {
    int deep = (int) ((hash >>> 1 | Long.MIN_VALUE) >>> (Integer.numberOfLeadingZeros(pages) + 31));
    return deep >>> ((2 * pages - 1 - deep) >>> 31);
  }

  /** Returns how many bits of a hash lead to a node. */
  static int depthOf(int node) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(node);
  }

  static int placeOf(int node) {
    return node >>> 1 >>> Integer.numberOfTrailingZeros(node);
  }

  /** Returns the node at a place, among so many pages. */
  static int nodeAt(int place, int pages) {
    int node = 2 * place + 1;
    while (node < pages) {
      node *= 2;
    }
    return node;
  }

  int count() {
    return count;
  }

  /** Returns the words of all the pages' arrays. */
  long words() {
    return words;
  }

  long[] get(int place) {
    return chunks[place >>> CHUNK_BITS][place & (CHUNK - 1)];
  }

  void set(int place, long[] page) {
    long[] old = get(place);
    // Storing a reference makes work for the collector, even if it is the same.
    if (page != old) {
      words += page.length - old.length;
      chunks[place >>> CHUNK_BITS][place & (CHUNK - 1)] = page;
    }
  }

  void append(long[] page) {
    int chunk = count >>> CHUNK_BITS;
    if (chunk == chunks.length) {
      chunks = Arrays.copyOf(chunks, 2 * chunk);
    }
    if (count % CHUNK == 0) {
      chunks[chunk] = new long[CHUNK][];
    }
    chunks[chunk][count++ % CHUNK] = page;
    words += page.length;
  }

  void removeLast() {
    set(--count, NO_PAGE);
    if (count % CHUNK == 0) {
      chunks[count >>> CHUNK_BITS] = NO_CHUNK;
    }
  }

  Directory copy() {
    Directory copy = new Directory();
    for (int place = 0; place < count; place++) {
      copy.append(get(place).clone());
    }
    return copy;
  }
}
