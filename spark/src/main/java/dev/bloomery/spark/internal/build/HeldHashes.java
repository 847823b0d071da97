package dev.bloomery.spark.internal.build;

import dev.bloomery.internal.parts.HashRange;
import dev.bloomery.internal.parts.HashSource;
import java.util.Arrays;

/**
 * A bucket on the heap, to be read many times. Its size follows the distinct hashes, not the rows.
 */
final class HeldHashes implements HashSource {
  private long[] hashes;
  private int count;

  /** Reads a bucket, which is sorted only if it has more than the expected hashes. */
  HeldHashes(HashShuffle.Bucket bucket, int expected) {
    hashes = new long[expected + expected / 4 + HashShuffle.LONGEST_RUN];
    bucket.forEach(this::take);
  }

  @Override
  public void scan(HashRange range, Sink sink) {
    sink.accept(hashes, 0, count);
  }

  private void take(long[] run, int length) {
    if (count + length > hashes.length) {
      dropRepeats();
      if (2 * (count + length) > hashes.length) {
        hashes = Arrays.copyOf(hashes, 2 * (count + length));
      }
    }
    System.arraycopy(run, 0, hashes, count, length);
    count += length;
  }

  private void dropRepeats() {
    Arrays.sort(hashes, 0, count);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if (kept == 0 || hashes[i] != hashes[kept - 1]) {
        hashes[kept++] = hashes[i];
      }
    }
    count = kept;
  }
}
