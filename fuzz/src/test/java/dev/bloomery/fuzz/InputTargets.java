package dev.bloomery.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.bloomery.cli.input.InputOptions;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.source.InputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import picocli.CommandLine;

/**
 * The command's scanners. Each must give the same keys however its input is cut, and agree with a
 * library. Here a character of a string stands for a byte.
 */
final class InputTargets {
  private static final String REFUSED = "\u0100";

  static final Target TABLE =
      new Target(
          "table",
          () -> seeds("1,x\r\n\"a,\"\"b\"\"\n\" , y\r#3,\"C:\\\"\n,\n"),
          (input, file) -> table(new String(input, ISO_8859_1)));

  static final Target LAYOUT =
      new Target(
          "table-layout",
          () ->
              seeds("Title\n# a;b\n1;x\n#2;y\n", "a\tb\n\"1\\\"\"\t\\\n2\n", "# \"a\",\"b\"\n1,2"),
          (input, file) -> layout(new String(input, ISO_8859_1)));

  static final Target JSON =
      new Target(
          "json",
          () -> seeds("{\"a\":{\"b\":[\"\\u00e9\\ud83d\\ude00\\n\",-1.5e3,true]},\"a.b\":null}"),
          (input, file) -> json(new String(input, ISO_8859_1)));

  private static final InputOptions FIRST_COLUMN = options("--column=a", "--no-comments");
  private static final InputOptions FIELD = options("--field=a.b");
  private static final List<InputOptions> LAYOUTS =
      List.of(options("--column=2"), options("--column=a", "--backslash-escapes"));

  private static final CSVFormat CSV =
      CSVFormat.DEFAULT.builder().setIgnoreSurroundingSpaces(true).get();
  private static final JsonFactory JACKSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /** Several control characters may be padding or binary data, which the libraries take as text. */
  private static final Pattern CONTROLS = Pattern.compile("(?s)(?:.*?[\\x00-\\x08\\x0E-\\x1F]){2}");

  private InputTargets() {}

  private static void table(String rows) throws IOException {
    if (CONTROLS.matcher(rows).lookingAt()) {
      return;
    }
    List<String> keys = keysHoweverCut(FIRST_COLUMN, "a,b\n" + rows + "\n");
    List<String> expected = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(rows + "\n", CSV)) {
      for (CSVRecord row : parser) {
        if (!row.get(0).matches("[ \t]*")) {
          expected.add(row.get(0));
        }
      }
    } catch (UncheckedIOException badQuotes) {
      expected.add(REFUSED);
    }
    // Commons CSV has no doubts about a quote after a backslash.
    boolean doubted = rows.contains("\\\"") && keys.contains(REFUSED);
    require(doubted || keys.equals(expected), keys, expected);
  }

  private static void layout(String text) throws IOException {
    for (InputOptions options : LAYOUTS) {
      // The empty line keeps the bytes from being taken for compressed data.
      keys(options, "\n" + text, Integer.MAX_VALUE);
    }
  }

  private static void json(String text) throws IOException {
    // Jackson has more ways to write infinity than Python.
    if (CONTROLS.matcher(text).lookingAt() || text.contains("INF") || text.contains("+I")) {
      return;
    }
    String line = text.replace('\n', ' ');
    List<String> keys = keysHoweverCut(FIELD, "{\"a.b\":0}\n" + line + "\n");
    // The scanner lets bytes that are not UTF-8 through, and passes over byte-order marks.
    if (line.chars().allMatch(c -> c < 0x80) && !line.isBlank()) {
      require(keys.contains(REFUSED) != isValueOrRecords(line), keys, line);
      List<String> streamed = keys(FIELD, "{\n\"a.b\":0}\n" + line, Integer.MAX_VALUE);
      require(keys.contains(REFUSED) || keys.equals(streamed), keys, streamed);
    }
  }

  private static boolean isValueOrRecords(String line) {
    try (JsonParser parser = JACKSON.createParser(line)) {
      int values = 0;
      boolean records = true;
      for (JsonToken first; (first = parser.nextToken()) != null; values++) {
        records &= first.isStructStart();
        parser.skipChildren();
      }
      return values == 1 || records;
    } catch (IOException broken) {
      return false;
    }
  }

  private static List<String> keysHoweverCut(InputOptions options, String text) throws IOException {
    List<String> whole = keys(options, text, Integer.MAX_VALUE);
    List<String> cut = keys(options, text, 1 + text.length() % 13);
    require(whole.equals(cut), whole, cut);
    return whole;
  }

  /** Returns the keys of a text that arrives so many bytes at a time, and then any refusal. */
  private static List<String> keys(InputOptions options, String text, int step) throws IOException {
    InputStream in =
        new ByteArrayInputStream(text.getBytes(ISO_8859_1)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            return super.read(into, offset, Math.min(step, length));
          }
        };
    List<String> keys = new ArrayList<>();
    try {
      options
          .files(List.of(), in, warning -> {})
          .read(
              options.newFormat(ReadPurpose.CHECK),
              ReadPurpose.CHECK,
              batch -> batch.keys().forEach(key -> keys.add(new String(key, ISO_8859_1))));
    } catch (InputException refused) {
      keys.add(REFUSED);
    }
    return keys;
  }

  private static void require(boolean agreed, Object ours, Object theirs) {
    if (!agreed) {
      throw new AssertionError(ours + " against " + theirs);
    }
  }

  private static InputOptions options(String... arguments) {
    return CommandLine.populateCommand(new InputOptions(), arguments);
  }

  private static List<byte[]> seeds(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
  }
}
