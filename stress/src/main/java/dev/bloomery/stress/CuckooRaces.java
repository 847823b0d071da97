package dev.bloomery.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.bloomery.FilterFullException;
import dev.bloomery.Keys;
import dev.bloomery.cuckoo.CuckooFilter;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;

/** Races in a cuckoo filter. */
public final class CuckooRaces {
  // One long-lived table of 88 slots, so crowded that most adds move a resident.
  private static final long[] RESIDENTS =
      LongStream.range(0, 80).map(Keys.LONG::hashLong).toArray();
  private static final CuckooFilter<Long> CROWDED = CuckooFilter.create(Keys.LONG, 1, 1e-9);
  private static final AtomicLong VISITORS = new AtomicLong();

  static {
    CROWDED.addEachHash(RESIDENTS, 0, RESIDENTS.length, new boolean[RESIDENTS.length]);
  }

  private CuckooRaces() {}

  /** Passes some new keys through the crowded table, and returns how many were lost in it. */
  private static int visit(int keys) {
    long key = VISITORS.decrementAndGet();
    try {
      CROWDED.add(key);
    } catch (FilterFullException full) {
      return 0;
    }
    int lost = keys > 1 ? visit(keys - 1) : 0;
    return lost + (CROWDED.remove(key) ? 0 : 1);
  }

  /** A reader asks for the residents, singly and as a batch, while a writer moves them. */
  @JCStressTest
  @Outcome(id = "0, 0, 0", expect = ACCEPTABLE, desc = "Nobody misses a key.")
  @State
  public static class ReaderDuringMoves {
    @Actor
    public void move(III_Result result) {
      result.r1 = visit(4);
    }

    @Actor
    public void read(III_Result result) {
      boolean[] answers = new boolean[RESIDENTS.length];
      CROWDED.mightContainEachHash(RESIDENTS, 0, RESIDENTS.length, answers);
      for (int i = 0; i < RESIDENTS.length; i++) {
        result.r2 += answers[i] ? 0 : 1;
        result.r3 += CROWDED.mightContainHash(RESIDENTS[i]) ? 0 : 1;
      }
    }
  }

  /** Two writers move each other's keys. */
  @JCStressTest
  @Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "Each finds its keys again.")
  @State
  public static class TwoMovers {
    @Actor
    public void first(II_Result result) {
      result.r1 = visit(2);
    }

    @Actor
    public void second(II_Result result) {
      result.r2 = visit(2);
    }
  }
}
