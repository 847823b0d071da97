package dev.bloomery.fuse;

import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.count;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FuseFilterTest {
  @Test
  void buildsAtEverySmallSize() {
    buildEverySize(0, 300, 20);
  }

  @Test
  void buildsAtTheSizesWhereTheReferenceSizingFails() {
    buildEverySize(11_400, 11_600, 2);
  }

  @Test
  @Tag("slow")
  void buildsManySetsAtTheSizesWhereTheReferenceSizingFails() {
    buildEverySize(11_400, 11_600, 20);
  }

  @Test
  void buildsHalfAMillionKeysAtTheLowestUsualRate() {
    FuseFilter<Long> filter = built(random(1, 500_000), 1e-9);
    assertThat(present(filter, random(2, 1_000_000))).isZero();
  }

  @Test
  void takesUnder9Point1BitsPerKeyFromAMillionKeys() {
    FuseFilter<Long> filter = built(random(1, 1_000_000), 0.0039);
    assertThat(filter.stats().bits() / 1e6).isLessThan(9.1);
    assertRateAtMost(present(filter, random(2, 1_000_000)), 1_000_000, 0.0039);
  }

  @Test
  @Tag("slow")
  void buildsAHundredMillionKeys() {
    FuseFilter<Long> filter = built(random(1, 100_000_000), 0.0039);
    assertThat(filter.stats().bits() / 1e8).isLessThan(9.1);
    assertRateAtMost(present(filter, random(2, 10_000_000)), 10_000_000, 0.0039);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.5, 0.0039, 1e-9})
  void answersNoWhenEmpty(double rate) throws IOException {
    FuseFilter<Long> empty = reloaded(FuseFilter.build(Keys.LONG, List.of(), rate));
    assertThat(present(empty, random(1, 100_000))).isZero();
    assertThat(present(empty, new long[] {0, Long.MIN_VALUE, Long.MAX_VALUE})).isZero();
    assertThat(empty.stats().estimatedKeys()).isZero();
    assertThat(empty.stats().currentRate()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1000, 3", "1, 100000"})
  void takesRepeatsAndLeavesTheCallersArrayAlone(int distinct, int copies) {
    long[] once = random(1, distinct);
    long[] hashes =
        IntStream.range(0, distinct * copies).mapToLong(i -> once[i % distinct]).toArray();
    long[] before = hashes.clone();
    FuseFilter<Long> filter = built(hashes, 0.0039);
    assertThat(hashes).isEqualTo(before);
    assertThat(filter.stats().estimatedKeys()).isEqualTo(distinct);
    assertThat(bytesOf(filter)).isEqualTo(bytesOf(built(once, 0.0039)));
  }

  @Test
  void givesTheSameBytesFromAnyOrderAndAnySource() {
    List<String> keys = new ArrayList<>(keys("in", 5_000));
    byte[] expected = bytesOf(FuseFilter.build(Keys.STRING, keys, 0.0039));
    Collections.shuffle(keys, new Random(1));
    Iterable<String> unsized = () -> keys.stream().iterator();
    assertThat(bytesOf(FuseFilter.build(Keys.STRING, unsized, 0.0039))).isEqualTo(expected);
    keys.add(0, "before the range");
    keys.add("after the range");
    long[] hashes = keys.stream().mapToLong(Keys.STRING::hash).toArray();
    FuseFilter<String> ranged = FuseFilter.buildFromHashes(Keys.STRING, hashes, 1, 5_001, 0.0039);
    assertThat(bytesOf(ranged)).isEqualTo(expected);
    assertThat(hits(ranged, keys("in", 5_000))).isEqualTo(5_000);
  }

  @Property(seed = "15", tries = 300)
  void buildsFromAnyHashes(@ForAll long[] hashes) {
    assertThat(built(hashes, 0.0039).stats().capacity())
        .isEqualTo(Arrays.stream(hashes).distinct().count());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 18, 32, 47})
  void buildsFromHashesThatAreFarFromRandom(int shift) {
    long[] hashes = LongStream.range(0, 50_000).map(i -> i << shift).toArray();
    assertThat(built(hashes, 0.01).stats().capacity()).isEqualTo(50_000);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.0039, 1.0 / 256})
  void takesUnder9Point1BitsPerKeyFromAMillionKeysUp(double rate) {
    for (long keys = 1_000_000; keys <= FuseFilter.MAX_KEYS; keys += keys / 5_000) {
      assertThat((double) FuseFilter.bitsFor(keys, rate) / keys).isLessThan(9.1);
    }
    FuseFilter<Long> filter = built(random(1, 1_000_000), rate);
    assertThat(filter.stats().bits() / 1e6).isBetween(9.0, 9.1);
    assertThat(filter.stats().currentRate()).isLessThanOrEqualTo(rate);
    assertRateAtMost(present(filter, random(2, 2_000_000)), 2_000_000, rate);
  }

  /** The gap between 0.39% and 1/256 is too small to measure overall, so look where it is made. */
  @Test
  void squaresItsRateInTheSliver() {
    FuseFilter<Long> filter = built(random(1, 200_000), 0.0039);
    FusePlan plan = FusePlan.of(200_000, 0.0039);
    long[] inSliver =
        new SplittableRandom(2).longs(1_000_000, Long.MIN_VALUE, plan.sliverEnd()).toArray();
    assertRateAtMost(present(filter, inSliver), 1_000_000, 1.0 / 65_536);
    assertThat(plan.sliverShare() / 65_536 + (1 - plan.sliverShare()) / 256).isLessThan(0.0039);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 10, 100, 500})
  void keepsItsRateWhenTiny(int keys) {
    long hits = 0;
    for (int set = 0; set < 100; set++) {
      hits += present(built(random(set, keys), 0.001), random(-1 - set, 10_000));
    }
    assertRateAtMost(hits, 1_000_000, 0.001);
  }

  static IntStream widths() {
    return IntStream.rangeClosed(1, FusePlan.MAX_WIDTH);
  }

  @ParameterizedTest
  @MethodSource("widths")
  void worksAtEveryWidth(int width) throws IOException {
    // The widest fingerprints are of use only to sets too small for their hashes to collide.
    int keys = width < 50 ? 3_000 : 100;
    double rate = Math.scalb(1.9, -width);
    assertThat(FusePlan.of(keys, rate).width()).isEqualTo(width);
    long[] hashes = random(width, keys);
    FuseFilter<Long> filter = reloaded(built(hashes, rate));
    assertThat(present(filter, hashes)).isEqualTo(keys);
    assertThat((double) present(filter, random(-width, 50_000)))
        .isLessThanOrEqualTo(Math.pow(Math.sqrt(Math.scalb(50_000.0, -width)) + 2, 2));
  }

  @Test
  void plansEverySizeUnderItsRateWithNoBitToSpare() {
    for (long keys = 1; keys <= 1_000_000_000; keys *= 10) {
      for (double rate = 0.5; rate > 9e-10; rate /= Math.sqrt(Math.sqrt(2))) {
        FusePlan plan = FusePlan.of(keys, rate);
        assertThat(plan.rate(keys)).isLessThanOrEqualTo(rate);
        assertThat(new FusePlan(plan.width(), Long.MIN_VALUE).rate(keys)).isGreaterThan(rate / 2);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 1e-17, 56 bits", "500000000, 1e-12, 2.7e-11", "2000000000, 0.01, capacity"})
  void refusesWhatItCannotKeepOrHold(long keys, double rate, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FuseFilter.bitsFor(keys, rate))
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"10, 1e-17, 56 bits", "1800000000, 0.01, -Xmx", "2000000000, 0.01, capacity"})
  void refusesBeforeItReadsAKey(int keys, double rate, String cause) {
    List<String> unreadable = Collections.nCopies(keys, null);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FuseFilter.build(Keys.STRING, unreadable, rate))
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, fingerprint width",
    "0, 4294967304, overflow",
    "2, 2, multiplier odd",
    "3, 6, power of two",
    "3, 0, segment length",
    "4, 2, segment count",
    "4, 1000000000, segment count",
    "4, 500000000, more data",
    "5, 13, number of keys",
    "8, -1, segment count"
  })
  void refusesAbsurdValuesUnderGoodChecksums(int field, long value, String cause)
      throws IOException {
    long[] shape = {8, 0, 1, 4, 3, 1, 1, 4, 3, 1};
    shape[field] = value;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Spec<Long> spec = new Spec<>(FilterKind.FUSE, Keys.LONG, 1, 0.5);
    Envelope.write(out, spec, shape, 24, payload -> payload.putBytes(new byte[24], 0, 24));
    assertThatThrownBy(
            () -> FuseFilter.load(new ByteArrayInputStream(out.toByteArray()), Keys.LONG))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining(cause);
  }

  private static void buildEverySize(int least, int most, int sets) {
    for (int size = least; size <= most; size++) {
      for (int set = 0; set < sets; set++) {
        assertThat(built(random(100L * size + set, size), 0.0039).stats().capacity())
            .isEqualTo(size);
      }
    }
  }

  private static long[] random(long seed, int count) {
    return new SplittableRandom(seed).longs(count).toArray();
  }

  /** Builds a filter, and checks that it finds every hash. */
  private static FuseFilter<Long> built(long[] hashes, double rate) {
    FuseFilter<Long> filter = FuseFilter.buildFromHashes(Keys.LONG, hashes, rate);
    assertThat(present(filter, hashes)).isEqualTo(hashes.length);
    return filter;
  }

  /** Counts the hits, and checks that single and batch lookups agree on each. */
  private static int present(FuseFilter<Long> filter, long[] hashes) {
    boolean[] answers = new boolean[hashes.length];
    filter.mightContainEachHash(hashes, 0, hashes.length / 3, answers);
    filter.mightContainEachHash(hashes, hashes.length / 3, hashes.length, answers);
    assertThat(
            IntStream.range(0, hashes.length)
                .filter(i -> answers[i] != filter.mightContainHash(hashes[i])))
        .isEmpty();
    return count(answers);
  }

  private static FuseFilter<Long> reloaded(FuseFilter<Long> filter) throws IOException {
    return FuseFilter.load(new ByteArrayInputStream(bytesOf(filter)), Keys.LONG);
  }
}
