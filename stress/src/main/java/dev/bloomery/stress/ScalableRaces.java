package dev.bloomery.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import dev.bloomery.Keys;
import dev.bloomery.bloom.ScalableBloomFilter;
import java.util.List;
import java.util.stream.LongStream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/**
 * Races in a scalable filter whose first stage holds key 0 and is full, so the next add grows it.
 */
public final class ScalableRaces {
  private ScalableRaces() {}

  private static ScalableBloomFilter<Long> full() {
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(Keys.LONG, 1, 1e-6);
    filter.add(0L);
    return filter;
  }

  /** A single add and a batch both need the new stage, and share key 1. */
  @JCStressTest
  @Outcome(id = "1, 3, 2", expect = ACCEPTABLE, desc = "One winner, three keys, two stages.")
  @State
  public static class TwoGrowers {
    private final ScalableBloomFilter<Long> filter = full();
    private final boolean[] batch = new boolean[2];
    private boolean single;

    @Actor
    public void single() {
      single = filter.add(1L);
    }

    @Actor
    public void batch() {
      filter.addEach(List.of(2L, 1L), batch);
    }

    @Arbiter
    public void judge(III_Result result) {
      result.r1 = (single ? 1 : 0) + (batch[1] ? 1 : 0);
      result.r2 = (int) LongStream.range(0, 3).filter(filter::mightContain).count();
      result.r3 = filter.stages();
    }
  }

  /** A reader asks for the old key, and twice for the key that opens the new stage. */
  @JCStressTest
  @Outcome(
      id = {"true, false, false", "true, false, true", "true, true, true"},
      expect = ACCEPTABLE,
      desc = "No key that was seen goes missing.")
  @State
  public static class ReaderDuringGrowth {
    private final ScalableBloomFilter<Long> filter = full();

    @Actor
    public void grow() {
      filter.add(1L);
    }

    @Actor
    public void read(ZZZ_Result result) {
      result.r2 = filter.mightContain(1L);
      result.r1 = filter.mightContain(0L);
      result.r3 = filter.mightContain(1L);
    }
  }
}
