package dev.bloomery.internal.bloom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BiasTest {
  private static final Shape SHAPE = Planner.fastest(20_000, 1e-12);

  @Test
  void aLoneWriterEarnsTheBiasAndTheNextOneEndsIt() {
    BloomBits bits = BloomBits.allocate(SHAPE);
    bits.add(1);
    assertThat(bits.locks.bias.isMine()).isFalse();
    new Random(1).longs(10_000).forEach(bits::add);
    assertThat(bits.locks.bias.isMine()).isTrue();

    bits.addEach(new Random(2).longs(100).toArray(), 0, 100, new boolean[100]);
    assertThat(bits.locks.bias.isMine()).as("after its own batch").isTrue();

    Bias former = bits.locks.bias;
    assertThat(CompletableFuture.supplyAsync(() -> bits.add(-7)).join()).isTrue();
    assertThat(bits.locks.bias).isSameAs(Bias.NONE);
    assertThat(former.enter()).isFalse();
    assertThat(bits.add(-7)).isFalse();
  }

  @Test
  void closingStopsTheOwnerToo() {
    BloomBits bits = BloomBits.allocate(SHAPE);
    bits.locks.offerBias();
    bits.close();
    assertThatIllegalStateException().isThrownBy(() -> bits.add(1));
  }

  /** The second thread comes in while the owner is adding the same keys, in the other order. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHandoverLosesNoKeyAndHasOneWinnerForEach(boolean inOneBatch) throws Exception {
    long[] hashes = new Random(3).longs(3_000).toArray();
    ExecutorService other = Executors.newSingleThreadExecutor();
    try {
      for (int race = 0; race < 150; race++) {
        BloomBits bits = BloomBits.allocate(SHAPE);
        bits.locks.offerBias();
        CyclicBarrier start = new CyclicBarrier(2);
        Future<boolean[]> theirs =
            other.submit(
                () -> {
                  boolean[] answers = new boolean[hashes.length];
                  start.await();
                  if (inOneBatch) {
                    bits.addEach(hashes, 0, hashes.length, answers);
                  } else {
                    for (int i = 0; i < hashes.length; i++) {
                      answers[i] = bits.add(hashes[i]);
                    }
                  }
                  return answers;
                });
        boolean[] lost = new boolean[hashes.length];
        start.await();
        for (int i = hashes.length - 1; i >= 0; i--) {
          lost[i] = !bits.add(hashes[i]);
        }
        assertThat(theirs.get()).isEqualTo(lost);
        assertThat(Arrays.stream(hashes).allMatch(bits::contains)).isTrue();
      }
    } finally {
      other.shutdownNow();
    }
  }
}
