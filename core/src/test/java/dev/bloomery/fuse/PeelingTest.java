package dev.bloomery.fuse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.internal.math.Mix;
import dev.bloomery.testing.ChildJvm;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PeelingTest {
  @Test
  void aFailedAttemptTakesNoMoreHeapThanAGoodOne() throws Exception {
    assertThat(ChildJvm.output(List.of("-Xmx100m"), WithTwins.class)).isEqualTo("0 lost");
  }

  /** Builds from four million hashes, two of which share their cells in the first attempt. */
  static final class WithTwins {
    public static void main(String[] arguments) {
      long inverse = Layout.inverse(Peeling.firstAttempt(0, 0).multiplier);
      // Bit 16 of a point picks none of its cells at this size.
      Supplier<LongStream> hashes =
          () ->
              LongStream.concat(
                  LongStream.of(1L << 50, 1L << 50 | 1L << 16).map(p -> Layout.hash(p, inverse)),
                  LongStream.range(0, 4_000_000).map(Mix::avalanche));
      FuseFilter<Long> filter = FuseFilter.build(Keys.LONG, -1, hashes.get()::forEach, 0.005);
      long lost = hashes.get().filter(hash -> !filter.mightContainHash(hash)).count();
      System.out.println(lost + " lost");
    }
  }
}
