package dev.bloomery.example;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Repeated measurements of one figure. */
final class Samples {
  private final List<Double> sorted = new ArrayList<>();

  void add(double value) {
    sorted.add(value);
    sorted.sort(null);
  }

  double median() {
    return sorted.get(sorted.size() / 2);
  }

  /** Returns the median, and half the range as a share of it. */
  @Override
  public String toString() {
    double spread = (sorted.get(sorted.size() - 1) - sorted.get(0)) / 2 / median();
    return String.format(Locale.ROOT, "%,.0f ±%.0f%%", median(), 100 * spread);
  }
}
