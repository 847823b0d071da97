package dev.bloomery.counting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CountersTest {
  private static final int SIZE = 192;

  @Property(seed = "8", tries = 200)
  void everyStoreAgreesWithAnArray(
      @ForAll List<Long> writes, @ForAll @IntRange(min = 1, max = 63) int baseBits) {
    for (Counters counters :
        List.of(
            NibbleCounters.allocate(SIZE),
            GroupedCounters.allocate(SIZE),
            DynamicCounters.allocate(SIZE, baseBits))) {
      long[] model = new long[SIZE];
      for (long write : writes) {
        int index = Math.floorMod(write, SIZE);
        model[index] = (write >>> (write >>> 8)) & counters.max();
        counters.reserve(model[index]);
        counters.set(index, model[index]);
        counters.trim();
      }
      assertThat(LongStream.range(0, SIZE).map(counters::get).toArray()).isEqualTo(model);
      assertThat(counters.used()).isEqualTo(LongStream.of(model).filter(v -> v != 0).count());
    }
  }

  @Test
  void nibblesSumEveryPairWithoutWrapping() {
    NibbleCounters ours = NibbleCounters.allocate(256);
    NibbleCounters theirs = NibbleCounters.allocate(256);
    for (int i = 0; i < 256; i++) {
      ours.set(i, i / 16);
      theirs.set(i, i % 16);
    }
    ours.addAll(theirs);
    for (int i = 0; i < 256; i++) {
      assertThat(ours.get(i)).isEqualTo(Math.min(15, i / 16 + i % 16));
    }
  }
}
