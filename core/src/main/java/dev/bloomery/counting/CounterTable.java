package dev.bloomery.counting;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.math.Branchless;
import java.io.IOException;

/**
 * A Bloom filter with a counter in place of each bit. A key's count is the least of its counters.
 * Both rules are from Cohen and Matias, "Spectral Bloom Filters" (SIGMOD 2003).
 *
 * <p>A change reads all of the key's counters before it writes any. So a refusal leaves them as
 * they were, and a counter that the key probes twice is given the same value twice and moves once.
 */
class CounterTable implements Table {
  /** Which of a key's counters an add raises. */
  enum Rule {
    /** All of them, so that a removal can undo it. */
    MINIMUM_SELECTION,
    /** Only those that would be below the key's new count. */
    MINIMAL_INCREASE
  }

  final Cells cells;
  final Counters counters;
  final Rule rule;
  private final Geometry geometry;

  // The places and values of the counters of the key that is being changed.
  private final long[] places;
  private final long[] values;

  CounterTable(Cells cells, Counters counters, Rule rule) {
    this.cells = cells;
    this.counters = counters;
    this.rule = rule;
    this.geometry = cells.geometry;
    places = new long[cells.shape.probes()];
    values = new long[cells.shape.probes()];
  }

  final long count(long hash) {
    long base = geometry.base(hash);
    long probe = hash;
    long least = Long.MAX_VALUE;
    // The count comes first, so that a one-block key never branches on what it read.
    for (int round = 0; round < geometry.rounds() && least > 0; round++) {
      probe = geometry.probe(probe, round);
      long first = geometry.first(base, probe);
      for (int lane = 0; lane < geometry.lanes(); lane++) {
        least = lesser(least, counters.get(geometry.bit(first, probe, lane)));
      }
    }
    return least;
  }

  final void countEach(long[] hashes, int from, int to, long[] counts) {
    for (int i = from; i < to; i++) {
      counts[i] = count(hashes[i]);
    }
  }

  @Override
  public final boolean contains(long hash) {
    return !Branchless.isZero(count(hash));
  }

  @Override
  public final boolean add(long hash) {
    return add(hash, 1);
  }

  final boolean add(long hash, long copies) {
    long count = gather(hash);
    if (count > Long.MAX_VALUE - copies) {
      throw new FilterFullException(
          "a count cannot pass " + Long.MAX_VALUE + ", and this is " + count + " + " + copies);
    }
    long highest = 0;
    for (int i = 0; i < values.length; i++) {
      values[i] =
          rule == Rule.MINIMUM_SELECTION
              ? Counters.sum(values[i], copies)
              : Math.max(values[i], count + copies);
      highest |= values[i];
    }
    counters.reserve(highest);
    for (int i = 0; i < values.length; i++) {
      counters.set(places[i], values[i]);
    }
    return count == 0;
  }

  @Override
  public final boolean remove(long hash) {
    return remove(hash, 1);
  }

  final boolean remove(long hash, long copies) {
    if (gather(hash) < copies) {
      return false;
    }
    for (int i = 0; i < values.length; i++) {
      if (values[i] != Counters.STUCK) {
        counters.set(places[i], values[i] - copies);
      }
    }
    counters.trim();
    return true;
  }

  @Override
  public final int notesPerKey() {
    return cells.notesPerKey();
  }

  @Override
  public final long fetch(long[] hashes, int from, int to, boolean whole, long[] notes) {
    return counters.fetch(notes, cells.locate(hashes, from, to, whole, notes));
  }

  @Override
  public final void containsEach(long[] hashes, int from, int to, boolean[] answers, long[] notes) {
    for (int i = from; i < to; i++) {
      answers[i] = contains(hashes[i]);
    }
  }

  @Override
  public final void clear() {
    counters.clear();
  }

  @Override
  public final long bits() {
    return counters.bits();
  }

  @Override
  public final FilterStats stats(long capacity, double rate) {
    return cells.stats(capacity, rate, bits(), counters.used());
  }

  @Override
  public long[] shape() {
    return cells.shape.numbers(counters.shape());
  }

  @Override
  public final long payloadWords() {
    return counters.payloadWords();
  }

  @Override
  public final void write(PayloadWriter payload) throws IOException {
    counters.write(payload);
  }

  /** Notes the places and values of a key's counters, and returns its count. */
  private long gather(long hash) {
    geometry.locate(hash, places, 0);
    long least = Long.MAX_VALUE;
    for (int i = 0; i < places.length; i++) {
      values[i] = counters.get(places[i]);
      least = lesser(least, values[i]);
    }
    return least;
  }

  /** Math.min of longs may compile to a branch, which would be mispredicted after each miss. */
  private static long lesser(long count, long other) {
    long excess = other - count;
    return count + (excess & (excess >> 63));
  }
}
