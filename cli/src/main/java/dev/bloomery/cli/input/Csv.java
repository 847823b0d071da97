package dev.bloomery.cli.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * One dialect of CSV. The parser is given a character for each byte, so that cells keep their bytes
 * in any encoding, and positions in the text are positions in the buffer.
 */
record Csv(char delimiter, boolean quotes) {

  /** The cells of a row, a character for each byte, and the number of lines that it takes. */
  record Row(List<String> cells, long lines) {}

  CSVParser parse(Reader bytes) throws IOException {
    return CSVFormat.DEFAULT
        .builder()
        .setDelimiter(delimiter)
        .setQuote(quotes ? Character.valueOf('"') : null)
        .setIgnoreEmptyLines(false)
        .setIgnoreSurroundingSpaces(true)
        .get()
        .parse(bytes);
  }

  /** Returns the first row of some whole lines, or nothing if its quotes are wrong. */
  Optional<Row> firstRow(byte[] bytes, int from, int to) throws IOException {
    Reader text =
        new InputStreamReader(new ByteArrayInputStream(bytes, from, to - from), ISO_8859_1);
    try (CSVParser parser = parse(text)) {
      Iterator<CSVRecord> rows = parser.iterator();
      return rows.hasNext()
          ? Optional.of(new Row(rows.next().toList(), parser.getCurrentLineNumber()))
          : Optional.empty();
    } catch (UncheckedIOException badQuotes) {
      return Optional.empty();
    }
  }

  static byte[] bytesOf(String cell) {
    return cell.getBytes(ISO_8859_1);
  }

  static String textOf(String cell) {
    return new String(bytesOf(cell), UTF_8).strip();
  }
}
