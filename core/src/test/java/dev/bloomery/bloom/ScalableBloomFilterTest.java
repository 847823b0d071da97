package dev.bloomery.bloom;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.scalable.Growth;
import dev.bloomery.internal.scalable.Stages;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ScalableBloomFilterTest {
  @Test
  void theRateHoldsWheneverAStageIsFull() {
    Growth growth = new Growth(1_000, 0.01);
    long[] absent = new Random(-1).longs(100_000).toArray();
    long[] hits = new long[5];
    for (int seed = 0; seed < 10; seed++) {
      ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(Keys.LONG, 1_000, 0.01);
      long[] hashes = new Random(seed).longs(350_000).toArray();
      boolean[] answers = new boolean[hashes.length];
      int added = 0;
      for (int stage = 0; stage < hits.length; stage++) {
        filter.addEachHash(hashes, added, added + (int) growth.capacity(stage), answers);
        added += (int) growth.capacity(stage);
        assertThat(filter.stages()).isEqualTo(stage + 1);
        boolean[] found = new boolean[absent.length];
        filter.mightContainEachHash(absent, 0, absent.length, found);
        hits[stage] += count(found);
      }
      filter.addEachHash(hashes, 0, added, answers);
      assertThat(count(answers)).as("keys that were lost").isZero();
      assertThat(filter.stages()).isEqualTo(hits.length);
    }
    assertThat(LongStream.of(hits).max().orElseThrow() / 1e6).isLessThanOrEqualTo(0.01);
  }

  @Test
  void aBatchBuildsTheSameFilterAsSingleAdds() {
    long[] hashes = new Random(6).longs(50_000, 0, 30_000).map(Keys.LONG::hashLong).toArray();
    ScalableBloomFilter<Long> single = ScalableBloomFilter.create(Keys.LONG, 10, 0.01);
    ScalableBloomFilter<Long> batched = ScalableBloomFilter.create(Keys.LONG, 10, 0.01);
    boolean[] answers = new boolean[hashes.length];
    batched.addEachHash(hashes, 0, hashes.length, answers);
    for (int i = 0; i < hashes.length; i++) {
      assertThat(answers[i]).isEqualTo(single.addHash(hashes[i]));
    }
    assertThat(bytesOf(batched)).isEqualTo(bytesOf(single));
  }

  @Test
  void theDefaultRateLastsPastTenBillionKeys() {
    Growth growth = new Growth(1 << 16, 1e-9);
    long keys = IntStream.range(0, 64).mapToLong(growth::capacity).sum();
    assertThat(keys).isGreaterThan(10_000_000_000L);
    assertThat(IntStream.range(0, 64).mapToDouble(growth::rate).sum() + keys * 0x1p-64)
        .isLessThanOrEqualTo(1e-9);
  }

  @Test
  void keysThatHashCollisionsCannotCoverAreRefused() {
    ScalableBloomFilter<Long> filter = ScalableBloomFilter.create(Keys.LONG, 100, 1e-15);
    FilterFullException full =
        catchThrowableOfType(
            FilterFullException.class,
            () -> filter.addAll(LongStream.range(0, 20_000).boxed().toList()));
    assertThat(full.accepted()).isEqualTo((long) (0.6 * 1e-15 * 0x1p64));
    assertThat(LongStream.range(0, 20_000).filter(filter::mightContain).count())
        .isEqualTo(full.accepted());
  }

  @Test
  void aFileKeepsItsSchedule() throws Exception {
    Spec<Long> spec = new Spec<>(FilterKind.SCALABLE, Keys.LONG, 100, 0.01);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Stages.allocate(new Growth(Growth.Schedule.STEEP, 100, 0.01)).image(spec).write(out);
    ScalableBloomFilter<Long> filter =
        ScalableBloomFilter.load(new ByteArrayInputStream(out.toByteArray()), Keys.LONG);
    filter.addAll(LongStream.range(0, 20_000).toArray());
    assertThat(Filters.fromBytes(Filters.toBytes(filter), Keys.LONG).stats().capacity())
        .isEqualTo(100 + 1_600 + 25_600);
  }
}
