package dev.bloomery.growing;

import dev.bloomery.FilterFullException;
import dev.bloomery.internal.math.Limits;
import java.util.Arrays;

/**
 * How many distinct prefixes of each length a filter holds, and may hold.
 *
 * <p>A prefix of L bits begins the hash of an absent key with chance 2^-L. The rate is cut into 16
 * equal shares, one for each of 16 lengths in a row, so each length has room for twice as many
 * prefixes as the one before. Where 64 bits end the row early, that length takes the shares that
 * are left. No order of adds and removals can then pass the rate.
 */
final class Quotas {
  static final int SHARES = 16;

  /** The bits that may lead to a bucket. No prefix is shorter, so every page can split. */
  private static final int ADDRESS_BITS = 32;

  /** The first length has room for at least this many, or its share would be wasted on a few. */
  private static final double FIRST_ROOM = 1 << 18;

  private final double rate;
  private final int shortest;
  private final long[] room = new long[SHARES];
  private final long[] held = new long[SHARES];

  /** Bit i is set while length {@code shortest + i} has room. */
  private int open;

  /** Starts with nothing held. Only tests ask for a shortest length below the usual one. */
  Quotas(double rate, int shortest) {
    this.rate = rate;
    this.shortest = shortest;
    int last = Math.min(SHARES - 1, Long.SIZE - shortest);
    for (int i = 0; i <= last; i++) {
      int shares = i == last ? SHARES - last : 1;
      room[i] = shares * (long) Math.scalb(rate / SHARES, shortest + i);
      open |= room[i] > 0 ? 1 << i : 0;
    }
  }

  /** Returns empty quotas for a rate, or refuses it or a number of keys that it does not allow. */
  static Quotas of(long keys, double rate) {
    Limits.checkCapacity(keys);
    Quotas quotas = new Quotas(rate, shortestFor(rate));
    if (keys > quotas.mostKeys()) {
      throw new IllegalArgumentException(
          "with 64-bit hashes, a growing filter of rate %s has a capacity of at most %d keys, got %d"
              .formatted(rate, quotas.mostKeys(), keys));
    }
    return quotas;
  }

  static int shortestFor(double rate) {
    Limits.checkRate(rate);
    int length = ADDRESS_BITS;
    while (length < Long.SIZE && Math.scalb(rate / SHARES, length) < FIRST_ROOM) {
      length++;
    }
    return length;
  }

  int shortest() {
    return shortest;
  }

  /** Returns the number of pages past which buckets fill instead. */
  int mostPages() {
    return 1 << (Math.min(shortest, ADDRESS_BITS) - Page.BUCKET_BITS);
  }

  long mostKeys() {
    return Arrays.stream(room).sum();
  }

  /** Returns the shortest length that has room, and is at least so long. */
  int nextLength(int least) {
    int allowed = open & (-1 << Math.max(0, least - shortest));
    if (allowed == 0) {
      throw new FilterFullException(
          "with 64-bit hashes, a rate of " + rate + " allows no more keys");
    }
    return shortest + Integer.numberOfTrailingZeros(allowed);
  }

  /** Counts more prefixes of a length, or fewer, and refuses what no filter could hold. */
  void add(int length, long change) {
    int i = length - shortest;
    if (i < 0 || i >= SHARES || held[i] + change < 0 || held[i] + change > room[i]) {
      throw new IllegalArgumentException("its prefixes of " + length + " bits do not fit its rate");
    }
    held[i] += change;
    open = held[i] < room[i] ? open | 1 << i : open & ~(1 << i);
  }

  /** Returns how many prefixes there are of each length, from the shortest on. */
  long[] held() {
    return held.clone();
  }

  /** Returns the chance that some prefix begins a random hash, or a little more. */
  double currentRate() {
    double sum = 0;
    for (int i = 0; i < SHARES; i++) {
      sum += Math.scalb((double) held[i], -(shortest + i));
    }
    return sum;
  }

  /** Returns quotas like these that hold so many prefixes of each length. */
  Quotas holding(long... counts) {
    Quotas quotas = new Quotas(rate, shortest);
    for (int i = 0; i < counts.length; i++) {
      quotas.add(shortest + i, counts[i]);
    }
    return quotas;
  }

  /** Returns quotas like these after so many adds, or as many as fit. */
  Quotas after(long keys) {
    long[] counts = new long[SHARES];
    long left = keys;
    for (int i = 0; i < SHARES; i++) {
      counts[i] = Math.min(left, room[i]);
      left -= counts[i];
    }
    return holding(counts);
  }

  /** Returns the greatest length that is held, or the shortest if none is. */
  int longest() {
    int i = SHARES - 1;
    while (i > 0 && held[i] == 0) {
      i--;
    }
    return shortest + i;
  }
}
