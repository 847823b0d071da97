package dev.bloomery.internal.storage;

import org.jspecify.annotations.Nullable;

/**
 * Fields that start at any bit of some words, least significant bit first. A spare word at the end
 * lets every access touch two words, which costs less than a branch on whether a field straddles.
 */
public final class BitFields {
  private final Words words;
  private final long @Nullable [] array;

  /** Uses words that end in a spare one. */
  public BitFields(Words words) {
    this.words = words;
    this.array = words.array();
  }

  /** Returns the number of words for so many bits, with the spare one. */
  public static long wordsFor(long bits) {
    return Words.forBits(bits) + 1;
  }

  /** Returns the 64 bits that start at a bit, given the word that holds it and the next. */
  public static long window(long word, long next, long bit) {
    // Shift counts wrap at 64, so a shift by 64 - bit is made in two steps.
    return (word >>> bit) | (next << 1 << ~bit);
  }

  /** Returns the 64 bits that start at a bit. */
  public long window(long bit) {
    long word = bit >>> 6;
    if (array == null) {
      return window(words.get(word), words.get(word + 1), bit);
    }
    int at = HeapWords.PADDING + (int) word;
    return window(array[at], array[at + 1], bit);
  }

  /**
   * Brings the windows that start in some words into the cache, and returns a sum of what it read.
   * One window in eight ends in another cache line, whose miss would otherwise overlap with
   * nothing.
   */
  public long fetch(long[] firstWords, int from, int to) {
    long[] bare = array;
    if (bare == null) {
      return words.fetch(firstWords, from, to);
    }
    long sum = 0;
    for (int i = from; i < to; i++) {
      int at = HeapWords.PADDING + (int) firstWords[i];
      sum += bare[at] + bare[at + 1];
    }
    return sum;
  }

  /** Flips those of the 64 bits that start at a bit which are set in {@code change}. */
  public void xor(long bit, long change) {
    long word = bit >>> 6;
    if (array == null) {
      words.set(word, words.get(word) ^ (change << bit));
      words.set(word + 1, words.get(word + 1) ^ (change >>> 1 >>> ~bit));
    } else {
      int at = HeapWords.PADDING + (int) word;
      array[at] ^= change << bit;
      array[at + 1] ^= change >>> 1 >>> ~bit;
    }
  }
}
