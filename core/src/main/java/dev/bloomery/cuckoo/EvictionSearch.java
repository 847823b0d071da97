package dev.bloomery.cuckoo;

import static dev.bloomery.cuckoo.Buckets.EMPTY;
import static dev.bloomery.cuckoo.Buckets.NO_SLOT;
import static dev.bloomery.cuckoo.CuckooPlan.SLOTS;

import java.util.Arrays;

/**
 * Makes room for a fingerprint by moving others to their other buckets.
 *
 * <p>The usual random walk evicts as it goes, and is left holding an earlier key when it gives up.
 * This searches breadth first and moves nothing until it has a whole chain that ends in an empty
 * slot. The chain is a shortest one, so no bucket is in it twice.
 */
final class EvictionSearch {
  private static final int ROOTS = 2;

  private final Buckets buckets;

  // The full buckets seen, as a tree laid out like a heap. Number their slots in order: the
  // fingerprint in slot number i would move to node ROOTS + i.
  private long[] nodes = new long[16];

  EvictionSearch(Buckets buckets) {
    this.buckets = buckets;
  }

  /** Stores a fingerprint, or changes nothing if {@code limit} buckets showed no way to. */
  boolean place(long home, long other, long fingerprint, int limit) {
    nodes[0] = home;
    nodes[1] = other;
    long slot = inEmptierBucket(buckets.find(nodes[0], EMPTY), buckets.find(nodes[1], EMPTY));
    if (slot == NO_SLOT) {
      slot = vacate(limit);
    }
    if (slot != NO_SLOT) {
      buckets.set(slot, fingerprint);
    }
    return slot != NO_SLOT;
  }

  /** Picks one of two buckets' first empty slots. Keeping buckets level puts off the searches. */
  private static long inEmptierBucket(long slot, long other) {
    // No slot ranks after every slot. Which bucket is emptier is a coin toss, so nothing branches.
    long better = (rank(other) - rank(slot)) >> 63;
    return slot ^ ((slot ^ other) & better);
  }

  private static long rank(long slot) {
    return (slot & (SLOTS - 1)) + (slot >>> 63);
  }

  /** Returns a slot in one of the two roots whose fingerprint has moved out. */
  private long vacate(int limit) {
    for (int step = 0, size = ROOTS; size < limit; step++, size++) {
      long bucket = buckets.other(nodes[step / SLOTS], buckets.get(slotOf(step)));
      long empty = buckets.find(bucket, EMPTY);
      if (empty != NO_SLOT) {
        return shift(step, empty);
      }
      if (size == nodes.length) {
        nodes = Arrays.copyOf(nodes, 2 * size);
      }
      nodes[size] = bucket;
    }
    return NO_SLOT;
  }

  /** Moves each fingerprint of a chain one step on, the last one first. */
  private long shift(int last, long empty) {
    long target = empty;
    for (int step = last; ; step = step / SLOTS - ROOTS) {
      long source = slotOf(step);
      buckets.set(target, buckets.get(source));
      if (step / SLOTS < ROOTS) {
        return source;
      }
      target = source;
    }
  }

  private long slotOf(int step) {
    return nodes[step / SLOTS] * SLOTS + step % SLOTS;
  }
}
