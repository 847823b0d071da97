package dev.bloomery.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.LongBloomFilter;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Adds racing in a Bloom filter so small that all its keys share words. */
public final class BloomRaces {
  // Two blocks per key: with a lock per block, two racers could each set one and both win.
  private static final BloomPlan PLAN =
      new BloomPlan(BloomPlan.Layout.BLOCKED, 1, 1024, 16, 4, 1e-9);

  private BloomRaces() {}

  private static LongBloomFilter empty() {
    return BloomFilter.ofLongs(Keys.LONG, PLAN);
  }

  /** Two threads add one key. */
  @JCStressTest
  @Outcome(
      id = {"true, false", "false, true"},
      expect = ACCEPTABLE,
      desc = "One is told it is new.")
  @State
  public static class SameKey {
    private final LongBloomFilter filter = empty();

    @Actor
    public void first(ZZ_Result result) {
      result.r1 = filter.add(1);
    }

    @Actor
    public void second(ZZ_Result result) {
      result.r2 = filter.add(1);
    }
  }

  /**
   * A batch and single adds offer keys 1 and 2 in opposite orders, and one key each of their own.
   */
  @JCStressTest
  @Outcome(id = "true, true, true", expect = ACCEPTABLE, desc = "One winner each, and none lost.")
  @State
  public static class BatchAgainstSingles {
    private final LongBloomFilter filter = empty();
    private final boolean[] batch = new boolean[3];
    private boolean one;
    private boolean two;

    @Actor
    public void batch() {
      filter.addEach(new long[] {1, 2, 3}, batch);
    }

    @Actor
    public void singles() {
      two = filter.add(2);
      one = filter.add(1);
      filter.add(4);
    }

    @Arbiter
    public void judge(ZZZ_Result result) {
      result.r1 = batch[0] != one;
      result.r2 = batch[1] != two;
      result.r3 = LongStream.rangeClosed(1, 4).allMatch(filter::mightContain);
    }
  }

  /** Two batches share key 1. */
  @JCStressTest
  @Outcome(
      id = {"true, false, true", "false, true, true"},
      expect = ACCEPTABLE,
      desc = "One winner, and none lost.")
  @State
  public static class TwoBatches {
    private final LongBloomFilter filter = empty();

    @Actor
    public void first(ZZZ_Result result) {
      result.r1 = addWithOne(2);
    }

    @Actor
    public void second(ZZZ_Result result) {
      result.r2 = addWithOne(3);
    }

    @Arbiter
    public void judge(ZZZ_Result result) {
      result.r3 = LongStream.rangeClosed(1, 3).allMatch(filter::mightContain);
    }

    private boolean addWithOne(long own) {
      boolean[] answers = new boolean[2];
      filter.addEach(new long[] {own, 1}, answers);
      return answers[1];
    }
  }

  /** A thread polls for a key that another adds. */
  @JCStressTest(Mode.Termination)
  @Outcome(id = "TERMINATED", expect = ACCEPTABLE, desc = "The lookup was not hoisted.")
  @State
  public static class Polling {
    private final LongBloomFilter filter = empty();

    @Actor
    public void poll() {
      while (!filter.mightContain(1)) {
        // Even a spin hint would be a barrier to the compiler, and hide the fault.
      }
    }

    @Signal
    public void add() {
      filter.add(1);
    }
  }
}
