package dev.bloomery.fuse;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.storage.HeapWords;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.LongConsumer;

/**
 * The points of some hashes, partitioned into buckets by their top bits. A bucket's points all have
 * their first cells close together, so bucket after bucket fills the cells from one end to the
 * other.
 */
final class PointBuckets {
  // More buckets would leave the partitioning with more places to write than the caches hold.
  private static final int MOST_BUCKET_BITS = 10;

  final long multiplier;
  private final int shift;
  private final ChunkedLongs[] buckets;
  private final Deque<long[]> spare;
  private long count;

  /** Starts empty, for about so many hashes, or for an unknown number if that is negative. */
  PointBuckets(long multiplier, long expected) {
    this(multiplier, expected, new ArrayDeque<>());
  }

  private PointBuckets(long multiplier, long expected, Deque<long[]> spare) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(expected >>> 10);
    this.multiplier = multiplier;
    this.spare = spare;
    this.shift = Long.SIZE - Math.max(1, Math.min(MOST_BUCKET_BITS, bits));
    this.buckets = new ChunkedLongs[1 << (Long.SIZE - shift)];
    Arrays.setAll(buckets, unused -> newList());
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
    buckets[bucketOf(point)].add(point);
  }

  /** Keeps one of each point, since equal points could never be peeled apart. */
  void dropRepeats() {
    FusePlan.checkKeys(count);
    count = 0;
    int[] table = new int[0];
    for (int bucket = 0; bucket < buckets.length; bucket++) {
      // A bucket that is mostly repeats needs no table of its own size.
      int slots = Integer.highestOneBit(Math.min(buckets[bucket].size(), 1 << 22) + 1) * 4;
      table = table.length == slots ? table : new int[slots];
      Arrays.fill(table, 0);
      keepDistinct(buckets[bucket], table);
      count += buckets[bucket].size();
    }
  }

  /** The table is a hash set of the numbers, from 1, of the points that were kept. */
  private static void keepDistinct(ChunkedLongs points, int[] table) {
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

  private static int[] doubled(ChunkedLongs points, int kept, int slots) {
    int[] table = new int[Math.multiplyExact(slots, 2)];
    for (int i = 0; i < kept; i++) {
      table[find(points.get(i), points, table)] = i + 1;
    }
    return table;
  }

  private static int find(long point, ChunkedLongs kept, int[] table) {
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

  int buckets() {
    return buckets.length;
  }

  int bucketOf(long point) {
    return (int) (point >>> shift);
  }

  /** Returns the lowest point that a bucket can hold. */
  long startOf(int bucket) {
    return (long) bucket << shift;
  }

  ChunkedLongs bucket(int bucket) {
    return buckets[bucket];
  }

  /** Returns an empty list that grows into the memory of dropped buckets. */
  ChunkedLongs newList() {
    return new ChunkedLongs(spare);
  }

  /** Lets go of a bucket's memory. */
  void drop(int bucket) {
    buckets[bucket].truncate(0);
  }

  /** Hands over the hash of each point. */
  void forEachHash(LongConsumer consumer) {
    for (ChunkedLongs bucket : buckets) {
      bucket.forEach(asHashes(consumer));
    }
  }

  /**
   * Partitions the hashes again under another multiplier, into the memory that these points leave.
   *
   * @param taken the points that were taken from the buckets, some of which may still be there too
   */
  PointBuckets dealAgain(long another, ChunkedLongs taken) {
    PointBuckets again = new PointBuckets(another, count, spare);
    for (ChunkedLongs bucket : buckets) {
      bucket.drain(asHashes(again::add));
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
