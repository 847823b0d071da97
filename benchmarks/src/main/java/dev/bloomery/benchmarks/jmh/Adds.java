package dev.bloomery.benchmarks.jmh;

import dev.bloomery.benchmarks.subjects.Subject;
import dev.bloomery.benchmarks.subjects.Workload;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Adds of new keys to a filter that is between half full and full. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH runs the setup.
public class Adds extends Parameters {
  private final long[] fresh = new long[CHUNK];
  private Subject subject;
  private long added;

  @Setup(Level.Invocation)
  public void prepare() {
    if (added == 0 || added + CHUNK > keys) {
      added = keys / 2;
      subject = Workload.fill(create(), added);
    }
    Workload.keysFrom(added, fresh);
    added += CHUNK;
  }

  @Benchmark
  @OperationsPerInvocation(CHUNK)
  public void add() {
    subject.addAll(fresh, 0, CHUNK);
  }
}
