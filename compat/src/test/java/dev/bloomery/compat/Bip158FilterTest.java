package dev.bloomery.compat;

import static dev.bloomery.compat.ReadingTest.assertRefusedCheaply;
import static dev.bloomery.testing.Samples.assertRateAtMost;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.Keys;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract suite chooses rates, and this format has only one, so its promises are here. */
class Bip158FilterTest {
  private static final String BLOCK = "0123456789abcdef".repeat(4);

  @TempDir Path folder;

  // The sizes lie on both sides of each change in the width of the stored count.
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 252, 253, 65_535, 65_536})
  void findsEveryItemAfterLoading(int count) throws IOException {
    byte[] bytes = bytesOf(filterOf(keys("in", count)));
    InputStream in = new ByteArrayInputStream(Arrays.copyOf(bytes, bytes.length + 4));
    Bip158Filter<String> loaded = Bip158Filter.load(in, Keys.STRING, BLOCK);
    assertThat(in.available()).isEqualTo(4);
    assertThat(hits(loaded, keys("in", count))).isEqualTo(count);
    assertThat(loaded.stats().estimatedKeys()).isEqualTo(count);
    assertThat(loaded.stats().overCapacity()).isFalse();
    assertRateAtMost(hits(loaded, keys("out", 200_000)), 200_000, loaded.stats().rate());
  }

  @Test
  void findsOddItemsAndCountsRepeatsOnce() {
    List<String> items = List.of("", "\0", "😀", "x".repeat(100_000), "", "😀");
    Bip158Filter<String> filter = filterOf(items);
    assertThat(items).allMatch(filter::mightContain);
    assertThat(bytesOf(filter)).isEqualTo(bytesOf(filterOf(items.subList(0, 4))));
  }

  @Test
  void matchesAWalletThatHasAnyOfItsItems() {
    Bip158Filter<String> filter = filterOf(keys("in", 1_000));
    assertThat(filter.mightContainAny(List.of("a", "b", "in/999"))).isTrue();
    assertThat(filter.mightContainAny(List.of("a", "b"))).isFalse();
    assertThat(filter.mightContainAny(List.of())).isFalse();
    assertThat(filterOf(List.of()).mightContainAny(List.of("a"))).isFalse();
  }

  @Test
  void refusesABlockHashThatIsNotOne() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Bip158Filter.create(Keys.STRING, List.of(), "abc"))
        .withMessageContainingAll("block hash", "64 hex digits", "abc");
  }

  @Test
  void refusesEveryTruncation() throws IOException {
    byte[] bytes = bytesOf(filterOf(keys("in", 20)));
    for (int length = 0; length < bytes.length; length++) {
      assertRefused(Arrays.copyOf(bytes, length), "cut off");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "fe00000010000000, cut off",
    "feffffffff, count",
    "01ff000000, value",
    "fd0100, shortest"
  })
  void refusesAbsurdContents(String hex, String cause) throws IOException {
    assertRefused(HexFormat.of().parseHex(hex), cause);
  }

  private void assertRefused(byte[] bytes, String cause) throws IOException {
    Path file = Files.write(folder.resolve("filter"), bytes);
    assertRefusedCheaply(() -> Bip158Filter.load(file, Keys.STRING, BLOCK), cause);
    assertRefusedCheaply(
        () -> Bip158Filter.load(new ByteArrayInputStream(bytes), Keys.STRING, BLOCK), cause);
  }

  private static Bip158Filter<String> filterOf(List<String> items) {
    return Bip158Filter.create(Keys.STRING, items, BLOCK);
  }
}
