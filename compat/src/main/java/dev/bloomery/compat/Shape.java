package dev.bloomery.compat;

import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.math.Rates;

/**
 * A foreign filter's size, and the load that it was sized for.
 *
 * @param rate the rate that was asked for, or 0 if that is not known
 */
record Shape(long bits, int probes, long capacity, double rate) {
  static final double LN2 = StrictMath.log(2);
  static final long MAX_BITS = 1L << 43;

  /** The size of the largest filter of Guava and Spark, which count words in an int. */
  static final long MAX_WORD_BITS = (long) Integer.MAX_VALUE * Long.SIZE;

  /** Above what any rate calls for, and low enough that a header cannot stall every lookup. */
  static final int MAX_PROBES = 2048;

  /** A format's false-positive rate. */
  interface RateModel {
    double rateAt(long bits, int probes, long keys);
  }

  /** Checks a request, and returns the textbook's number of bits for it. */
  static double optimalBits(long capacity, double rate) {
    return Rates.optimalBits((double) Limits.checkCapacity(capacity), Limits.checkRate(rate));
  }

  /**
   * Guesses the capacity, which no format records. Sizing rounds the ideal number of probes, which
   * may thus have been lower by up to {@code rounding}. Taking the lowest gives the highest
   * capacity, so that a filter which its maker filled as planned is not called overfull.
   */
  static Shape inferred(long bits, int probes, double rounding) {
    double capacity = LN2 * bits / Math.max(0.5, probes - rounding);
    return new Shape(bits, probes, Math.max(1, (long) Math.ceil(capacity)), 0);
  }

  static long checkBits(long bits) {
    return Limits.checkRange("the number of bits", bits, 1, MAX_BITS);
  }

  static int checkProbes(long probes, int most) {
    return (int) Limits.checkRange("the number of probes", probes, 1, most);
  }

  /** Refuses a request that needs a larger filter than the format has. */
  static void checkFits(double bytes, long mostBytes, String format, long capacity, double rate) {
    if (bytes > mostBytes) {
      throw new IllegalArgumentException(
          "a capacity of "
              + capacity
              + " at a rate of "
              + rate
              + " needs "
              + (long) bytes
              + " bytes, and a "
              + format
              + " filter has at most "
              + mostBytes
              + "; lower the capacity or raise the rate");
    }
  }

  /** Returns the bits of the whole 64-bit words that Guava and Spark take for a request. */
  static long wholeWordBits(String format, long capacity, double rate) {
    double words = Math.max(1, Math.ceil(Math.floor(optimalBits(capacity, rate)) / Long.SIZE));
    checkFits(words * Long.BYTES, MAX_WORD_BITS / Byte.SIZE, format, capacity, rate);
    return (long) (words * Long.SIZE);
  }

  /** Returns the bits in a number of words that a Guava or Spark header gives. */
  static long bitsOfWords(long words) {
    return Limits.checkRange("the number of words", words, 1, Integer.MAX_VALUE) * Long.SIZE;
  }

  /**
   * Returns this shape with as many more bits as it takes to keep its rate at its capacity, even if
   * the keys set unusually many. The probes stay, since a reader infers the rate from them.
   *
   * @param unit the format's sizes are multiples of so many bits
   */
  Shape enlarged(RateModel model, int unit, long mostBits, String format) {
    long keys = capacity + (long) Math.ceil(2 * Math.sqrt((double) capacity));
    long fewer = bits / unit - 1;
    long most = mostBits / unit - fewer;
    long more =
        Rates.leastSize(most, size -> model.rateAt((fewer + size) * unit, probes, keys) <= rate);
    if (more > most) {
      throw new IllegalArgumentException(
          "no "
              + format
              + " filter keeps a rate of "
              + rate
              + " for "
              + capacity
              + " keys; lower the capacity or raise the rate");
    }
    return new Shape((fewer + more) * unit, probes, capacity, rate);
  }

  long bytes() {
    return bits / Byte.SIZE;
  }
}
