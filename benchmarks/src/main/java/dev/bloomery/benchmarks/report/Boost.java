package dev.bloomery.benchmarks.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Boost.Bloom's {@code fast_multiblock32<8>}, compiled for this processor: tuned C++ to aim at. */
final class Boost {
  private static final String PROGRAM = "benchmarks/target/boost_bloom";

  private final Map<Long, List<Map<String, Timing>>> runs = new HashMap<>();

  Boost() {
    String include = System.getenv("BOOST_INCLUDE");
    if (include == null) {
      throw new IllegalStateException(
          "set BOOST_INCLUDE to the folder with boost/bloom, of Boost 1.91");
    }
    Timing.printedBy(
        List.of(
            "g++",
            "-std=c++17",
            "-O3",
            "-march=native",
            "-DNDEBUG",
            "-I" + include,
            "benchmarks/src/main/cpp/boost_bloom.cpp",
            "-o",
            PROGRAM));
  }

  /** Runs the program once more. */
  void takeTurn(long keys) {
    List<String> command =
        List.of(PROGRAM, Long.toString(keys), Double.toString(BloomSections.RATE));
    runs.computeIfAbsent(keys, unused -> new ArrayList<>()).add(Timing.printedBy(command));
  }

  /** Returns one of the figures that the program prints, over its runs. */
  Timing figure(String name, long keys) {
    return Timing.ofRuns(
        Objects.requireNonNull(runs.get(keys)).stream()
            .map(run -> Objects.requireNonNull(run.get(name)))
            .toList());
  }
}
