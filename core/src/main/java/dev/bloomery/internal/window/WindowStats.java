package dev.bloomery.internal.window;

import dev.bloomery.FilterStats;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.internal.math.Rates;
import dev.bloomery.internal.scalable.Stages;
import java.util.List;
import java.util.Objects;

/** Measures slices of a window, which was sized for a capacity and a rate, from their bits. */
record WindowStats(WindowPlan plan, long capacity, double rate) {
  FilterStats of(List<Slice> slices) {
    List<FilterStats> generations = slices.stream().map(this::ofGeneration).toList();
    long room = capacity;
    long bits = plan.bits();
    long keys = keysInGenerations(slices);
    double setBits = generations.stream().mapToDouble(part -> part.fill() * part.bits()).sum();
    for (FilterStats overflow : ofOverflows(slices)) {
      room += overflow.capacity();
      bits += overflow.bits();
      keys += overflow.estimatedKeys();
      setBits += overflow.fill() * overflow.bits();
    }
    double currentRate = rateOf(slices);
    // Only a file from before windows grew can hold such a generation.
    boolean overfull =
        plan.timed()
            && currentRate > rate
            && generations.stream().anyMatch(FilterStats::overCapacity);
    return new FilterStats(
        room, rate, bits, Math.min(1, setBits / bits), keys, currentRate, overfull);
  }

  /** Returns the false-positive rate while all of some slices are live. */
  double rateOf(List<Slice> slices) {
    List<FilterStats> overflows = ofOverflows(slices);
    // bounds[i] is the rate of the first i generations, at most.
    double[] bounds = new double[slices.size() + 1];
    for (int i = 1; i < bounds.length; i++) {
      bounds[i] = bounds[i - 1] + ofGeneration(slices.get(i - 1)).currentRate();
      if (i > 1 && !overflows.isEmpty()) {
        // Neighbours that share their keys share their errors, which leaves the overflow its rate.
        double pair = plan.generation().rateAt(keysInGenerations(slices.subList(i - 2, i)));
        bounds[i] = Math.min(bounds[i], bounds[i - 2] + pair);
      }
    }
    return Math.min(
        1, bounds[slices.size()] + overflows.stream().mapToDouble(FilterStats::currentRate).sum());
  }

  /** A refreshed key has the same bits in each generation, so their union counts it once. */
  long keysInGenerations(List<Slice> slices) {
    BloomBits[] generations = slices.stream().map(Slice::generation).toArray(BloomBits[]::new);
    Shape shape = plan.generation();
    long set = 0;
    for (long i = 0, words = shape.words(); i < words; i++) {
      long union = 0;
      for (BloomBits generation : generations) {
        union |= generation.word(i);
      }
      set += Long.bitCount(union);
    }
    return Rates.estimateKeys(set, shape.bits(), shape.probes());
  }

  FilterStats ofGeneration(Slice slice) {
    return slice.generation().stats(plan.generationCapacity(capacity), rate / (plan.slices() + 1));
  }

  private static List<FilterStats> ofOverflows(List<Slice> slices) {
    return slices.stream()
        .map(Slice::overflow)
        .filter(Objects::nonNull)
        .map(Stages::stats)
        .toList();
  }
}
