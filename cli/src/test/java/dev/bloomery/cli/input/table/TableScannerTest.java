package dev.bloomery.cli.input.table;

import static dev.bloomery.cli.input.Reading.ragged;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.cli.input.Reading;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the scanner to what Commons CSV reads. */
class TableScannerTest {
  private static final List<String> PIECES =
      List.of(
          "a",
          "é",
          "longer than a word",
          ",",
          ",",
          "\t",
          " ",
          "\"",
          "\"\"",
          "\n",
          "\r",
          "\r\n",
          "\1",
          "\u001f");

  private final Random random = new Random(22);

  @ParameterizedTest
  @CsvSource({"44, true", "9, true", "32, true", "44, false"})
  void anyTextGivesTheSameCellsAndLinesOrTheSameRefusal(int code, boolean quotes) {
    char delimiter = (char) code;
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setQuote(quotes ? Character.valueOf('"') : null)
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(true)
            .get();
    for (int i = 0; i < 5_000; i++) {
      String text = text(random.nextInt(14)) + "\n";
      assertThat(ours(text, new Dialect(delimiter, quotes, false)))
          .as(text)
          .isEqualTo(theirs(text, format));
    }
  }

  @Test
  void rowsMayBeCutAnywhere() throws IOException {
    for (int i = 0; i < 4; i++) {
      List<String> keys = new ArrayList<>();
      String table = table(4, keys);
      byte[] bytes = table.getBytes(UTF_8);
      Reading byKey = with("--column=key");
      for (int step = 1; step < bytes.length; step++) {
        assertThat(byKey.of(trickle(bytes, step)).keys()).isEqualTo(keys);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"40", "3000", "300000"})
  void chunksThatStartInsideQuotesAreScannedAgain(int most) throws IOException {
    List<String> keys = new ArrayList<>();
    String table = table(most < 100 ? 2_000 : 30_000, keys);
    Reading reading = with("--column=key").of(ragged(table, most));
    assertThat(reading.dedupe()).isEqualTo(table);
    assertThat(reading.warnings).isEmpty();
    assertThat(with("--column=key").of(ragged(table, most)).keys()).isEqualTo(keys);
    assertThatThrownBy(with("--column=key").of(ragged(table + "\"open\n\n", most))::keys)
        .hasMessageContaining("line " + (table.lines().count() + 1) + ": a quote is not closed");
  }

  private String text(int pieces) {
    return random
        .ints(pieces, 0, PIECES.size())
        .mapToObj(PIECES::get)
        .collect(Collectors.joining());
  }

  private String table(int rows, List<String> keys) throws IOException {
    StringWriter table = new StringWriter().append("before,key,after\n");
    try (CSVPrinter printer =
        CSVFormat.DEFAULT.builder().setQuoteMode(QuoteMode.ALL).get().print(table)) {
      for (int row = 0; row < rows; row++) {
        keys.add(text(3) + "<" + row + ">");
        printer.printRecord(text(3), keys.get(row), text(2));
      }
    }
    return table.toString();
  }

  private static List<Object> ours(String text, Dialect dialect) {
    byte[] bytes = (text + "\"".repeat(Long.BYTES)).getBytes(UTF_8);
    int length = bytes.length - Long.BYTES;
    CellReader cells = new CellReader(dialect, Integer.MAX_VALUE);
    List<Object> found = new ArrayList<>();
    long lines = 0;
    for (int at = 0; at < length; ) {
      at = cells.read(bytes, at, length);
      if (at < 0) {
        found.add(false);
        break;
      }
      for (int cell = 0; cell < cells.width(); cell++) {
        found.add(cells.textOf(bytes, cell));
      }
      lines += cells.lines();
      found.add(lines);
    }
    return found;
  }

  private static List<Object> theirs(String text, CSVFormat format) {
    List<Object> found = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord row : parser) {
        found.addAll(row.toList());
        found.add(parser.getCurrentLineNumber());
      }
    } catch (IOException | UncheckedIOException badQuotes) {
      found.add(false);
    }
    return found;
  }
}
