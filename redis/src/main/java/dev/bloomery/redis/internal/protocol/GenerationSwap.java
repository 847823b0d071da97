package dev.bloomery.redis.internal.protocol;

import dev.bloomery.redis.FilterExistsException;
import dev.bloomery.redis.RedisFilterException;
import dev.bloomery.redis.internal.layout.Contents;
import dev.bloomery.redis.internal.layout.Generation;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.ShardHeader;
import dev.bloomery.redis.internal.layout.Stage;
import dev.bloomery.redis.internal.layout.WindowCells;
import dev.bloomery.redis.internal.store.Lease;
import dev.bloomery.redis.internal.store.Lifecycle;
import dev.bloomery.redis.internal.store.ManifestStore;
import dev.bloomery.redis.internal.store.RollbackDetector;
import dev.bloomery.redis.internal.store.Shards;
import dev.bloomery.redis.internal.wire.Failures;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Puts a new generation in a filter: it is listed as the next, allocated, filled by the caller, and
 * then promoted or abandoned. Creating, replacing and rebuilding differ only in what they may find.
 * Unlike lookups and adds, all of this blocks.
 *
 * <p>The old generation's shards are marked before the swap and deleted after it, so no handle can
 * use them unawares once they have retired.
 */
public final class GenerationSwap implements AutoCloseable {
  /** What is being done. */
  public enum Purpose {
    CREATE,
    REPLACE,
    REBUILD
  }

  public final Generation next;
  private final Lifecycle lifecycle;
  private final ManifestStore store;
  private final RollbackDetector detector;
  private final Lease lease;
  private boolean promoted;
  private boolean closed;

  private GenerationSwap(Lifecycle lifecycle, Generation next) {
    this.lifecycle = lifecycle;
    this.store = lifecycle.store();
    this.next = next;
    this.detector = new RollbackDetector(lifecycle.names());
    this.lease =
        Lease.take(
            lifecycle.dispatcher(),
            lifecycle.names().lease(next.id()),
            lifecycle.settings().lease());
  }

  /** Lists a new generation as the next, and allocates it. */
  public static GenerationSwap begin(Lifecycle lifecycle, Purpose purpose, Contents contents) {
    int segmentLimit = lifecycle.settings().segmentLimit();
    Generation next = Generation.of(contents, purpose == Purpose.REBUILD, segmentLimit);
    GenerationSwap swap = new GenerationSwap(lifecycle, next);
    try {
      Manifest manifest = swap.enlist(purpose);
      for (Stage stage : next.stages()) {
        lifecycle.run(swap.shards(stage).allocate(stage.id(), manifest.deadline()));
      }
      if (next.rebuilt()) {
        lifecycle.run(lifecycle.markCurrent(manifest));
      }
      return swap;
    } catch (RuntimeException failure) {
      try (swap) {
        throw failure;
      }
    }
  }

  /** Returns the manifest of a filter, which is created empty if there is none. */
  public static Manifest findOrCreate(Lifecycle lifecycle, Contents contents) {
    while (true) {
      Optional<Manifest> found = lifecycle.run(lifecycle.find());
      if (found.isPresent()) {
        return found.get();
      }
      try (GenerationSwap creation = begin(lifecycle, Purpose.CREATE, contents)) {
        return creation.promote();
      } catch (FilterExistsException lostTheRace) {
        // The next round finds the winner's.
      }
    }
  }

  public Shards shards(Stage stage) {
    return detector.shards(lifecycle.dispatcher(), stage);
  }

  /** Adds keys to a new Bloom generation, blocking. */
  public void add(long[] hashes, int count) {
    int length = Attempt.runLength(next);
    for (int at = 0; at < count; at += length) {
      long[] run = Arrays.copyOfRange(hashes, at, Math.min(count, at + length));
      Attempt attempt =
          new Attempt(lifecycle.dispatcher(), detector, next, run, new Attempt.Effects());
      lifecycle.run(BloomProtocol.add(attempt, true));
    }
  }

  /** Adds to the exceptions of a new generation that is a blocklist, blocking. */
  public void addExceptions(List<String> lines) {
    for (boolean stored = lines.isEmpty(); !stored; ) {
      Manifest found = listing();
      Manifest changed = found.addingExceptions(lines, it -> it.id() == next.id());
      stored = lifecycle.run(store.swap(found, changed));
    }
  }

  private Manifest enlist(Purpose purpose) {
    while (true) {
      Manifest found = lifecycle.run(lifecycle.tidy()).orElse(null);
      if (found != null && found.hasNext(next)) {
        return found;
      }
      Manifest wanted = found == null ? overNothing(purpose) : over(found, purpose);
      if (wanted == null) {
        lifecycle.run(Lifecycle.pause());
      } else if (lifecycle.run(store.swap(found, wanted)) && wanted.hasNext(next)) {
        return wanted;
      }
    }
  }

  private Manifest overNothing(Purpose purpose) {
    switch (purpose) {
      case CREATE -> lifecycle.run(lifecycle.checkNotLost());
      case REPLACE -> lifecycle.run(lifecycle.deleteRemains());
      case REBUILD -> throw store.names().manifestLost();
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
    if (purpose == Purpose.REBUILD && !found.current().servesLike(next)) {
      throw Failures.ofOtherKeys(name);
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
  public Manifest promote() {
    Manifest manifest = swapIn();
    promoted = true;
    return manifest;
  }

  private Manifest swapIn() {
    checkWhole(listing());
    while (true) {
      Manifest manifest = listing();
      if (manifest.hasCurrent(next)) {
        return manifest;
      }
      long deadline = next.rebuilt() ? manifest.deadline() : Manifest.NEVER;
      long horizon = horizon();
      lifecycle.run(lifecycle.eachStage(next, shards -> shards.expire(deadline, horizon)));
      lifecycle.run(lifecycle.markCurrent(manifest));
      Manifest swapped = manifest.promoting(next.readyUntil(horizon), deadline);
      if (lifecycle.run(store.swap(manifest, swapped))) {
        return swapped;
      }
    }
  }

  /** Reads the manifest, which must still have a place for this generation. */
  private Manifest listing() {
    return lifecycle
        .run(store.read())
        .filter(manifest -> manifest.hasNext(next) || manifest.hasCurrent(next))
        .orElseThrow(
            () ->
                dropped(
                    "it was replaced or deleted meanwhile, or this host was silent for too long"));
  }

  private void checkWhole(Manifest manifest) {
    if (manifest.hasCurrent(next)) {
      return;
    }
    for (Stage stage : next.stages()) {
      List<ShardHeader> headers = lifecycle.run(shards(stage).headers());
      if (detector.noticed() > 0 || headers.stream().anyMatch(ShardHeader::isFlagged)) {
        throw dropped("Redis lost some of them in a restart or a failover");
      }
    }
  }

  private RedisFilterException dropped(String reason) {
    return new RedisFilterException(
        "the new contents of '" + store.names().filter() + "' were dropped: " + reason);
  }

  private long horizon() {
    return next.layout().duration().isPresent()
        ? WindowCells.of(next).horizonFor(lifecycle.run(lifecycle.now()), next.first())
        : 0;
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
    if (lifecycle.run(lifecycle.tidy()).filter(left -> left.hasCurrent(next)).isEmpty()) {
      // Another host may have cleaned up while this one was still allocating.
      lifecycle.run(lifecycle.deleteShards(next));
    }
  }
}
