package dev.bloomery.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.bloomery.Keys;
import dev.bloomery.growing.GrowingFilter;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** Races in a growing filter, while one of its pages splits or two merge. */
public final class GrowingRaces {
  private static final long[] RESIDENTS =
      LongStream.range(0, 64).map(Keys.LONG::hashLong).toArray();

  /** The next key that it takes splits a page. */
  private static final GrowingFilter<Long> FULL = GrowingFilter.create(Keys.LONG, 1e-9);

  /** The next removal merges two of its pages. */
  private static final GrowingFilter<Long> SPARSE;

  static {
    long capacity = FULL.stats().capacity();
    FULL.addAll(LongStream.range(0, capacity).toArray());
    GrowingFilter<Long> shrinking = FULL.copy();
    shrinking.add(capacity);
    GrowingFilter<Long> unmerged = shrinking;
    for (long key = capacity; shrinking.stats().capacity() > capacity; key--) {
      unmerged = shrinking.copy();
      shrinking.remove(key);
    }
    SPARSE = unmerged;
  }

  private GrowingRaces() {}

  private static void countMisses(GrowingFilter<Long> filter, II_Result result) {
    boolean[] answers = new boolean[RESIDENTS.length];
    filter.mightContainEachHash(RESIDENTS, 0, RESIDENTS.length, answers);
    for (int i = 0; i < RESIDENTS.length; i++) {
      result.r1 += answers[i] ? 0 : 1;
      result.r2 += filter.mightContainHash(RESIDENTS[i]) ? 0 : 1;
    }
  }

  /** A reader asks for the residents, as a batch and singly, while a page splits. */
  @JCStressTest
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "It misses no key.")
  @State
  public static class ReaderDuringSplit {
    private final GrowingFilter<Long> filter = FULL.copy();

    @Actor
    public void split() {
      filter.add(-1L);
    }

    @Actor
    public void read(II_Result result) {
      countMisses(filter, result);
    }
  }

  /** The same, while two pages merge. */
  @JCStressTest
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "It misses no key.")
  @State
  public static class ReaderDuringMerge {
    private final GrowingFilter<Long> filter = SPARSE.copy();

    @Actor
    public void merge() {
      filter.remove((long) RESIDENTS.length);
    }

    @Actor
    public void read(II_Result result) {
      countMisses(filter, result);
    }
  }

  /** Two threads add the key that splits a page. */
  @JCStressTest
  @Outcome(
      id = {"1, 0, 2", "0, 1, 2"},
      expect = ACCEPTABLE,
      desc = "One is told that it is new, and both copies are stored.")
  @State
  public static class OneWinner {
    private final GrowingFilter<Long> filter = FULL.copy();

    @Actor
    public void first(III_Result result) {
      result.r1 = filter.add(-1L) ? 1 : 0;
    }

    @Actor
    public void second(III_Result result) {
      result.r2 = filter.add(-1L) ? 1 : 0;
    }

    @Arbiter
    public void countCopies(III_Result result) {
      while (filter.remove(-1L)) {
        result.r3++;
      }
    }
  }
}
