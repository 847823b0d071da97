package dev.bloomery.compat;

import static dev.bloomery.testing.Samples.bytesOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.AddableFilter;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextbookFilterTest {
  @Test
  void setsTheBitsThatBloomxSets() {
    TextbookFilter<String> filter = TextbookFilter.bloomx(Keys.STRING);
    filter.add("A happy day");
    assertThat(setBits(filter).stream())
        .containsExactlyInAnyOrder(13010061, 21913333, 3647369, 32537917, 385369, 26258217);

    List<String> added = List.of("hello,bloom filter!", "A happy day", "Greate wall");
    filter.addAll(added);
    assertThat(setBits(filter).cardinality()).isEqualTo(18);
    assertThat(added).allMatch(filter::mightContain);
    assertThat(filter.mightContain("blockchain technology")).isFalse();
  }

  @Test
  void findsTheEmptyKeyOnceItIsAdded() {
    TextbookFilter<String> filter = TextbookFilter.bloomx(Keys.STRING);
    assertThat(filter.mightContain("")).isFalse();
    assertThat(filter.add("")).isTrue();
    assertThat(filter.mightContain("")).isTrue();
  }

  @Test
  void computesTheSuppliedHashes() {
    byte[] key = "abcdefghijklmnopqrstuvwxyz1234567890".getBytes(UTF_8);
    assertThat(TextbookHash.rs().hash(key, 0, key.length)).isEqualTo(4_097_835_502L);
    assertThat(TextbookHash.js().hash(key, 0, key.length)).isEqualTo(1_651_003_062L);
    assertThat((int) TextbookHash.bkdr(131).hash(key, 0, key.length))
        .isEqualTo((int) 3_153_586_616L);
    assertThat(TextbookHash.bkdr(131).hash(new byte[] {9, -1, 1}, 1, 2)).isEqualTo(255 * 131 + 1);
  }

  @Test
  void refusesToMergeOtherHashesOrToWorkWithNone() {
    TextbookFilter<String> filter =
        TextbookFilter.exact(Keys.STRING, 64, List.of(TextbookHash.bkdr(131)));
    filter.merge(TextbookFilter.exact(Keys.STRING, 64, List.of(TextbookHash.bkdr(131))));
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> filter.merge(TextbookFilter.exact(Keys.STRING, 64, List.of(TextbookHash.js()))))
        .withMessageContainingAll("BKDR(131)", "JS");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TextbookFilter.exact(Keys.STRING, 64, List.of()))
        .withMessageContaining("hashes");
  }

  /** The figures in docs/migrating.md. A flawless hash would give bloomx 19 false positives. */
  @Test
  void errsFarMoreThanTheDefaultFilterOnShortIds() {
    assertThat(falsePositives(TextbookFilter.bloomx(Keys.STRING))).isEqualTo(1_540);
    BloomPlan sameSize = BloomPlan.forMemory(1_000_000, 4 << 20);
    assertThat(falsePositives(BloomFilter.create(Keys.STRING, sameSize))).isLessThan(5);
  }

  private static long falsePositives(AddableFilter<String> filter) {
    IntStream.range(0, 1_000_000).forEach(i -> filter.add(Integer.toString(2 * i, 36)));
    return IntStream.range(0, 1_000_000)
        .filter(i -> filter.mightContain(Integer.toString(2 * i + 1, 36)))
        .count();
  }

  private static BitSet setBits(TextbookFilter<?> filter) {
    return BitSet.valueOf(ByteBuffer.wrap(bytesOf(filter)).asLongBuffer().position(1));
  }
}
