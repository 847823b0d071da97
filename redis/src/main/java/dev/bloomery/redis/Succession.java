package dev.bloomery.redis;

import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import org.jspecify.annotations.Nullable;

/**
 * One generation's way into a filter: listed as the next, allocated, filled by the caller, and then
 * promoted or abandoned. Creating, replacing and rebuilding differ only in what they may find.
 *
 * <p>The old generation's shards are marked before the swap and deleted after it, so no handle can
 * use them unawares once they have retired.
 */
final class Succession implements AutoCloseable {
  /** What is being done. */
  enum Purpose {
    CREATE,
    REPLACE,
    REBUILD
  }

  private final Lifecycle lifecycle;
  private final ManifestStore store;
  private final Generation next;
  private final Lease lease;
  private boolean promoted;
  private boolean closed;

  private Succession(Lifecycle lifecycle, Generation next) {
    this.lifecycle = lifecycle;
    this.store = lifecycle.store();
    this.next = next;
    this.lease =
        Lease.take(
            lifecycle.transport(),
            lifecycle.names().lease(next.id()),
            lifecycle.settings().lease());
  }

  static Succession begin(
      Lifecycle lifecycle, Purpose purpose, Keys<?> keys, BloomPlan plan, Metadata metadata) {
    int segmentLimit = lifecycle.settings().segmentLimit();
    Generation next = Generation.of(keys, plan, metadata, purpose == Purpose.REBUILD, segmentLimit);
    Succession succession = new Succession(lifecycle, next);
    try {
      Manifest manifest = succession.enlist(purpose);
      succession.shards().allocate(manifest.deadline());
      if (next.rebuilt()) {
        lifecycle.markCurrent(manifest);
      }
      return succession;
    } catch (RuntimeException failure) {
      try (succession) {
        throw failure;
      }
    }
  }

  Shards shards() {
    return lifecycle.shards(next);
  }

  private Manifest enlist(Purpose purpose) {
    while (true) {
      Manifest found = lifecycle.tidy();
      if (found != null && found.hasNext(next)) {
        return found;
      }
      Manifest wanted = found == null ? overNothing(purpose) : over(found, purpose);
      if (wanted == null) {
        Lifecycle.pause();
      } else if (store.swap(found, wanted) && wanted.hasNext(next)) {
        return wanted;
      }
    }
  }

  private Manifest overNothing(Purpose purpose) {
    switch (purpose) {
      case CREATE -> lifecycle.checkNotLost();
      case REPLACE -> lifecycle.deleteRemains();
      case REBUILD -> throw FilterLostException.ofKey(store.names(), store.names().manifest());
    }
    return Manifest.creating(next);
  }

  /** Returns the next step from a manifest, or null to wait for another host's creation. */
  private @Nullable Manifest over(Manifest found, Purpose purpose) {
    if (found.current() == null) {
      return null;
    }
    String name = store.names().filter();
    if (purpose == Purpose.CREATE) {
      throw new FilterExistsException(name);
    }
    if (purpose == Purpose.REBUILD && !found.current().hashesLike(next)) {
      throw FilterLostException.ofOtherKeys(name);
    }
    if (found.next() == null) {
      return found.filling(next);
    }
    if (purpose == Purpose.REBUILD) {
      throw new IllegalStateException("a rebuild of '" + name + "' is already running");
    }
    return found.abandoningNext();
  }

  /** Makes the generation the current one, and returns the manifest that says so. */
  Manifest promote() {
    Manifest manifest = swapIn();
    promoted = true;
    return manifest;
  }

  private Manifest swapIn() {
    while (true) {
      Manifest manifest = store.read();
      if (manifest != null && manifest.hasCurrent(next)) {
        return manifest;
      }
      if (manifest == null || !manifest.hasNext(next)) {
        throw new RedisFilterException(
            "the new contents of '"
                + store.names().filter()
                + "' were dropped: it was replaced or deleted meanwhile, or this host was silent"
                + " for too long");
      }
      long deadline = next.rebuilt() ? manifest.deadline() : Manifest.NEVER;
      shards().expire(deadline);
      shards().checkNoneIsLost();
      lifecycle.markCurrent(manifest);
      Manifest swapped = manifest.promotingNext(deadline);
      if (store.swap(manifest, swapped)) {
        return swapped;
      }
    }
  }

  /** Deletes the generation that lost: the old one if this was promoted, and otherwise this. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      cleanUp();
    } catch (RedisFilterException failure) {
      // A swap that is done must not look failed. The filter's next writer cleans up instead.
      if (!promoted) {
        throw failure;
      }
    }
  }

  private void cleanUp() {
    // Without its lease, a generation that is still listed as the next counts as abandoned.
    lease.close();
    Manifest manifest = lifecycle.tidy();
    if (manifest == null || !manifest.hasCurrent(next)) {
      // Another host may have cleaned up while this one was still allocating.
      shards().delete();
    }
  }
}
