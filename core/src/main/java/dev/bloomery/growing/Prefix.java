package dev.bloomery.growing;

/**
 * The first bits of a hash, apart from any page.
 *
 * @param bits those bits, followed by zeros
 * @param length how many they are
 */
record Prefix(long bits, int length) implements Comparable<Prefix> {
  /** Returns what an entry stands for in the page at a node. */
  static Prefix of(int node, long entry) {
    int depth = Directory.depthOf(node);
    long rest = entry & (entry - 1);
    return new Prefix((long) node << -depth | rest >>> depth, depth + Page.lengthOf(entry));
  }

  /** Returns its entry in the page at a node. */
  long entryAt(int node) {
    int depth = Directory.depthOf(node);
    return Page.entry(bits << depth, length - depth);
  }

  @Override
  public int compareTo(Prefix other) {
    int order = Long.compareUnsigned(bits, other.bits);
    return order != 0 ? order : Integer.compare(length, other.length);
  }
}
