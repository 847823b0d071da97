package dev.bloomery.fuse;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.storage.HeapWords;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.LongConsumer;

/**
 * The points of some hashes, dealt into piles by their top bits. A pile's points all have their
 * first cells close together, so pile after pile fills the cells from one end to the other.
 */
final class Points {
  // More piles would leave the dealing with more places to write than the caches hold.
  private static final int MOST_PILE_BITS = 10;

  final long multiplier;
  private final int shift;
  private final Longs[] piles;
  private final Deque<long[]> spare;
  private long count;

  /** Starts empty, for about so many hashes, or for an unknown number if that is negative. */
  Points(long multiplier, long expected) {
    this(multiplier, expected, new ArrayDeque<>());
  }

  private Points(long multiplier, long expected, Deque<long[]> spare) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(expected >>> 10);
    this.multiplier = multiplier;
    this.spare = spare;
    this.shift = Long.SIZE - Math.max(1, Math.min(MOST_PILE_BITS, bits));
    this.piles = new Longs[1 << (Long.SIZE - shift)];
    Arrays.setAll(piles, unused -> newList());
  }

  /** Refuses a number of keys whose points alone could never fit. */
  static void checkFits(long count) {
    HeapWords.checkFits(FusePlan.checkKeys(count) * 5 / 4);
  }

  void add(long hash) {
    if ((++count & 0xFFFF) == 0) {
      checkFits(count);
    }
    long point = Layout.point(hash, multiplier);
    piles[pileOf(point)].add(point);
  }

  /** Keeps one of each point, since equal points could never be peeled apart. */
  void dropRepeats() {
    FusePlan.checkKeys(count);
    count = 0;
    int[] table = new int[0];
    for (int pile = 0; pile < piles.length; pile++) {
      // A pile that is mostly repeats needs no table of its own size.
      int slots = Integer.highestOneBit(Math.min(piles[pile].size(), 1 << 22) + 1) * 4;
      table = table.length == slots ? table : new int[slots];
      Arrays.fill(table, 0);
      keepDistinct(piles[pile], table);
      count += piles[pile].size();
    }
  }

  /** The table is a hash set of the numbers, from 1, of the points that were kept. */
  private static void keepDistinct(Longs points, int[] table) {
    int kept = 0;
    for (int i = 0; i < points.size(); i++) {
      long point = points.get(i);
      int slot = find(point, points, table);
      if (table[slot] == 0) {
        points.set(kept++, point);
        table[slot] = kept;
        if (kept > table.length / 2) {
          table = doubled(points, kept, table.length);
        }
      }
    }
    points.truncate(kept);
  }

  private static int[] doubled(Longs points, int kept, int slots) {
    int[] table = new int[Math.multiplyExact(slots, 2)];
    for (int i = 0; i < kept; i++) {
      table[find(points.get(i), points, table)] = i + 1;
    }
    return table;
  }

  private static int find(long point, Longs kept, int[] table) {
    int mask = table.length - 1;
    int slot = (int) ((point * Mix.GOLDEN) >>> 32) & mask;
    while (table[slot] != 0 && kept.get(table[slot] - 1) != point) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  int count() {
    return (int) count;
  }

  int piles() {
    return piles.length;
  }

  int pileOf(long point) {
    return (int) (point >>> shift);
  }

  /** Returns the lowest point that a pile can hold. */
  long startOf(int pile) {
    return (long) pile << shift;
  }

  Longs pile(int pile) {
    return piles[pile];
  }

  /** Returns an empty list that grows into the memory of dropped piles. */
  Longs newList() {
    return new Longs(spare);
  }

  /** Lets go of a pile's memory. */
  void drop(int pile) {
    piles[pile].truncate(0);
  }

  /** Hands over the hash of each point. */
  void forEachHash(LongConsumer consumer) {
    for (Longs pile : piles) {
      pile.forEach(asHashes(consumer));
    }
  }

  /**
   * Deals the hashes again under another multiplier, into the memory that these points leave.
   *
   * @param taken the points that were taken from the piles, some of which may still be there too
   */
  Points dealAgain(long another, Longs taken) {
    Points again = new Points(another, count, spare);
    for (Longs pile : piles) {
      pile.drain(asHashes(again::add));
    }
    taken.drain(asHashes(again::add));
    again.dropRepeats();
    return again;
  }

  private LongConsumer asHashes(LongConsumer consumer) {
    long inverse = Layout.inverse(multiplier);
    return point -> consumer.accept(Layout.hash(point, inverse));
  }
}
