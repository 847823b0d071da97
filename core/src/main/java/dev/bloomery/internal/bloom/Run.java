package dev.bloomery.internal.bloom;

import dev.bloomery.Keys;
import dev.bloomery.internal.math.Mix;
import org.jspecify.annotations.Nullable;

/** Scratch space for the part of a batch that is being worked on. One batch reuses one run. */
final class Run {
  // Enough keys to overlap their cache misses, few enough for their blocks to stay in the cache.
  static final int MOST_KEYS = 256;

  @SuppressWarnings("UnusedVariable") // It is only written, and hardly ever.
  private static int coincidences;

  /** The keys' hashes, which probing overwrites. */
  final long[] hashes;

  /** For each key, its segment's first block. */
  final long[] bases;

  /** For each key, the block of its current probe. */
  final long[] blocks;

  /** The words to fetch, where those are not the starts of blocks. */
  final long[] fetched;

  /** For each key that is still in play, its place in the run. */
  final int[] places;

  /** For each key, the outcome of its current probe. */
  final boolean[] outcomes;

  int count;

  Run(int batchSize) {
    int room = Math.min(batchSize, MOST_KEYS);
    hashes = new long[room];
    bases = new long[room];
    blocks = new long[room];
    fetched = new long[room];
    places = new int[room];
    outcomes = new boolean[room];
  }

  /** Takes as many values from the start of a range as fit. */
  Run load(long[] values, int from, int to) {
    count = Math.min(hashes.length, to - from);
    System.arraycopy(values, from, hashes, 0, count);
    return this;
  }

  /** Like {@link #load(long[], int, int)}, and hashes the values as longs if there are keys. */
  Run load(@Nullable Keys<?> keys, long[] values, int from, int to) {
    load(values, from, to);
    if (keys != null) {
      keys.hashLongs(hashes, count);
    }
    return this;
  }

  /** Of the first keys, keeps those whose outcome is true, and returns how many those are. */
  int keepPassed(int alive) {
    int kept = 0;
    for (int i = 0; i < alive; i++) {
      hashes[kept] = hashes[i];
      bases[kept] = bases[i];
      places[kept] = places[i];
      kept += outcomes[i] ? 1 : 0;
    }
    return kept;
  }

  /** Uses the sum of words that were read only to fetch them, so that the JIT keeps the reads. */
  static void keep(long sum) {
    // A field of the run would not do, since the JIT can take a run apart and drop it.
    if (sum == Mix.GOLDEN) {
      coincidences++;
    }
  }

  /** Gives a range of answers from the outcomes, of which each key has so many in a row. */
  void answerIfAny(int perKey, boolean[] answers, int from, int to) {
    for (int key = from, i = 0; key < to; key++) {
      boolean any = false;
      for (int end = i + perKey; i < end; i++) {
        any |= outcomes[i];
      }
      answers[key] = any;
    }
  }
}
