package dev.bloomery.counting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class CountersTest {
  private static final int SIZE = 192;

  @Property(seed = "8", tries = 200)
  void everyStoreAgreesWithAnArray(
      @ForAll List<Long> writes, @ForAll @IntRange(min = 1, max = 63) int baseBits) {
    for (Counters counters :
        List.of(GroupedCounters.allocate(SIZE), DynamicCounters.allocate(SIZE, baseBits))) {
      long[] model = new long[SIZE];
      for (long write : writes) {
        int index = Math.floorMod(write, SIZE);
        model[index] = (write >>> (write >>> 8)) & Long.MAX_VALUE;
        counters.reserve(model[index]);
        counters.set(index, model[index]);
        counters.trim();
      }
      assertThat(LongStream.range(0, SIZE).map(counters::get).toArray()).isEqualTo(model);
      assertThat(counters.used()).isEqualTo(LongStream.of(model).filter(v -> v != 0).count());
    }
  }
}
