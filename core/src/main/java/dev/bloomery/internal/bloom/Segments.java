package dev.bloomery.internal.bloom;

import dev.bloomery.internal.math.Limits;
import java.nio.LongBuffer;

/**
 * Some neighbouring segments of a Bloom filter, held without the rest. They take and answer only
 * the hashes that {@link Geometry#segment} sends to them, on one thread at a time.
 */
public final class Segments {
  private final Geometry geometry;
  private final long firstWord;
  private final long[] words;
  private final long[] probes = new long[Run.MOST_KEYS];
  private final long[] firsts = new long[Run.MOST_KEYS];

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
    for (int from = 0, step = probes.length / geometry.rounds(); from < count; from += step) {
      int listed = geometry.listProbes(hashes, from, Math.min(count, from + step), probes, firsts);
      // Fetching the words first lets the cache misses overlap.
      long sum = 0;
      for (int i = 0; i < listed; i++) {
        sum += words[wordOf(firsts[i])] + words[wordOf(firsts[i]) + geometry.words() - 1];
      }
      Run.keep(sum);
      for (int i = 0; i < listed; i++) {
        for (int word = 0; word < geometry.words(); word++) {
          words[wordOf(firsts[i]) + word] |= geometry.mask(firsts[i], probes[i], word);
        }
      }
    }
  }

  /** Returns whether all of a hash's bits are set. */
  public boolean contains(long hash) {
    long base = geometry.base(hash);
    long probe = hash;
    long missing = 0;
    for (int round = 0; round < geometry.rounds() && missing == 0; round++) {
      probe = geometry.probe(probe, round);
      long first = geometry.first(base, probe);
      for (int word = 0; word < geometry.words(); word++) {
        missing |= geometry.mask(first, probe, word) & ~words[wordOf(first) + word];
      }
    }
    return missing == 0;
  }

  private int wordOf(long bit) {
    return (int) ((bit >>> 6) - firstWord);
  }
}
