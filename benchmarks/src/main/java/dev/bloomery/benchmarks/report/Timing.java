package dev.bloomery.benchmarks.report;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The time for a key, from several samples.
 *
 * @param nanos their median
 * @param spread half their range, as a share of the median
 */
record Timing(double nanos, double spread) {
  static Timing of(double... samples) {
    double[] sorted = samples.clone();
    Arrays.sort(sorted);
    double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    return new Timing(median, (sorted[sorted.length - 1] - sorted[0]) / 2 / median);
  }

  /** Returns the median of some runs' medians, or the one run with its own spread. */
  static Timing ofRuns(List<Timing> runs) {
    return runs.size() == 1 ? runs.get(0) : of(runs.stream().mapToDouble(Timing::nanos).toArray());
  }

  /** Runs a program that prints a name and its samples on each line. */
  static Map<String, Timing> printedBy(List<String> command) {
    try {
      Process program = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
      Map<String, Timing> figures = new LinkedHashMap<>();
      for (String line : program.inputReader().lines().toList()) {
        List<String> fields = List.of(line.split(" "));
        figures.put(
            fields.get(0), of(fields.stream().skip(1).mapToDouble(Double::parseDouble).toArray()));
      }
      if (program.waitFor() != 0) {
        throw new IllegalStateException(command.get(0) + " failed");
      }
      System.err.println(command.subList(command.size() - 2, command.size()) + " " + figures);
      return figures;
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(command.get(0) + " did not run", failure);
    }
  }

  /** Returns how many times faster this is than another. */
  double lead(Timing other) {
    return other.nanos / nanos;
  }

  @Override
  public String toString() {
    return Table.number(nanos) + " ±" + Math.round(100 * spread) + "%";
  }
}
