package dev.bloomery.internal.parts;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes hashes in any order, and gives them back by range. They are stored in <em>runs</em>, each
 * partitioned into buckets by its hashes' high bits, so that a range is one stretch of every run.
 */
final class HashBuckets implements HashSource {
  /** The depth of a bucket's range. Up to four billion hashes, a part is whole buckets. */
  static final int DEPTH = 12;

  private static final int SHIFT = Long.SIZE - DEPTH;

  @SuppressWarnings("ArrayRecordComponent") // Runs are never compared.
  private record Run(SpillStore.Item hashes, int[] starts) {}

  private final SpillStore store;
  private final int runLength;
  private final List<Run> runs = new ArrayList<>();
  private long[] waiting = new long[0];
  private long[] partitioned = new long[0];
  private int count;
  private long total;

  HashBuckets(SpillStore store, int runLength) {
    this.store = store;
    this.runLength = runLength;
  }

  void add(long hash) throws IOException {
    if (count == waiting.length) {
      makeRoom();
    }
    waiting[count++] = hash;
  }

  void addAll(long[] hashes, int from, int to) throws IOException {
    for (int at = from, length; at < to; at += length) {
      if (count == waiting.length) {
        makeRoom();
      }
      length = Math.min(to - at, waiting.length - count);
      System.arraycopy(hashes, at, waiting, count, length);
      count += length;
    }
  }

  /** Ends the adding, and returns the number of hashes with their repeats. */
  long finish() throws IOException {
    storeRun();
    waiting = new long[0];
    partitioned = waiting;
    return total;
  }

  @Override
  public void scan(HashRange range, Sink sink) throws IOException {
    for (Run run : runs) {
      run.hashes.read(
          run.starts[bucket(range.first())], run.starts[bucket(range.last()) + 1], sink);
    }
  }

  private void makeRoom() throws IOException {
    if (count < runLength) {
      waiting = Arrays.copyOf(waiting, Math.min(runLength, 2 * count + 64));
    } else {
      storeRun();
    }
  }

  private void storeRun() throws IOException {
    if (partitioned.length < count) {
      partitioned = new long[count];
    }
    int[] starts = new int[(1 << DEPTH) + 1];
    for (int i = 0; i < count; i++) {
      starts[bucket(waiting[i])]++;
    }
    for (int bucket = 1; bucket < starts.length; bucket++) {
      starts[bucket] += starts[bucket - 1];
    }
    for (int i = 0; i < count; i++) {
      partitioned[--starts[bucket(waiting[i])]] = waiting[i];
    }
    runs.add(new Run(store.put(partitioned, count), starts));
    total += count;
    count = 0;
  }

  private static int bucket(long hash) {
    return (int) (hash >>> SHIFT);
  }
}
