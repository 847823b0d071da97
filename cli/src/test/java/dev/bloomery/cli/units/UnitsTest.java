package dev.bloomery.cli.units;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.bloomery.internal.spelling.Parse;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"1000000", "1e6", "1E+6", "1_000_000", "1,000,000", "1M", "1000k", ".001G"})
  void readsAMillion(String text) {
    assertThat(Parse.count(text)).isEqualTo(1_000_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "-1", "1.5", "1,5M", "1e19", "1MB", "NaN", "1e999999999"})
  void refusesWhatIsNoCount(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Parse.count(text))
        .withMessageContaining("'" + text + "'");
  }

  @ParameterizedTest
  @CsvSource({"0.01, 0.01", "1e-2, 0.01", "1%, 0.01", "0.1 %, 0.001", "1.50E-9, 1.5e-9"})
  void readsAndShowsRates(String text, String shown) {
    assertThat(Parse.rate(text)).isEqualTo(Double.parseDouble(shown));
    assertThat(Show.rate(Parse.rate(text))).isEqualTo(shown);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1", "100%", "0,01", "0,001", "-0.1", "NaN", "1e-999"})
  void refusesWhatIsNoRate(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Parse.rate(text));
  }

  @ParameterizedTest
  @CsvSource({
    "12, 12, 12 B",
    "1kB, 1000, 1000 B",
    "1.5kib, 1536, 1.5 KiB",
    "64M, 64000000, 61 MiB"
  })
  void readsAndShowsSizes(String text, long bytes, String shown) {
    assertThat(Parse.size(text)).isEqualTo(bytes);
    assertThat(Show.size(bytes)).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({"30s, 30s", "600s, 10min", "1.5h, 90min", "2H, 2h", "7d, 7d", "1k, '1,000 keys'"})
  void readsAndShowsSpans(String text, String shown) {
    assertThat(Show.span(Parse.span(text))).isEqualTo(shown);
  }

  @Test
  void readsSeedsOfAll64Bits() {
    assertThat(Stream.of("-1", "0xFFFFFFFFFFFFFFFF", "18446744073709551615").map(Parse::seed))
        .containsOnly(-1L);
    assertThatIllegalArgumentException().isThrownBy(() -> Parse.seed("18446744073709551616"));
  }
}
