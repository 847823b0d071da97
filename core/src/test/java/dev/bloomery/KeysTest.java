package dev.bloomery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class KeysTest {
  private record Name(String first, String last) {}

  private static final Keys<Name> NAMES =
      Keys.composite(List.of(Keys.STRING.from(Name::first), Keys.STRING.from(Name::last)));

  @Test
  void theHashIsXxh3() {
    assertThat(Keys.STRING.hash("")).isEqualTo(0x2D06800538D394C2L);
  }

  @Property(seed = "3")
  void aKeyHashesAsItsEncodingDoes(
      @ForAll String text, @ForAll long high, @ForAll long low, @ForAll long seed) {
    assertHashesAsEncoded(Keys.STRING.withSeed(seed), text);
    assertHashesAsEncoded(Keys.STRING.withSeed(seed), "https://example.com/" + high);
    assertHashesAsEncoded(Keys.LONG.withSeed(seed), low);
    assertHashesAsEncoded(Keys.UUID.withSeed(seed), new UUID(high, low));
    assertHashesAsEncoded(NAMES.withSeed(seed), new Name(text, "x"));
    assertHashesAsEncoded(Keys.LONG.from((String s) -> (long) s.length()).withSeed(seed), text);
    assertThat(Keys.BYTES.withSeed(seed).hashLong(low))
        .isEqualTo(Keys.BYTES.withSeed(seed).hash(Keys.LONG.encode(low)));
    assertThat(Keys.STRING.encode(text)).isEqualTo(text.getBytes(UTF_8));
  }

  private static <K> void assertHashesAsEncoded(Keys<K> keys, K key) {
    assertThat(keys.hash(key))
        .isEqualTo(Keys.encoded(keys.id()).withSeed(keys.seed()).hash(keys.encode(key)));
  }

  @Test
  void stringsOfEveryWidthAndLengthHashAsTheirUtf8() {
    for (String last : List.of("a", "\u007f", "\u0080", "é", "Ā", "Ł", "😀", "\ud800")) {
      for (int length = 520; length >= 0; length--) {
        assertHashesAsEncoded(Keys.STRING, "x".repeat(length) + last);
      }
    }
  }

  @Test
  void theSeedChangesEveryHash() {
    assertThat(Keys.STRING.withSeed(1).hash("a")).isNotEqualTo(Keys.STRING.hash("a"));
    assertThat(Keys.LONG.withSeed(1).hash(1L)).isNotEqualTo(Keys.LONG.hash(1L));
  }

  @Test
  void fieldsCannotRunTogether() {
    assertThat(NAMES.hash(new Name("ab", "c"))).isNotEqualTo(NAMES.hash(new Name("a", "bc")));
    assertThat(HexFormat.of().formatHex(NAMES.encode(new Name("ab", "c"))))
        .isEqualTo("0200000061620100000063");
    assertThat(NAMES.id()).isEqualTo("composite/1(bytes/1,bytes/1)");
  }

  @Test
  void textIsNotSilentlyTakenForALong() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Keys.LONG.hash("123".getBytes(UTF_8), 0, 3))
        .withMessageContaining("8 bytes");
  }

  @Test
  void metadataPastItsLimitIsRefusedAndChangesNothing() {
    Metadata metadata = new Metadata().put("a", "b");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> metadata.put("a", "x".repeat(Metadata.MAX_BYTES)));
    assertThat(metadata.get("a")).contains("b");
  }

  @Test
  void areEqualWhenMadeAlike() {
    assertThat(Keys.STRING.withSeed(5))
        .isEqualTo(Keys.STRING.withSeed(5))
        .hasSameHashCodeAs(Keys.STRING.withSeed(5));
    assertThat(Keys.STRING.withSeed(5).withSeed(0)).isEqualTo(Keys.STRING);
    assertThat(Keys.<byte[]>of("a/1", key -> key)).isEqualTo(Keys.<byte[]>of("a/1", byte[]::clone));
    assertThat(
            List.of(
                Keys.LONG, Keys.LONG.withSeed(1), Keys.LONG.from((Long key) -> -key), Keys.UUID))
        .doesNotHaveDuplicates();
  }

  @Test
  void refuseASeedThatACompositeWouldDrop() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Keys.composite(List.of(Keys.STRING, Keys.STRING.withSeed(9))))
        .withMessageContainingAll(NAMES.id(), "withSeed");
  }
}
