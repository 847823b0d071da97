package dev.bloomery.benchmarks.jmh;

import dev.bloomery.benchmarks.subjects.Contender;
import dev.bloomery.benchmarks.subjects.Subject;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** Which filter a benchmark runs on. */
@State(Scope.Benchmark)
public abstract class Parameters {
  /** The keys in one call of a benchmark method. */
  static final int CHUNK = 8192;

  @Param("BATCH")
  public Contender contender = Contender.BATCH;

  @Param("100000")
  public long keys;

  @Param("0.01")
  public double rate;

  Subject create() {
    return contender.create(keys, rate);
  }
}
