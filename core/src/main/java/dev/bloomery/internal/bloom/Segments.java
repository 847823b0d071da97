package dev.bloomery.internal.bloom;

import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import java.nio.LongBuffer;

/**
 * Some neighbouring segments of a Bloom filter, held without the rest. They take and answer only
 * the hashes that {@link Probing#segment} sends to them, on one thread at a time.
 */
public final class Segments {
  private final Geometry geometry;
  private final long firstWord;
  private final long[] words;
  private final long[] probes = new long[Run.MOST_KEYS];
  private final int[] places = new int[Run.MOST_KEYS];

  /** Makes the segments from {@code from} up to {@code to}, with no bit set. */
  public Segments(Shape shape, int from, int to) {
    geometry = Geometry.of(shape);
    firstWord = firstWord(shape, from);
    long length = firstWord(shape, to) - firstWord;
    words = new long[(int) Limits.checkRange("words", length, 1, Limits.MAX_ARRAY)];
  }

  /** Returns the word at which a segment starts. Past the last one, that is the filter's size. */
  public static long firstWord(Shape shape, int segment) {
    return segment == shape.segments() ? shape.words() : segment * shape.segmentBits() / Long.SIZE;
  }

  /** Returns the live words. */
  public LongBuffer words() {
    return LongBuffer.wrap(words);
  }

  /** Sets the bits of the first so many hashes. */
  public void addEach(long[] hashes, int count) {
    if (geometry instanceof Geometry.Blocked blocked) {
      for (int from = 0, step = probes.length / blocked.rounds(); from < count; from += step) {
        addBlocked(blocked, hashes, from, Math.min(count, from + step));
      }
    } else {
      for (int i = 0; i < count; i++) {
        addClassic(hashes[i]);
      }
    }
  }

  /** Returns whether all of a hash's bits are set. */
  public boolean contains(long hash) {
    long base = geometry.base(hash);
    long probe = hash;
    for (int round = geometry.rounds(); round > 0; round--) {
      probe = Mix.next(probe);
      long bit = geometry.first(base, probe);
      boolean set =
          geometry instanceof Geometry.Blocked
              ? ScalarKernel.INSTANCE.test(words, wordOf(bit), probe)
              : (words[wordOf(bit)] & 1L << bit) != 0;
      if (!set) {
        return false;
      }
    }
    return true;
  }

  /** Finds the blocks, fetches them so that the cache misses overlap, and then sets them. */
  private void addBlocked(Geometry.Blocked blocked, long[] hashes, int from, int to) {
    int count = 0;
    for (int key = from; key < to; key++) {
      long probe = hashes[key];
      long base = blocked.base(probe);
      for (int round = blocked.rounds(); round > 0; round--, count++) {
        probe = Mix.next(probe);
        probes[count] = probe;
        places[count] = wordOf(blocked.first(base, probe));
      }
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += words[places[i]] + words[places[i] + Probing.BLOCK_WORDS - 1];
    }
    Run.keep(sum);
    for (int i = 0; i < count; i++) {
      ScalarKernel.INSTANCE.set(words, places[i], probes[i]);
    }
  }

  private void addClassic(long hash) {
    long base = geometry.base(hash);
    long probe = hash;
    for (int round = geometry.rounds(); round > 0; round--) {
      probe = Mix.next(probe);
      long bit = geometry.first(base, probe);
      words[wordOf(bit)] |= 1L << bit;
    }
  }

  private int wordOf(long bit) {
    return (int) ((bit >>> 6) - firstWord);
  }
}
