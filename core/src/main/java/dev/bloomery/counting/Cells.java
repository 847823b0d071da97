package dev.bloomery.counting;

import static dev.bloomery.internal.math.Probing.BLOCK_BITS;

import dev.bloomery.FilterStats;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.bloom.Planner;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.format.Spec;

/** Where a key's counters are: exactly where a Bloom filter of the same shape has its bits. */
final class Cells {
  /** Up to 1 MiB, counters stay in the second-level cache and fetching ahead only costs time. */
  private static final long CACHED_CELLS = 1 << 21;

  final Shape shape;
  final Geometry geometry;

  Cells(Shape shape) {
    this.shape = shape;
    this.geometry = Geometry.of(shape);
  }

  static Cells of(long capacity, double rate) {
    return new Cells(Planner.fastest(capacity, rate));
  }

  static Cells parse(Spec<?> spec, long[] numbers) {
    BloomPlan checked = BloomPlan.fromShape(numbers, 0, spec.capacity(), spec.rate());
    return new Cells(Shape.of(checked.shape(), 0));
  }

  /** Returns the number of cells to store: the shape's bits, rounded up to a multiple of 64. */
  long size() {
    return shape.words() * Long.SIZE;
  }

  /** Returns the most cells that {@link #locate} notes for a key. */
  int notesPerKey() {
    return size() > CACHED_CELLS ? 2 * geometry.rounds() : 0;
  }

  /**
   * Notes a cell in each cache line of some keys' counters, and returns how many that makes. A
   * block of 4-bit counters has a line at each end.
   */
  int locate(long[] hashes, int from, int to, boolean whole, long[] cells) {
    int count = 0;
    // Most lookups of absent keys end at their first block, or at their first two bits.
    int rounds = whole ? geometry.rounds() : Math.min(geometry.rounds(), shape.blocked() ? 1 : 2);
    for (int i = from; i < to && size() > CACHED_CELLS; i++) {
      long probe = hashes[i];
      long base = geometry.base(probe);
      for (int round = 0; round < rounds; round++) {
        probe = geometry.probe(probe, round);
        long first = geometry.first(base, probe);
        cells[count++] = first;
        if (shape.blocked()) {
          cells[count++] = first + BLOCK_BITS - 1;
        }
      }
    }
    return count;
  }

  /** Describes a filter of so many bits, in which so many counters are not 0. */
  FilterStats stats(long capacity, double rate, long bits, long used) {
    FilterStats plain = shape.stats(capacity, rate, used);
    return new FilterStats(
        capacity, rate, bits, plain.fill(), plain.estimatedKeys(), plain.currentRate());
  }
}
