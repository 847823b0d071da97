package dev.bloomery.internal.parts;

import dev.bloomery.internal.math.Limits;
import java.io.Serializable;

/**
 * The hashes that start with the same bits. Ranges are in the order of unsigned numbers.
 *
 * @param first the least of the hashes
 * @param depth how many of their high bits they share
 */
public record HashRange(long first, int depth) implements Serializable {
  /** Every hash. */
  public static final HashRange ALL = new HashRange(0, 0);

  /** Refuses a first hash that does not start a range of this depth. */
  public HashRange {
    Limits.checkRange("a range's depth", depth, 0, Long.SIZE - 1);
    if ((first & (-1L >>> depth)) != 0) {
      throw new IllegalArgumentException("no range of depth " + depth + " starts at " + first);
    }
  }

  /** Returns the range of some depth that holds a hash. */
  public static HashRange of(long hash, int depth) {
    return new HashRange(hash & ~(-1L >>> depth), depth);
  }

  /** Returns one of the {@code 2^depth} ranges of a depth, counting from 0. */
  public static HashRange numbered(long number, int depth) {
    return of(number << -depth, depth);
  }

  /** Returns the greatest of the hashes. */
  public long last() {
    return first | (-1L >>> depth);
  }

  /** Returns whether a hash is in this range. */
  public boolean contains(long hash) {
    return (hash & ~(-1L >>> depth)) == first;
  }

  HashRange lowerHalf() {
    return of(first, depth + 1);
  }

  HashRange upperHalf() {
    return of(last(), depth + 1);
  }

  /** Returns the range that this is a half of. */
  HashRange whole() {
    return of(first, depth - 1);
  }
}
