package dev.bloomery.internal.bloom;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/**
 * A second writer meets a thread that adds without a lock. This is in the locks' own package, since
 * earning the bias through the API would take thousands of adds in each race.
 */
public final class BiasRaces {
  // Few blocks, so that keys share words, and several for each key, so that racers can split one.
  private static final Shape SHAPE = new Shape(Shape.Layout.SALTED, 1, 4096, 32);
  private static final long[] HASHES = new SplittableRandom(1).longs(24).toArray();

  private BiasRaces() {}

  /** The owner adds some keys from the last to the first, and another thread from the first. */
  abstract static class Race {
    final BloomBits bits = BloomBits.allocate(SHAPE);
    final boolean[] newToOther = new boolean[HASHES.length];
    private final boolean[] seenByOwner = new boolean[HASHES.length];

    void addAsOwner() {
      bits.locks.offerBias();
      for (int i = HASHES.length - 1; i >= 0; i--) {
        seenByOwner[i] = !bits.add(HASHES[i]);
      }
    }

    void report(ZZ_Result result) {
      result.r1 = Arrays.equals(newToOther, seenByOwner);
      result.r2 = Arrays.stream(HASHES).allMatch(bits::contains);
    }
  }

  /** The other thread adds singly. */
  @JCStressTest
  @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "One winner each, and none lost.")
  @State
  public static class AgainstSingles extends Race {
    @Actor
    public void owner() {
      addAsOwner();
    }

    @Actor
    public void other() {
      for (int i = 0; i < HASHES.length; i++) {
        newToOther[i] = bits.add(HASHES[i]);
      }
    }

    @Arbiter
    public void judge(ZZ_Result result) {
      report(result);
    }
  }

  /** The other thread adds a batch. */
  @JCStressTest
  @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "One winner each, and none lost.")
  @State
  public static class AgainstABatch extends Race {
    @Actor
    public void owner() {
      addAsOwner();
    }

    @Actor
    public void other() {
      bits.addEach(HASHES, 0, HASHES.length, newToOther);
    }

    @Arbiter
    public void judge(ZZ_Result result) {
      report(result);
    }
  }
}
