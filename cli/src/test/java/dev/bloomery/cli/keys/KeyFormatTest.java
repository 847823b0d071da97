package dev.bloomery.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.compat.ForeignKeys;
import dev.bloomery.screening.internal.KeyList;
import dev.bloomery.screening.internal.KeyType;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyFormatTest {
  @Property(seed = "22")
  void longsAreEncodedAsInTheLibrary(@ForAll long key) {
    assertThat(parse("long", " " + key + "\t")).isEqualTo(Keys.LONG.encode(key));
  }

  @Property(seed = "25", tries = 200)
  void intsAreTheirFourBytesSignedOrNot(@ForAll int key) {
    assertThat(parse("int", Integer.toString(key)))
        .isEqualTo(ForeignKeys.INT.encode(key))
        .isEqualTo(parse("int", Integer.toUnsignedString(key)));
  }

  @Property(seed = "23", tries = 200)
  void uuidsAreEncodedAsInTheLibrary(@ForAll long high, @ForAll long low) {
    String text = new UUID(high, low).toString();
    assertThat(parse("uuid", text))
        .isEqualTo(Keys.UUID.encode(new UUID(high, low)))
        .isEqualTo(parse("uuid", "{" + text.toUpperCase(Locale.ROOT) + "}"))
        .isEqualTo(parse("uuid", text.replace("-", "")));
  }

  @Property(seed = "24", tries = 200)
  void hexIsItsBytes(@ForAll byte[] bytes) {
    String digits = "00" + HexFormat.of().formatHex(bytes);
    assertThat(parse("hex", digits))
        .isEqualTo(HexFormat.of().parseHex(digits))
        .isEqualTo(parse("hex", "0X" + digits.toUpperCase(Locale.ROOT)));
  }

  @ParameterizedTest
  @CsvSource({
    "long, 9223372036854775808",
    "long, -9223372036854775809",
    "long, 92233720368547758070",
    "long, -",
    "long, 1.5",
    "long, 1 000",
    "long, ١",
    "int, 4294967296",
    "int, -2147483649",
    "hex, abc",
    "hex, 0x",
    "hex, éé",
    "uuid, {",
    "uuid, 1-2-3-4-5",
    "uuid, 123e4567-e89b-12d3-a456-42661417400g",
    "uuid, 123e4567e-89b-12d3-a456-426614174000"
  })
  void anythingElseIsRefusedByValue(String keys, String value) {
    assertThatThrownBy(() -> parse(keys, value))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith('"' + value + "\" is not");
  }

  @Test
  void everyNameLeadsToAnIdAndBack() {
    for (String name : KeyType.NAMES.split(", ", -1)) {
      for (boolean blocklist : new boolean[] {false, true}) {
        String id = KeyFormat.named(name, 1, blocklist).keys().id();
        KeyFormat stored = KeyFormat.stored(id, name.toUpperCase(Locale.ROOT));
        assertThat(stored).hasToString(name);
        assertThat(stored.keys().id()).isEqualTo(id);
      }
      assertThat(KeyFormat.stored(KeyFormat.named(name, 2, true).keys().id(), name))
          .hasToString(name + "," + name);
    }
  }

  @Test
  void otherKeysAreRefusedNamingBoth() {
    assertThatThrownBy(() -> KeyFormat.stored(Keys.LONG.id(), "text"))
        .hasMessageStartingWith("the filter has long keys, not text keys");
    assertThatThrownBy(() -> KeyFormat.named("txt", 1, true))
        .hasMessageContainingAll("txt", KeyType.NAMES);
    assertThatThrownBy(() -> KeyFormat.named("text,long", 3, true))
        .hasMessage("--keys text,long needs 2 --column options, got 3");
  }

  @Test
  void aProgramsOwnKeysCanBeGivenAsHex() {
    assertThatThrownBy(() -> KeyFormat.stored("acme.order/1", null))
        .hasMessageContainingAll("acme.order/1", "--keys hex");
    assertThat(KeyFormat.stored("acme.order/1", "hex").keys().id()).isEqualTo("acme.order/1");
  }

  private static byte[] parse(String keys, String value) {
    byte[] text = ("#" + value + "#").getBytes(UTF_8);
    KeyList parsed = new KeyList();
    KeyType.named(keys).parse(text, 1, text.length - 1, parsed);
    return parsed.get(0);
  }
}
