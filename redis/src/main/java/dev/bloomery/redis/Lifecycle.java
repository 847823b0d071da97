package dev.bloomery.redis;

import dev.bloomery.redis.Transport.Run;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Finds, expires, deletes and cleans up the filter of one name.
 *
 * <p>A generation is listed in the manifest before its first key is made and until its last is
 * deleted, and every step can be repeated. So wherever a host dies, any other can finish its work.
 */
record Lifecycle(Transport transport, KeyNames names, Settings settings) {
  private static final long POLL_MILLIS = 20;

  ManifestStore store() {
    return new ManifestStore(transport, names);
  }

  Shards shards(Generation generation) {
    return new Shards(transport, names, generation);
  }

  /** Returns the manifest of a usable filter, waiting for one that is being created. */
  @Nullable Manifest find() {
    while (true) {
      Manifest manifest = store().read();
      if (manifest == null) {
        checkNotLost();
        return null;
      }
      if (manifest.current() != null) {
        return manifest;
      }
      Generation next = manifest.next();
      if (next == null || !isBeingFilled(next)) {
        // Its creator may have finished, rather than died, since the manifest was read.
        if (manifest.isSameAs(store().reread(manifest))) {
          return null;
        }
      }
      pause();
    }
  }

  void checkNotLost() {
    if (store().remains() != null) {
      throw FilterLostException.ofKey(names, names.manifest());
    }
  }

  /** Clears away abandoned and retired generations, and returns the manifest that is left. */
  @Nullable Manifest tidy() {
    while (true) {
      Manifest manifest = store().read();
      if (manifest == null) {
        return null;
      }
      Generation current = manifest.current();
      Generation next = manifest.next();
      if (next != null && !isBeingFilled(next)) {
        store().swap(manifest, manifest.abandoningNext());
      } else if (manifest.retired().isEmpty()) {
        return manifest;
      } else {
        // Deleting comes first, since a server that is out of memory refuses to change a mark.
        manifest.retired().forEach(generation -> shards(generation).delete());
        if (current != null && next == null) {
          shards(current).mark(2L * manifest.revision());
        }
        store().swap(manifest, current == null && next == null ? null : manifest.withoutRetired());
      }
    }
  }

  /** Sends every user of the current generation to the manifest, until the next is dealt with. */
  void markCurrent(Manifest manifest) {
    Generation current = manifest.current();
    if (current != null) {
      shards(current).mark(2L * manifest.revision() + 1);
    }
  }

  boolean delete() {
    while (true) {
      Manifest manifest = store().read();
      if (manifest == null) {
        return deleteRemains();
      }
      store().deleteCopy();
      if (store().swap(manifest, manifest.retiringAll())) {
        tidy();
        return manifest.current() != null;
      }
    }
  }

  /** Deletes what a filter left behind when its manifest was lost, if anything. */
  boolean deleteRemains() {
    Manifest remains = store().remains();
    if (remains == null) {
      return false;
    }
    remains.retiringAll().retired().forEach(generation -> shards(generation).delete());
    store().deleteCopy();
    return true;
  }

  /** Returns a time by the server's clock, which is the one that expires keys. */
  long deadlineAfter(Duration lifetime) {
    long now = Bytes.parseDecimal(transport.send(Run.of(Script.TIME, names.manifest())));
    return now + lifetime.toMillis();
  }

  /**
   * Gives the shards a manifest's deadline, and again if another host changes the manifest
   * meanwhile. Shards that are missing or still to be made are passed over.
   */
  void spreadDeadline(Manifest stored) {
    for (Manifest manifest = stored; manifest != null; ) {
      Manifest applied = manifest;
      applied.inUse().forEach(generation -> shards(generation).expire(applied.deadline()));
      manifest = store().reread(applied);
      if (applied.isSameAs(manifest)) {
        return;
      }
    }
  }

  static void pause() {
    try {
      Thread.sleep(POLL_MILLIS);
    } catch (InterruptedException interrupt) {
      throw RedisFilterException.ofInterrupt(interrupt);
    }
  }

  private boolean isBeingFilled(Generation next) {
    return Lease.isHeld(transport, names.lease(next.id()));
  }
}
