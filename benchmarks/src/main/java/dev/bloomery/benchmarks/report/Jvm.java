package dev.bloomery.benchmarks.report;

import dev.bloomery.benchmarks.jmh.Adds;
import dev.bloomery.benchmarks.jmh.Lookups;
import dev.bloomery.benchmarks.subjects.Contender;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs JMH benchmarks on one JVM setup, each in a fresh process, and keeps their outcomes. */
final class Jvm {
  private static final TimeValue ITERATION = TimeValue.milliseconds(400);

  /** A benchmark's time, and for lookups the filter's measured rate and size. */
  private record Outcome(Timing timing, double rate, double bitsPerKey) {}

  private record Trial(Class<?> benchmark, Map<String, Object> parameters) {}

  private final Path java;
  private final int threads;
  private final List<String> options =
      new ArrayList<>(
          List.of(
              "-Xmx4g",
              "-Xmn64m",
              "--add-modules=jdk.incubator.vector",
              "-Dbloomery.native=false"));
  private final Map<Trial, List<Outcome>> outcomes = new HashMap<>();

  Jvm(String home, int threads, String... extraOptions) {
    this.java = Path.of(home, "bin", "java");
    this.threads = threads;
    options.addAll(List.of(extraOptions));
  }

  /** Returns the JVM that runs the report, with the module that DataSketches needs on JDK 17. */
  static Jvm standard() {
    return new Jvm(System.getProperty("java.home"), 1, "--add-modules=jdk.incubator.foreign");
  }

  Timing lookup(Contender contender, long keys, double rate) {
    return time(Lookups.class, parameters(contender, keys, rate));
  }

  Timing add(Contender contender, long keys, double rate) {
    return time(Adds.class, parameters(contender, keys, rate));
  }

  /** Returns a benchmark's time over the runs so far. It makes the first if there is none. */
  Timing time(Class<?> benchmark, Map<String, Object> parameters) {
    return Timing.ofRuns(outcomes(benchmark, parameters).stream().map(Outcome::timing).toList());
  }

  /** Makes one more run of a contender's lookups and adds. */
  void takeTurn(Contender contender, long keys, double rate) {
    for (Class<?> benchmark : List.of(Lookups.class, Adds.class)) {
      Trial trial = new Trial(benchmark, parameters(contender, keys, rate));
      outcomes.computeIfAbsent(trial, unused -> new ArrayList<>()).add(run(trial));
    }
  }

  double measuredRate(Contender contender, long keys, double rate) {
    return outcomes(Lookups.class, parameters(contender, keys, rate)).get(0).rate;
  }

  double bitsPerKey(Contender contender, long keys, double rate) {
    return outcomes(Lookups.class, parameters(contender, keys, rate)).get(0).bitsPerKey;
  }

  private List<Outcome> outcomes(Class<?> benchmark, Map<String, Object> parameters) {
    return outcomes.computeIfAbsent(
        new Trial(benchmark, parameters), trial -> new ArrayList<>(List.of(run(trial))));
  }

  private static Map<String, Object> parameters(Contender contender, long keys, double rate) {
    return Map.of("contender", contender, "keys", keys, "rate", rate);
  }

  private Outcome run(Trial trial) {
    ChainedOptionsBuilder settings =
        new OptionsBuilder()
            .include(trial.benchmark.getName() + "\\.")
            .jvm(java.toString())
            .jvmArgs(options.toArray(String[]::new))
            .forks(1)
            .threads(threads)
            .mode(Mode.Throughput)
            .timeUnit(TimeUnit.NANOSECONDS)
            .warmupIterations(4)
            .warmupTime(ITERATION)
            .measurementIterations(5)
            .measurementTime(ITERATION)
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    trial.parameters.forEach((name, value) -> settings.param(name, value.toString()));
    try {
      RunResult result = new Runner(settings.build()).runSingle();
      double[] samples =
          result.getAggregatedResult().getIterationResults().stream()
              .mapToDouble(iteration -> 1 / iteration.getPrimaryResult().getScore())
              .toArray();
      Outcome outcome =
          new Outcome(
              Timing.of(samples),
              counter(result, "measuredRate") / threads,
              counter(result, "bitsPerKey") / threads);
      System.err.println(trial.benchmark.getSimpleName() + trial.parameters + " " + outcome);
      return outcome;
    } catch (RunnerException e) {
      throw new IllegalStateException(trial + " failed", e);
    }
  }

  private static double counter(RunResult result, String name) {
    Result<?> counter = result.getSecondaryResults().get(name);
    return counter == null ? Double.NaN : counter.getStatistics().getMax();
  }
}
