package dev.bloomery.redis;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.MutableFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.protocol.Operations;
import dev.bloomery.redis.internal.store.Checkpoint;
import dev.bloomery.redis.internal.store.Lifecycle;
import dev.bloomery.redis.internal.store.ManifestTracker;
import dev.bloomery.redis.internal.transfer.Downloads;
import dev.bloomery.redis.internal.wire.CallQueue;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/**
 * A handle on a filter in Redis, of any kind. Get one from {@link RedisFilters}.
 *
 * <p>Any number of threads and hosts may use the filter, and of those racing to add one key at most
 * one is told that it is new. A call costs a round trip, so use the batch methods where you can.
 * Single calls that reach one handle together share their round trips. Handles follow growth,
 * rebuilds and replacements by themselves.
 *
 * <p>It never answers from a filter with a part missing, nor makes that part anew: it throws {@link
 * FilterLostException}. An add whose answer is lost throws {@link AddOutcomeUnknownException}. Any
 * other failure of Redis is a {@link RedisFilterException}, and an add that throws one has changed
 * nothing.
 *
 * @param <K> the type of the keys
 */
public abstract sealed class RedisFilter<K>
    implements AddableHashedFilter<K>, MutableFilter<K>, AutoCloseable
    permits RedisBloomFilter, RedisCountingFilter, RedisScalableFilter, RedisWindowFilter {
  private static final Duration SHORTEST_LIFETIME = Duration.ofMillis(1);
  private static final Duration LONGEST_LIFETIME = Duration.ofDays(36_500);

  final Lifecycle lifecycle;
  final Operations operations;
  private final Keys<K> keys;
  private final ManifestTracker tracker;
  private final CallQueue lookups;
  private final CallQueue adds;
  private volatile boolean closed;

  RedisFilter(Keys<K> keys, ManifestTracker tracker) {
    this.lifecycle = tracker.lifecycle;
    this.keys = keys;
    this.tracker = tracker;
    this.operations = new Operations(tracker);
    this.lookups = new CallQueue(lifecycle.dispatcher(), operations::lookUp, null);
    this.adds = new CallQueue(lifecycle.dispatcher(), operations::add, operations::unknownAdd);
  }

  /** Returns the name under which Redis holds the filter. */
  public String name() {
    return lifecycle.names().filter();
  }

  /** Returns the filter's kind. */
  public FilterKind kind() {
    return tracker.known().live().layout().kind();
  }

  @Override
  public Keys<K> keys() {
    return keys;
  }

  /** Asks Redis for the plan that the filter was made to. It may have grown since. */
  public FilterPlan filterPlan() {
    return current().layout().filterPlan();
  }

  /** Asks Redis for the figures that only the filter's kind has, such as its {@code stages}. */
  @Override
  public Map<String, Long> details() {
    return Map.of();
  }

  /**
   * Asks Redis for the notes that the filter was created with. They cannot be changed, but {@link
   * Metadata#addExceptions} stores a blocklist's exceptions for all hosts.
   */
  @Override
  public Metadata metadata() {
    return current().spec().metadata().frozen(this::addExceptions);
  }

  /** As with an add, a rebuild that is running gets them too. */
  private void addExceptions(Collection<String> lines) {
    Manifest changed;
    Manifest found;
    do {
      found = manifest();
      long live = found.live().id();
      changed = found.addingExceptions(lines, it -> it.id() == live || it.rebuilt());
    } while (!lifecycle.run(lifecycle.store().swapForAdd(found, changed)));
  }

  @Override
  public boolean mightContainHash(long hash) {
    return lookups().run(hash).first();
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    lookups().run(hashes, from, to, answers);
  }

  @Override
  public boolean addHash(long hash) {
    return adds().run(hash).first();
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    adds().run(hashes, from, to, answers);
  }

  /** Returns the adds and lookups as calls that do not block. */
  public AsyncFilter<K> async() {
    return new AsyncFilter<>(this);
  }

  @Override
  public FilterStats stats() {
    // The figures say what is there, which is true after a rollback too.
    ManifestTracker tolerant =
        tracker().with(lifecycle.dispatcher().options().withFailOnRollback(false));
    return tolerant.read(generation -> new Downloads(tolerant, generation).stats());
  }

  @Override
  public FilterHeader header() {
    return tracker().read(generation -> new Downloads(tracker, generation).image().header());
  }

  /**
   * Writes an ordinary filter file, without holding the filter in memory. It fails if a rebuild or
   * replacement is swapped in meanwhile.
   */
  @Override
  public void save(OutputStream out) throws IOException {
    Generation generation = current();
    tracker.readOnce(generation, () -> new Downloads(tracker, generation).save(out));
  }

  /**
   * Asks Redis whether a restart or a failover has undone writes that it had acknowledged, so that
   * keys which were added may read as absent. Any handle that saw such a write notices, and tells
   * all others. Lookups, changes and copies then throw {@link FilterLostException} until the filter
   * is rebuilt or replaced, or the loss is accepted.
   */
  public boolean rolledBack() {
    return lifecycle.run(tracker().isRolledBack());
  }

  /**
   * Returns a record of the writes that this handle has made or seen, without asking Redis. A
   * process that stores it lets its successor notice their loss, with {@link #rolledBackSince}.
   */
  public byte[] checkpoint() {
    return Checkpoint.of(tracker()).encode();
  }

  /**
   * Like {@link #rolledBack}, as if this handle had also seen all that a {@link #checkpoint}
   * records. One from another filter, or from contents that were since replaced, tells it nothing.
   *
   * @throws IllegalArgumentException if the bytes are not a checkpoint
   */
  public boolean rolledBackSince(byte[] checkpoint) {
    lifecycle.run(tracker().recall(Checkpoint.decode(checkpoint)));
    return rolledBack();
  }

  /** Declares for all hosts that the lost keys have been added again, or do not matter. */
  public void acceptRollback() {
    lifecycle.run(tracker().acceptRollback());
  }

  /** Returns when the filter expires, if it does. */
  public Optional<Instant> expiry() {
    long deadline = manifest().deadline();
    return deadline == Manifest.NEVER
        ? Optional.empty()
        : Optional.of(Instant.ofEpochMilli(deadline));
  }

  /** Has Redis delete the whole filter after a time. Adds and rebuilds leave the deadline as is. */
  public void expireAfter(Duration lifetime) {
    if (lifetime.compareTo(SHORTEST_LIFETIME) < 0 || lifetime.compareTo(LONGEST_LIFETIME) > 0) {
      throw new IllegalArgumentException(
          "lifetime must be between a millisecond and 100 years, got " + lifetime);
    }
    expireAt(lifecycle.run(lifecycle.now()) + lifetime.toMillis());
  }

  /** Cancels the filter's expiry. */
  public void persist() {
    expireAt(Manifest.NEVER);
  }

  private void expireAt(long deadline) {
    while (true) {
      Manifest manifest = manifest();
      Manifest changed = manifest.expiringAt(deadline);
      if (lifecycle.run(lifecycle.store().swap(manifest, changed))) {
        lifecycle.run(lifecycle.spreadDeadline(changed));
        return;
      }
    }
  }

  /**
   * Ends the use of this handle. Calls in flight go on, and the filter and the Redis client are
   * left as they are.
   */
  @Override
  public void close() {
    closed = true;
  }

  @Override
  public String toString() {
    return getClass().getSimpleName() + "[name=" + name() + ", keys=" + keys + "]";
  }

  final ManifestTracker tracker() {
    checkOpen();
    return tracker;
  }

  final CallQueue lookups() {
    checkOpen();
    return lookups;
  }

  final CallQueue adds() {
    checkOpen();
    return adds;
  }

  final Manifest manifest() {
    return lifecycle.run(tracker().refresh());
  }

  final Generation current() {
    return manifest().live();
  }

  final void checkOpen() {
    if (closed) {
      throw new IllegalStateException("this handle on '" + name() + "' is closed");
    }
  }
}
