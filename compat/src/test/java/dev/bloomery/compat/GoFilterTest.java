package dev.bloomery.compat;

import static dev.bloomery.compat.ReadingTest.assertRefusedCheaply;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.compat.internal.hash.Murmur128;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoFilterTest {
  private static final String JSON = "{\"m\":64,\"k\":3,\"b\":\"AAAAAAAAAED7__8AAAAAAA==\"}";

  @Test
  void estimatesAsGoDoes() {
    assertThat(GoFilter.create(Keys.STRING, 10_000, 0.003)).hasToString("Go, m=120910, k=9");
  }

  @Test
  void lengthensAShortBitsetAsGoDoes() throws IOException {
    // All 64 bits of the word are set, but the bitset's length says that only 3 count.
    byte[] stored =
        ByteBuffer.allocate(32).putLong(1_000).putLong(1).putLong(3).putLong(-1).array();
    GoFilter<String> filter = GoFilter.load(new ByteArrayInputStream(stored), Keys.STRING);
    assertThat(filter.stats().fill()).isEqualTo(0.003);
    assertThat(ByteBuffer.wrap(bytesOf(filter)).getLong(16)).isEqualTo(3);

    assertThat(filter.add("a")).isTrue();
    byte[] grown = bytesOf(filter);
    long bit = Long.remainderUnsigned(Murmur128.of(new byte[] {'a'}, 0, 1).first(), 1_000);
    assertThat(ByteBuffer.wrap(grown).getLong(16)).isEqualTo(bit + 1);
    assertThat(GoFilter.load(new ByteArrayInputStream(grown), Keys.STRING).mightContain("a"))
        .isTrue();
  }

  @Test
  void savesALargeFilterAsJson(@TempDir Path folder) throws IOException {
    GoFilter<String> filter = GoFilter.create(Keys.STRING, 200_000, 0.01);
    filter.addAll(keys("in", 20_000));
    Path file = folder.resolve("filter.json");
    filter.asJson().save(file);
    assertThat(bytesOf(GoFilter.loadJson(file, Keys.STRING))).isEqualTo(bytesOf(filter));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        JSON + "\n",
        "{\r\n  \"b\": \"AAAAAAAAAED7__8AAAAAAA==\",\r\n  \"k\": 3,\r\n  \"m\": 64\r\n}\r\n",
        "{\"M\":64,\"K\":3,\"B\":\"AAAAAAAAAED7//8AAAAAAA==\"}",
        "{\"m\":64,\"k\":3,\"b\":\"AAAAAAAAAED7\\/\\/8AAAAAAA\\u003d\\u003d\"}",
      })
  void readsJsonAsToolsLeaveIt(String json) throws IOException {
    assertThat(bytesOf(loadJson(json).asJson())).asString(UTF_8).isEqualTo(JSON);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"m":64,"b":"AAAAAAAAAAA="}                 | no number k
          {"m":64,"m":3,"b":"AAAAAAAAAAA="}           | JSON object
          {"m":64,"k":3,"b":"AAAAAAAAAAA=","seed":1}  | JSON object
          {"m":64,"k":3,"b":"AAAAAAAAAAA="}{}         | JSON object
          {"m":64.5,"k":3,"b":"AAAAAAAAAAA="}         | JSON object
          {"m":64,"k":3,"b":7}                        | no string b
          {"m":64,"k":3,"b":"AAAAAAAAAEA="}           | cut off
          {"m":64,"k":3,"b":"AAAAAQAAAAA="}           | cut off
          {"m":64,"k":3,"b":"AAAAAAAAAAAA"}           | stray
          {"m":64,"k":3,"b":"?"}                      | base64
          {"m":8000000000,"k":3,"b":"AAAAAAAAAAA="}   | claims
          {"m":-1,"k":3,"b":"AAAAAAAAAAA="}           | number of bits
          """)
  void refusesWrongJson(String json, String cause) {
    assertRefusedCheaply(() -> loadJson(json), cause);
  }

  @Test
  void refusesEveryTruncationOfJson() {
    for (int length = 0; length < JSON.length(); length++) {
      String start = JSON.substring(0, length);
      assertRefusedCheaply(() -> loadJson(start), "not a whole JSON object");
    }
  }

  @Test
  void encodesBigEndianNumbers() {
    assertThat(ForeignKeys.BIG_ENDIAN_INT.encode(0x0102)).containsExactly(0, 0, 1, 2);
    assertThat(ForeignKeys.BIG_ENDIAN_LONG.encode(0x0102L)).containsExactly(0, 0, 0, 0, 0, 0, 1, 2);
  }

  private static GoFilter<String> loadJson(String json) throws IOException {
    return GoFilter.loadJson(new ByteArrayInputStream(json.getBytes(UTF_8)), Keys.STRING);
  }
}
