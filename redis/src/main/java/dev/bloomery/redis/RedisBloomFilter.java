package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.MergeableFilter;
import dev.bloomery.bloom.BloomCodecs;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.guard.Generations;
import dev.bloomery.internal.storage.WordSource;
import dev.bloomery.redis.internal.layout.Contents;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.protocol.GenerationSwap;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.transfer.Downloads;
import dev.bloomery.redis.internal.transfer.Uploads;
import java.nio.LongBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A handle on a Bloom filter in Redis, with the same bits as a {@link BloomFilter} of its plan.
 *
 * @param <K> the type of the keys
 */
public final class RedisBloomFilter<K> extends RedisFilter<K>
    implements BloomView<K>, MergeableFilter<BloomView<K>> {
  private final BloomPlan openedWith;

  RedisBloomFilter(Keys<K> keys, ManifestTracker tracker) {
    super(keys, tracker);
    openedWith = tracker.known().live().first().plan();
  }

  /** Asks Redis for the filter's size and shape, which a rebuild may change. */
  @Override
  public BloomPlan plan() {
    return current().first().plan();
  }

  /**
   * Returns a view of the contents that the filter has now, which goes on showing their adds. Once
   * a rebuild or a replacement is swapped in, reading it throws {@link RedisFilterException}.
   */
  @Override
  public BloomView<K> pinned() {
    return new PinnedBloomView<>(this, current());
  }

  /**
   * {@inheritDoc}
   *
   * @throws RedisFilterException if the filter has another plan than when this handle was opened,
   *     since the caller may be going by either; read through {@link #pinned} instead
   */
  @Override
  public void readWords(long from, LongBuffer target) {
    BloomView<K> now = pinned();
    if (!now.plan().equals(openedWith)) {
      throw new RedisFilterException(
          "'" + name() + "' got another size after it was opened; read it through pinned()");
    }
    now.readWords(from, target);
  }

  @Override
  public boolean isCompatible(BloomView<K> other) {
    return current().matches(other.keys(), other.pinned().plan());
  }

  /**
   * Adds the keys of a Bloom filter in any home, in place. Keys that others add meanwhile and the
   * expiry are kept, and a rebuild that is running gets the keys too. If it fails, some of them may
   * have gone in, and it is safe to repeat.
   *
   * @throws IllegalArgumentException naming the difference, if the filters do not match
   * @throws IllegalStateException if a rebuild to another size is running
   */
  @Override
  public void merge(BloomView<K> other) {
    BloomView<K> source = other.pinned();
    Set<Long> done = new HashSet<>();
    for (Generation target = nextTarget(source, done);
        target != null;
        target = nextTarget(source, done)) {
      FilterLostException lost =
          Uploads.tryMerge(target, tracker().shards(target, target.first()), source);
      if (lost != null) {
        // A rebuild that lacks a shard has not begun, or will never be promoted.
        lifecycle.run(tracker().failUnlessRetired(target, lost));
      }
      done.add(target.id());
    }
    metadata().addExceptions(source.metadata().exceptions());
  }

  /** Returns a generation that takes the filter's adds and still lacks a merge, if there is one. */
  private @Nullable Generation nextTarget(BloomView<K> other, Set<Long> done) {
    Manifest manifest = manifest();
    BloomPlan plan = other.plan();
    manifest.live().checkMatches(other.keys(), plan);
    Generation next = manifest.next();
    boolean rebuilding = next != null && next.rebuilt();
    if (next != null && rebuilding && !next.matches(other.keys(), plan)) {
      throw new IllegalStateException(
          "'"
              + name()
              + "' is being rebuilt to another size, which could not take the merged keys");
    }
    if (!done.contains(manifest.live().id())) {
      return manifest.live();
    }
    return next != null && rebuilding && !done.contains(next.id()) ? next : null;
  }

  /** Returns a copy on the heap, with at least the keys whose add had returned before this call. */
  public BloomFilter<K> download() {
    return tracker().read(this::copyOf);
  }

  private BloomFilter<K> copyOf(Generation generation) {
    WordSource words = new Downloads(tracker(), generation)::readWords;
    return BloomCodecs.copyOf(
        keys(), generation.first().plan(), generation.spec().metadata(), words);
  }

  /** Like {@link #rebuild(BloomPlan)}, with the plan that the filter has now. */
  public RedisRebuild<K> rebuild() {
    return rebuild(plan());
  }

  /** Like {@link #rebuild(BloomPlan)}, for a capacity and a rate. */
  public RedisRebuild<K> rebuild(long capacity, double rate) {
    return rebuild(BloomPlan.of(capacity, rate));
  }

  /**
   * Starts new, empty contents beside the old, with the same keys, notes and expiry. A blocklist's
   * exceptions go with its old entries. This also mends a filter that has lost some of its bits.
   *
   * @throws IllegalStateException if a rebuild is already running, on any host
   */
  public RedisRebuild<K> rebuild(BloomPlan plan) {
    Contents contents =
        new Contents(keys(), KindLayout.bloom(plan), metadata().withoutExceptions());
    return new RedisRebuild<>(
        GenerationSwap.begin(lifecycle, GenerationSwap.Purpose.REBUILD, contents), keys());
  }

  /**
   * Returns the filter in the form that {@link dev.bloomery.guard.LookupGuard#over} takes. It
   * counts as loaded once any host has committed a rebuild, and until it is {@linkplain #rolledBack
   * rolled back}. A guard's rebuild brings it back if it is lost, and keeps its size. Prefer {@link
   * RedisFilters#generations}, which has a deadline and notices every restart.
   *
   * @param gracePeriod the longest that a write on any host takes from its add to its commit
   */
  public Generations<K> generations(Duration gracePeriod) {
    return new SharedGenerations<>(keys(), tracker(), gracePeriod);
  }
}
