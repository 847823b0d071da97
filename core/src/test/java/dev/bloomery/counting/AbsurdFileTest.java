package dev.bloomery.counting;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files whose checksums are right and whose values are not. */
class AbsurdFileTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          COUNTING      | 1 1 64                | 0 0 0 0                 | shape length
          COUNTING      | 3 1 64 1              | 0 0 0 0                 | no layout 3
          COUNTING      | 0 1 64 8              | 0 0 0 0                 | segment bits
          COUNTING      | 1 1 8796093022208 1   | 0 0 0 0                 | more data
          COUNTING      | 1 1 64 1              | 0 0 0 0 0               | more bytes
          SPECTRAL      | 1 1 64 1 2            | 0 0 0 0                 | no rule 2
          SPECTRAL      | 1 1 8796093022208 1 0 | 0 0 0 0                 | more data
          SPECTRAL      | 1 1 64 1 0            | 0 0 0 0 257 1           | group
          SPECTRAL      | 1 1 64 1 0            | 0 0 0 0 1 1 1 1         | group
          SPECTRAL      | 1 1 64 1 1            | 0 0 0 0 60              | planes
          SPECTRAL      | 1 1 64 1 1            | 0 0 0 0 2 1             | more data
          DYNAMIC_COUNT | 1 1 64 1 0 1          | 0                       | base bits
          DYNAMIC_COUNT | 1 1 64 1 1 63         | 0                       | overflow bits
          DYNAMIC_COUNT | 1 1 64 1 1 1          | 0                       | more data
          D_LEFT        | 0 10                  | 0                       | buckets
          D_LEFT        | 1 62                  | 0                       | remainder bits
          D_LEFT        | 1099511627776 61      | 0                       | more data
          D_LEFT        | 1 10                  | 1024 0 0 0 0 0          | free cell
          """)
  void isRefusedByName(
      String kind, String shape, String payload, String fault, @TempDir Path folder)
      throws IOException {
    Path path = folder.resolve("filter");
    long[] words = numbers(payload);
    try (OutputStream out = Files.newOutputStream(path)) {
      Spec<Long> spec = new Spec<>(FilterKind.valueOf(kind), Keys.LONG, 10, 0.1);
      Envelope.write(out, spec, numbers(shape), 8L * words.length, body -> body.putLongs(words));
    }
    assertThatThrownBy(() -> FilterFiles.load(path))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContainingAll(fault.startsWith("no ") ? "newer release" : "damaged", fault);
  }

  private static long[] numbers(String list) {
    return Arrays.stream(list.split(" ")).mapToLong(Long::parseLong).toArray();
  }
}
