package dev.bloomery.bloom;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.Keys;
import dev.bloomery.testing.Samples;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BloomFilterTest {
  @Property(seed = "2", tries = 100)
  void aRangeOfLongsActsLikeSingleKeys(
      @ForAll @Size(max = 900) @LongRange(min = 0, max = 500) long[] keys,
      @ForAll @IntRange(max = 20) int margin,
      @ForAll @IntRange(min = 1, max = 9) int rateDigits) {
    int from = Math.min(margin, keys.length);
    int to = Math.max(from, keys.length - margin);
    BloomPlan plan = BloomPlan.of(50_000, Math.pow(10, -rateDigits));
    LongBloomFilter single = BloomFilter.ofLongs(Keys.LONG, plan);
    boolean[] expected = new boolean[keys.length];
    for (int i = from; i < to; i++) {
      expected[i] = single.add(keys[i]);
    }
    LongBloomFilter batched = BloomFilter.ofLongs(Keys.LONG, plan);
    boolean[] answers = new boolean[keys.length];
    batched.addEach(keys, from, to, answers);
    assertThat(answers).isEqualTo(expected);
    LongBloomFilter silent = BloomFilter.ofLongs(Keys.LONG, plan);
    silent.addAll(keys, from, to);
    assertThat(bytesOf(silent)).isEqualTo(bytesOf(batched)).isEqualTo(bytesOf(single));

    batched.mightContainEach(keys, answers);
    for (int i = 0; i < keys.length; i++) {
      assertThat(answers[i]).isEqualTo(single.mightContain(Long.valueOf(keys[i])));
    }
  }

  @Test
  void bitsPastItsEndDoNotOverfillIt() {
    BloomFilter<String> full = Samples.fromWords(Keys.STRING, BloomPlan.exact(10, 1), i -> -1);
    assertThat(full.stats().fill()).isEqualTo(1);
  }

  @Test
  void startsOnTheLargestCollection() {
    // Such a size also stands for any larger one. The bad key ends the batch early.
    List<byte[]> endless = Collections.nCopies(Integer.MAX_VALUE, new byte[0]);
    Keys<byte[]> refusing =
        Keys.of(
            "refusing/1",
            key -> {
              throw new IllegalArgumentException("first key");
            });
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BloomFilter.create(refusing, 1, 0.5).addAll(endless))
        .withMessage("first key");
  }

  @Test
  void plansItsSizeWithoutAllocating() {
    assertThat(BloomFilter.bitsFor(10_000, 0.01))
        .isEqualTo(BloomFilter.create(Keys.STRING, 10_000, 0.01).stats().bits());
  }

  @Test
  void aSliceIsTheSameKeyAsItsString() {
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, 10, 1e-9);
    byte[] line = "<żółć>".getBytes(UTF_8);
    assertThat(filter.add(line, 1, line.length - 2)).isTrue();
    assertThat(filter.mightContain("żółć")).isTrue();
    assertThat(filter.mightContain(line, 0, line.length)).isFalse();
  }

  @Test
  void aUnionEqualsAFilterOfAllTheKeys() {
    BloomFilter<String> union = filterOf("a");
    union.merge(filterOf("b"));
    assertThat(bytesOf(union)).isEqualTo(bytesOf(filterOf("a", "b")));
  }

  @Test
  void anIntersectionKeepsTheCommonKeys() {
    BloomFilter<String> common = filterOf("a", "b");
    common.intersect(filterOf("b", "c"));
    assertThat(hits(common, keys("b", 1_000))).isEqualTo(1_000);
    assertThat(hits(common, keys("a", 1_000))).isZero();
  }

  @Test
  void aCopyIsIndependent() {
    BloomFilter<String> original = filterOf("a");
    original.metadata().put("name", "original");
    BloomFilter<String> copy = original.copy();
    original.clear();
    original.metadata().remove("name");
    assertThat(hits(original, keys("a", 1_000))).isZero();
    assertThat(hits(copy, keys("a", 1_000))).isEqualTo(1_000);
    assertThat(copy.metadata().get("name")).contains("original");
  }

  @Test
  void filtersThatDoNotMatchAreRefusedByTheirDifference() {
    assertRefused(BloomFilter.create(Keys.STRING, 60_000, 1e-6), "capacity: 50000 and 60000");
    assertRefused(BloomFilter.create(Keys.STRING, 50_000, 0.01), "rate: 1.0E-6 and 0.01");
    assertRefused(BloomFilter.create(Keys.STRING.withSeed(1), 50_000, 1e-6), "seed");
    assertRefused(BloomFilter.create(Keys.STRING, BloomPlan.classic(50_000, 1e-6)), "CLASSIC");
    assertRefused(
        BloomFilter.create(Keys.LONG.<String>from(Long::valueOf), 50_000, 1e-6),
        "keys: bytes/1 and long/1");
  }

  @Test
  void loadingTakesTheSeedFromTheFileAndRefusesAnother() throws IOException {
    LongBloomFilter filter = BloomFilter.ofLongs(Keys.LONG.withSeed(7), BloomPlan.of(1_000, 0.01));
    filter.addAll(LongStream.range(0, 1_000).toArray());
    byte[] bytes = bytesOf(filter);
    LongBloomFilter loaded = BloomFilter.loadLongs(new ByteArrayInputStream(bytes));
    assertThat(LongStream.range(0, 1_000).filter(loaded::mightContain).count()).isEqualTo(1_000);
    assertThatThrownBy(
            () -> BloomFilter.load(new ByteArrayInputStream(bytes), Keys.LONG.withSeed(8)))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining("seed");
  }

  @Test
  void aPollingReaderSeesALaterAdd() throws InterruptedException {
    LongBloomFilter filter = BloomFilter.ofLongs(100_000, 0.01);
    Thread reader =
        new Thread(
            () -> {
              while (!filter.mightContain(42)) {
                // Any call here could act as the fence that this test is about.
              }
            });
    reader.setDaemon(true);
    reader.start();
    // Long enough for the reader's loop to be compiled.
    reader.join(300);
    filter.add(42);
    reader.join(60_000);
    assertThat(reader.isAlive()).isFalse();
  }

  private static void assertRefused(BloomFilter<String> other, String difference) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filterOf("a").merge(other))
        .withMessageContaining(difference);
  }

  private static BloomFilter<String> filterOf(String... prefixes) {
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, 50_000, 1e-6);
    for (String prefix : prefixes) {
      filter.addAll(keys(prefix, 1_000));
    }
    return filter;
  }

  @Test
  void aFilterOfLongsAppliesItsKeysFunction() throws Exception {
    Keys<Long> keys = Keys.LONG.from(key -> key + 1_000);
    LongBloomFilter filter = BloomFilter.ofLongs(keys, BloomPlan.of(100, 1e-9));
    filter.add(1);
    filter.add(Long.valueOf(2));
    filter.addAll(new long[] {3});
    boolean[] answers = new boolean[4];
    filter.mightContainEach(new long[] {1, 2, 3, 4}, answers);
    assertThat(answers).containsExactly(true, true, true, false);

    BloomFilter<Long> loaded =
        BloomFilter.load(new ByteArrayInputStream(Samples.bytesOf(filter)), keys);
    assertThat(List.of(1L, 2L, 3L)).allMatch(loaded::mightContain);
  }
}
