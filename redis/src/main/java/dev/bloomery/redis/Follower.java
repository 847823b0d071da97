package dev.bloomery.redis;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;

/**
 * Aims each operation at the generation that is current, while others rebuild and swap.
 *
 * <p>It trusts the manifest that it last read, and the shards say when not to: they are marked
 * before their generation can retire, and deleted afterwards. So an operation that meets only
 * whole, unmarked shards was right, and costs one round trip. Any other reads the manifest, and
 * starts over if its generation has retired. The manifest is also read twice a second, to notice
 * its loss.
 */
final class Follower {
  private final Lifecycle lifecycle;
  private final long identity;
  private final boolean followsRecreation;
  private final long recheckNanos;
  private volatile Manifest known;
  private volatile long checkedAt;
  private volatile long tidiedAt;

  /**
   * Starts from a manifest that was just read.
   *
   * @param followsRecreation whether a new filter of the same name may stand in for a lost one
   */
  Follower(Lifecycle lifecycle, Manifest manifest, boolean followsRecreation) {
    this.lifecycle = lifecycle;
    this.identity = manifest.identity();
    this.followsRecreation = followsRecreation;
    this.recheckNanos = lifecycle.settings().recheck().toNanos();
    this.known = manifest;
    this.checkedAt = System.nanoTime();
    this.tidiedAt = checkedAt - recheckNanos;
  }

  static Generation currentOf(Manifest usable) {
    return Objects.requireNonNull(usable.current());
  }

  /** Returns the manifest as it was last read. */
  Manifest known() {
    return known;
  }

  /** Reads the manifest, which has a current generation of this filter and its keys. */
  Manifest refresh() {
    Manifest manifest = lifecycle.store().reread(known);
    KeyNames names = lifecycle.names();
    if (manifest == null || manifest.current() == null) {
      throw FilterLostException.ofKey(names, names.manifest());
    }
    if (manifest.identity() != identity && !followsRecreation) {
      throw new FilterLostException(
          names.filter(), "it was evicted, expired or deleted, and then made anew; open it again");
    }
    if (!currentOf(manifest).hashesLike(currentOf(known))) {
      throw FilterLostException.ofOtherKeys(names.filter());
    }
    known = manifest;
    return manifest;
  }

  /** Applies a reading to the current generation, and again if that retires under it. */
  <T> T read(Function<Shards, T> reading) {
    while (true) {
      Generation generation = currentOf(refresh());
      try {
        return reading.apply(lifecycle.shards(generation));
      } catch (FilterLostException lost) {
        rethrowUnlessRetired(generation, lost);
      }
    }
  }

  /** Looks up a range of hashes, and returns the generation that answered. */
  Generation lookUp(long[] hashes, int from, int to, boolean[] answers) {
    while (true) {
      Generation generation = currentOf(recent());
      try {
        if (!Lookups.run(lifecycle.shards(generation), hashes, from, to, answers)
            || refresh().hasCurrent(generation)) {
          return generation;
        }
      } catch (FilterLostException lost) {
        rethrowUnlessRetired(generation, lost);
      }
    }
  }

  /** Adds a range of hashes to the current generation, and to one that a rebuild is filling. */
  void add(long[] hashes, int from, int to, boolean[] answers) {
    tidyIfDue(recent());
    try {
      boolean done = false;
      while (!done) {
        done = tryToAdd(currentOf(known), hashes, from, to, answers);
      }
    } catch (FilterLostException | AddOutcomeUnknownException explained) {
      throw explained;
    } catch (RedisFilterException failure) {
      throw new AddOutcomeUnknownException(lifecycle.names().filter(), failure);
    }
  }

  /** Returns false if the generation has retired, so that its answers count for nothing. */
  private boolean tryToAdd(
      Generation generation, long[] hashes, int from, int to, boolean[] answers) {
    try {
      if (!Adds.run(lifecycle.shards(generation), hashes, from, to, answers)) {
        return true;
      }
    } catch (FilterLostException lost) {
      rethrowUnlessRetired(generation, lost);
      return false;
    }
    Manifest manifest = refresh();
    if (!manifest.hasCurrent(generation)) {
      return false;
    }
    Generation next = manifest.next();
    if (next == null || !next.rebuilt()) {
      return true;
    }
    long[] forwarded = Arrays.copyOfRange(hashes, from, to);
    boolean[] newInNext = new boolean[forwarded.length];
    boolean nextIsMarked;
    try {
      nextIsMarked = Adds.run(lifecycle.shards(next), forwarded, 0, forwarded.length, newInNext);
    } catch (FilterLostException lost) {
      // A rebuild that lacks a shard has not begun, or will never be promoted, or is long past.
      return refresh().hasCurrent(generation);
    }
    if (!refresh().hasCurrent(generation)) {
      // Since the swap, a racer may have been told by the new generation that a key is new.
      for (int i = 0; i < forwarded.length; i++) {
        answers[from + i] &= newInNext[i];
      }
      if (nextIsMarked) {
        add(forwarded, 0, forwarded.length, newInNext);
      }
    }
    return true;
  }

  private void rethrowUnlessRetired(Generation generation, FilterLostException lost) {
    if (refresh().hasCurrent(generation)) {
      throw lost;
    }
  }

  private Manifest recent() {
    long now = System.nanoTime();
    if (now - checkedAt < recheckNanos) {
      return known;
    }
    Manifest manifest = refresh();
    checkedAt = now;
    lifecycle.store().touchCopy();
    return manifest;
  }

  /** Only adders clean up after dead hosts, so that lookups need no right to write. */
  private void tidyIfDue(Manifest manifest) {
    if (manifest.next() == null && manifest.retired().isEmpty()) {
      return;
    }
    long now = System.nanoTime();
    if (now - tidiedAt >= recheckNanos) {
      tidiedAt = now;
      lifecycle.tidy();
    }
  }
}
