package dev.bloomery.guard;

import dev.bloomery.guard.Generations.Rebuild;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Takes a scan's keys, from any number of threads, and passes them on in batches. */
final class ScannedKeys<K> implements Consumer<K> {
  // One network round trip's worth.
  private static final int BATCH = 2048;

  private final Rebuild<K> rebuild;
  private final List<K> pending = new ArrayList<>();
  private long count;
  private boolean finished;

  ScannedKeys(Rebuild<K> rebuild) {
    this.rebuild = rebuild;
  }

  @Override
  public synchronized void accept(K key) {
    if (finished) {
      throw new IllegalStateException("the scan has returned; it must hand over every key first");
    }
    pending.add(key);
    count++;
    if (pending.size() >= BATCH) {
      // A batch that fails stays pending, so a scan that swallows the failure loses no key.
      rebuild.addAll(pending);
      pending.clear();
    }
  }

  /** Passes on the last keys, and returns how many there were in all. */
  synchronized long finish() {
    finished = true;
    if (!pending.isEmpty()) {
      rebuild.addAll(pending);
    }
    return count;
  }
}
