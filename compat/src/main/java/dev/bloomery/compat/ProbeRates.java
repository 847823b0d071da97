package dev.bloomery.compat;

import dev.bloomery.internal.math.Rates;
import java.math.BigInteger;

/**
 * False-positive rates of filters whose probes are a start and multiples of a step. Those are not
 * independent, which puts a floor of about 1/m under a half-full filter, whatever its k:
 *
 * <ul>
 *   <li>A step of 0 modulo m, or of a fraction of m, probes the same few bits again and again.
 *   <li>A key with the step of a stored one, and a start on its path, finds most of its bits set.
 * </ul>
 *
 * <p>Both fall as the filter gets emptier, so a larger one still meets any rate.
 */
final class ProbeRates {
  /** Fitted to measured rates, from above: see {@link #wrapping}. */
  private static final double UNWRAPPED_PROBES = 5;

  private ProbeRates() {}

  /** Returns the rate when probe i is {@code start + i * step} modulo m, for a step of 32 bits. */
  static double progression(long bits, int probes, long keys) {
    long steps = Math.min(bits, 1L << Integer.SIZE);
    return Math.min(
        1, ideal(bits, probes, keys) + excess(steps, probes, fill(bits, probes, keys), keys));
  }

  /**
   * Returns the rate when that sum overflows its word before it is reduced. The overflows break up
   * all but about five in k of the patterns, unless m has so small an odd part that they cancel.
   */
  static double wrapping(long bits, int probes, long keys) {
    double excess = excess(bits, probes, fill(bits, probes, keys), keys);
    return Math.min(1, ideal(bits, probes, keys) + unbroken(bits, probes) * excess);
  }

  /** Returns the rate when the probes alternate between two wrapping progressions, as in Go. */
  static double interleaved(long bits, int probes, long keys) {
    double fill = fill(bits, probes, keys);
    // A step serves half the probes, from two starts, so it repeats two bits at best.
    double half = StrictMath.pow(fill, probes / 2.0);
    double excess = 4 * fill * unbroken(bits, probes) * excess(bits, probes, fill, keys);
    return Math.min(
        1, ideal(bits, probes, keys) + (probes < 5 ? 0 : 2 * half * excess + excess * excess));
  }

  private static double ideal(long bits, int probes, long keys) {
    return Rates.classic((double) bits, probes, (double) keys);
  }

  private static double fill(long bits, int probes, long keys) {
    return -StrictMath.expm1(-(double) probes * keys / bits);
  }

  private static double unbroken(long bits, int probes) {
    long oddPart = bits >> Long.numberOfTrailingZeros(bits);
    return Math.min(1, UNWRAPPED_PROBES / probes + 1.0 / oddPart);
  }

  private static double excess(long bits, int probes, double fill, long keys) {
    double cycles = 0;
    double overlaps = probes > 2 ? 1 : 0;
    double allSet = 1;
    for (int count = 1; count < probes; count++) {
      allSet *= fill;
      if (bits % count == 0) {
        cycles += stepsWithCycle(count) * allSet;
      }
      // Shifted by so many steps, either way, a key needs that many more bits to be set.
      overlaps += count < probes - 2 ? 2 * allSet : 0;
    }
    // A path can be walked in both directions.
    return (cycles + 2 * overlaps * keys / bits) / bits;
  }

  /** Returns Euler's totient: how many steps come back to their start after exactly so many. */
  private static int stepsWithCycle(int length) {
    int steps = 0;
    for (int i = 1; i <= length; i++) {
      steps += BigInteger.valueOf(i).gcd(BigInteger.valueOf(length)).equals(BigInteger.ONE) ? 1 : 0;
    }
    return steps;
  }
}
