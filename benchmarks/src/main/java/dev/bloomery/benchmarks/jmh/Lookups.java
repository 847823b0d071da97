package dev.bloomery.benchmarks.jmh;

import dev.bloomery.benchmarks.subjects.Subject;
import dev.bloomery.benchmarks.subjects.Workload;
import java.util.Arrays;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** Lookups in a full filter. Half of them hit, in an order that no branch predictor can learn. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH runs the setup.
public class Lookups extends Parameters {
  // So many that their blocks in a large filter overflow any cache.
  private static final int QUERIES = 1 << 22;

  // At a rate of 1%, its standard error is then 0.003%.
  private static final int STRANGERS = 10_000_000;

  private Subject subject;
  private long[] queries;
  private double measuredRate;

  /** A thread's place in the queries, and the figures that go into the report beside the time. */
  @State(Scope.Thread)
  @AuxCounters(AuxCounters.Type.EVENTS)
  public static class Cursor {
    public double measuredRate;
    public double bitsPerKey;
    private final boolean[] answers = new boolean[QUERIES];
    private int at;

    @Setup
    public void spreadOut(ThreadParams thread) {
      at = QUERIES / thread.getThreadCount() * thread.getThreadIndex();
    }

    @TearDown(Level.Iteration)
    public void describe(Lookups lookups) {
      measuredRate = lookups.measuredRate;
      bitsPerKey = (double) lookups.subject.bits() / lookups.keys;
    }
  }

  @Setup
  public void fill() {
    subject = Workload.fill(create(), keys);
    queries = Arrays.stream(Workload.halfPresent(keys, QUERIES)).map(Workload::key).toArray();
    measuredRate = (double) Workload.hits(subject, keys, STRANGERS) / STRANGERS;
  }

  @Benchmark
  @OperationsPerInvocation(CHUNK)
  public boolean[] lookUp(Cursor cursor) {
    subject.containsEach(queries, cursor.at, cursor.at + CHUNK, cursor.answers);
    cursor.at = (cursor.at + CHUNK) % QUERIES;
    return cursor.answers;
  }
}
