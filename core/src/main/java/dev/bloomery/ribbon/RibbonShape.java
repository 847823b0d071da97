package dev.bloomery.ribbon;

import dev.bloomery.internal.math.Limits;
import java.util.Arrays;

/**
 * The shape of one part's ribbon. Its words are the buckets' codes and then the blocks.
 *
 * @param depth that of its range of hashes
 * @param wideBlocks how many of its first blocks have one more column
 * @param layers the number of buckets in each layer
 */
@SuppressWarnings("ArrayRecordComponent") // Outlines are never compared.
record RibbonShape(int depth, int wideBlocks, int[] layers) {
  /** Few enough that the blocks can be counted in 16 bits, and four times what a part needs. */
  private static final int MAX_BUCKETS = 21_844;

  private static final int FIXED_NUMBERS = 3;

  RibbonShape {
    long buckets = sum(layers);
    Limits.checkRange("the number of buckets in a part", buckets, 0, MAX_BUCKETS);
    Limits.checkRange("the number of wide blocks", wideBlocks, 0, blocksFor((int) buckets));
  }

  /** Reads the outline whose {@link #numbers()} are at an index. */
  static RibbonShape read(long[] numbers, int at) {
    int first = at + FIXED_NUMBERS;
    if (first > numbers.length || numbers[first - 1] > numbers.length - first) {
      throw new IllegalArgumentException("its directory ends inside a part");
    }
    int[] layers = new int[(int) numbers[first - 1]];
    Arrays.setAll(layers, layer -> (int) numbers[first + layer]);
    return new RibbonShape((int) numbers[at], (int) numbers[at + 1], layers);
  }

  /** A key that starts in the last bucket may reach into one more block. */
  static int blocksFor(int buckets) {
    return buckets == 0 ? 0 : buckets * (Equation.BUCKET / Equation.BLOCK) + 1;
  }

  /** Returns the index of a block's first word, counted from the first block's. */
  static int blockAt(int block, int width, int wideBlocks) {
    return block * width + Math.min(block, wideBlocks);
  }

  long[] numbers() {
    long[] numbers = Arrays.copyOf(new long[] {depth, wideBlocks, layers.length}, length());
    for (int layer = 0; layer < layers.length; layer++) {
      numbers[FIXED_NUMBERS + layer] = layers[layer];
    }
    return numbers;
  }

  int length() {
    return FIXED_NUMBERS + layers.length;
  }

  int buckets() {
    return (int) sum(layers);
  }

  int codeWords() {
    return (buckets() + Equation.CODES_PER_WORD - 1) / Equation.CODES_PER_WORD;
  }

  int words(int width) {
    return codeWords() + blockAt(blocksFor(buckets()), width, wideBlocks);
  }

  private static long sum(int[] layers) {
    long sum = 0;
    for (int buckets : layers) {
      sum += buckets;
    }
    return sum;
  }
}
