package dev.bloomery.example;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one figure. */
final class Samples {
  private final List<Double> values = new ArrayList<>();

  void add(double value) {
    values.add(value);
  }

  double median() {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  /** Divides round by round, which cancels the machine's slow drift. */
  Samples over(Samples other) {
    Samples ratios = new Samples();
    for (int round = 0; round < values.size(); round++) {
      ratios.add(values.get(round) / other.values.get(round));
    }
    return ratios;
  }

  /** Returns the median, and half the range as a share of it. */
  @Override
  public String toString() {
    double spread = (Collections.max(values) - Collections.min(values)) / 2 / median();
    return String.format(Locale.ROOT, "%,.0f ±%.0f%%", median(), 100 * spread);
  }
}
