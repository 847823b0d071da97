package dev.bloomery.internal.window;

import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Sieve;
import dev.bloomery.internal.scalable.Stages;
import java.util.Arrays;
import java.util.List;

/**
 * A window's slices, oldest first: each recent one that had an add.
 *
 * <p>Turning makes a new ring with a new filter. Clearing and reusing the oldest would pull it from
 * under a save, or under a lookup that has just missed the key's refresh in the newest.
 */
final class WindowRing {
  private final WindowPlan plan;
  private final Slice[] slices;

  /** The ticks from a slice's start until its keys are forgotten. */
  private final long lifetime;

  private final long step;

  /** The tick at which the oldest overflow expires. */
  private final long shrinksAt;

  /** Whether the slice just before the newest had an add. See {@link GrowthTrigger}. */
  private final boolean paired;

  WindowRing(WindowPlan plan, Slice... slices) {
    this.plan = plan;
    this.slices = slices;
    this.step = plan.step();
    this.lifetime = (plan.slices() + 1) * step;
    this.paired = slices.length > 1 && slices[slices.length - 2].start() == start() - step;
    long expiry = Long.MAX_VALUE;
    for (Slice slice : slices) {
      if (slice.overflow() != null) {
        expiry = Math.min(expiry, slice.start() + lifetime);
      }
    }
    this.shrinksAt = expiry;
  }

  static WindowRing startingAt(WindowPlan plan, long now) {
    return new WindowRing(plan).turnedTo(now);
  }

  /** Drops the expired slices, and opens the one that holds this tick. */
  WindowRing turnedTo(long now) {
    Slice[] kept = Arrays.copyOfRange(slices, firstLive(now), slices.length + 1);
    kept[kept.length - 1] =
        new Slice(now - Math.floorMod(now, step), BloomBits.allocate(plan.generation()), null);
    return new WindowRing(plan, kept);
  }

  /** Gives the newest slice an overflow, which takes its new keys from now on. */
  WindowRing grownBy(Stages overflow) {
    Slice[] grown = slices.clone();
    grown[grown.length - 1] = newest().withOverflow(overflow);
    return new WindowRing(plan, grown);
  }

  boolean hasGrown() {
    return shrinksAt != Long.MAX_VALUE;
  }

  /** Returns whether an overflow has expired by this tick. */
  boolean canShrink(long now) {
    return now >= shrinksAt;
  }

  /** Drops the overflows that have expired. */
  WindowRing shrunk(long now) {
    Slice[] kept = slices.clone();
    for (int i = firstLive(now) - 1; i >= 0; i--) {
      kept[i] = kept[i].withOverflow(null);
    }
    return new WindowRing(plan, kept);
  }

  List<Slice> slices() {
    return Arrays.asList(slices);
  }

  List<Slice> live(long now) {
    return slices().subList(firstLive(now), slices.length);
  }

  Slice newest() {
    return slices[slices.length - 1];
  }

  /** Returns the newest slice, after the one just before it if that had an add. */
  List<Slice> newestPair() {
    return slices().subList(slices.length - (paired ? 2 : 1), slices.length);
  }

  /** Returns the first tick of the newest slice. */
  long start() {
    return newest().start();
  }

  /** Returns the first tick past the newest slice. */
  long end() {
    return start() + step;
  }

  boolean contains(long hash, long now) {
    for (int i = slices.length - 1, first = firstLive(now); i >= first; i--) {
      if (slices[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  void containsEach(long[] hashes, int from, int to, boolean[] answers, long now) {
    Sieve sieve = new Sieve(to - from);
    int first = firstLive(now);
    for (int at = from; at < to; at += sieve.taken()) {
      sieve.take(hashes, at, to);
      for (int i = slices.length - 1; i >= first; i--) {
        slices[i].sift(sieve);
      }
      sieve.answerAbsent(answers, false);
    }
  }

  /** Puts a key in the newest slice, and returns whether all slices lacked it. */
  boolean add(long hash, GrowthTrigger headroom) {
    Slice newest = newest();
    Stages overflow = newest.overflow();
    int older = slices.length - 2;
    if (overflow != null) {
      return !newest.generation().contains(hash) && overflow.add(hash) && lacks(hash, older);
    } else if (!newest.generation().add(hash)) {
      return false;
    } else if (!paired) {
      headroom.use(1, 1);
      return lacks(hash, older);
    }
    boolean newToPair = !slices[older].generation().contains(hash);
    headroom.use(1, newToPair ? 1 : 0);
    Stages olderOverflow = slices[older].overflow();
    return newToPair
        && (olderOverflow == null || !olderOverflow.contains(hash))
        && lacks(hash, older - 1);
  }

  /** Like {@link #add}, for the keys in a sieve, which keeps those that all slices lacked. */
  void addRun(Sieve sieve, GrowthTrigger headroom) {
    Slice newest = newest();
    Stages overflow = newest.overflow();
    int older = slices.length - 2;
    if (overflow != null) {
      sieve.keepAbsent(newest.generation());
      overflow.addRun(sieve);
    } else {
      int added = sieve.keepAdded(newest.generation());
      headroom.use(added, paired ? sieve.keepAbsent(slices[older].generation()) : added);
      if (paired) {
        Stages olderOverflow = slices[older--].overflow();
        if (olderOverflow != null) {
          olderOverflow.sift(sieve);
        }
      }
    }
    for (int i = older; i >= 0; i--) {
      slices[i].sift(sieve);
    }
  }

  WindowRing copy() {
    return new WindowRing(plan, Arrays.stream(slices).map(Slice::copy).toArray(Slice[]::new));
  }

  /** Returns whether a key is missing from every slice up to an index. */
  private boolean lacks(long hash, int last) {
    for (int i = last; i >= 0; i--) {
      if (slices[i].contains(hash)) {
        return false;
      }
    }
    return true;
  }

  private int firstLive(long now) {
    int first = 0;
    while (first < slices.length && now >= slices[first].start() + lifetime) {
      first++;
    }
    return first;
  }
}
