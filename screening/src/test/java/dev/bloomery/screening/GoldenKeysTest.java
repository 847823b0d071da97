package dev.bloomery.screening;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Pins what stored filters depend on: a changed key would be a false negative in all of them. */
class GoldenKeysTest {
  private static final Locale USUAL = Locale.getDefault();

  @BeforeAll
  static void useALocaleWhereLowerCaseIHasNoDot() {
    Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
  }

  @AfterAll
  static void restoreTheLocale() {
    Locale.setDefault(USUAL);
  }

  static Stream<List<String>> vectors() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/golden-keys.tsv")).stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> List.of(line.split("\t", -1)));
  }

  @ParameterizedTest
  @MethodSource("vectors")
  void valuesHaveTheirKeys(List<String> vector) {
    KeyRule rule = KeyRule.valueOf(vector.get(0));
    String value = vector.get(1);
    if (vector.size() == 2) {
      assertThatThrownBy(() -> rule.canonical(value)).isInstanceOf(InvalidKeyException.class);
    } else {
      String key = vector.get(2);
      assertThat(rule.canonical(value)).isEqualTo(key);
      assertThat(rule.canonical(key)).isEqualTo(key);
      assertThat(rule.keys().encode(value)).isEqualTo(key.getBytes(UTF_8));
    }
  }

  @Test
  void idsNameTheirRules() {
    assertThat(Arrays.stream(KeyRule.values()).map(rule -> rule.keys().id()))
        .containsExactly("word/1", "url/1", "email/1", "domain/1", "ip/1");
    assertThat(Arrays.stream(BlocklistRule.values()).map(rule -> rule.keys().id()))
        .containsExactly(
            "url-blocklist/1", "email-blocklist/1", "domain-blocklist/1", "ip-blocklist/1");
    assertThat(KeyRule.forKeysId("ip/1")).contains(KeyRule.IP);
    assertThat(KeyRule.forKeysId("ip-blocklist/1")).isEmpty();
    assertThat(BlocklistRule.forKeysId("ip-blocklist/1")).contains(BlocklistRule.IP);
    assertThat(BlocklistRule.forKeysId("ip/1")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, c000020120",
    "192.0.2.77/24, c000020018",
    "192.0.2.1-192.0.2.3, c000020120 c00002021f",
    "0.0.0.0/0, 0000000001 8000000001",
    "2001:db8::/32, 20010db800000000000000000000000020"
  })
  void networksHaveTheirEntries(String line, String hex) {
    assertThat(BlocklistRule.IP.entries(line).stream().map(HexFormat.of()::formatHex))
        .containsExactly(hex.split(" ", -1));
  }

  /** Fails when a new ICU or JDK maps any character differently. */
  @ParameterizedTest
  @CsvSource({"WORD, 1382799268", "DOMAIN, 3536901649"})
  void everyCharacterKeepsItsKey(KeyRule rule, long checksum) {
    CRC32C crc = new CRC32C();
    // The planes above these hold only ideographs, tags and private characters.
    for (int c = 0; c < 0x20000; c++) {
      try {
        crc.update(rule.keys().encode("a" + Character.toString(c) + "b"));
      } catch (InvalidKeyException refused) {
        crc.update(0);
      }
    }
    assertThat(crc.getValue()).isEqualTo(checksum);
  }
}
