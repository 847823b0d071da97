package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.endless;
import static dev.bloomery.cli.input.Reading.ragged;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private static final List<String> NAMES = List.of("a", "b", "a.b", "\\u0061", "ab", "");
  private static final List<String> WORDS =
      List.of(
          "null", "true", "false", "0", "-0", "12", "-1.50", "1e5", "2.5E-3", "NaN", "-Infinity");
  private static final List<String> LETTERS =
      List.of(
          "x",
          "é",
          "😀",
          "more than a word",
          "{[,:",
          "\\\"",
          "\\\\",
          "\\/",
          "\\b\\f\\n\\r\\t",
          "\\u00e9",
          "\\u20AC",
          "\\u0000",
          "\\ud83d\\ude00",
          "\\ud83d");

  private final Random random = new Random(23);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.b    | {"b":1,"a":{"c":{"b":2},"b":"x"}}       | x
          a.b    | {"a.b":"x"}                             | x
          .a[].b | {"a":[{"b":"x"},{"b":["y",["z"]]}]}     | x y z
          a      | {"a":[1.50,-0,1E3,true,null,{"a":2}]}   | 1.50 -0 1E3 true
          é      | { "\\u00e9" : "\\/\\u20ac\\ud83d\\ude00" } | /€😀
          .      | ["x","y"]                               | x y
          a      | {"b":NaN,"a":[NaN,Infinity,-Infinity]}  | Infinity -Infinity
          .a[1].b  | {"a":[{"b":"x"},{"b":["y","z"]},{"b":1}]} | y z
          a[-1]    | {"a":["x",["y"],"z"]}                 | z
          a[-2][-1] | {"a":[[1],[2,3],[4]]}                | 3
          .a[][0]  | {"a":[[1,2],[],[3,4]]}                | 1 3
          a.b.[0]  | {"a":[{"b":[1,2]},{"b":[3]}]}         | 1 3
          .[1]     | ["x","y"]                             | y
          a[0].b   | {"a[0]":{"b":"x"},"a[0].b":"y"}       | x y
          .["a b"]."c-d" | {"a b":{"c-d":"x"}}             | x
          a        | {"b":"\\ud83d","a":"\\ude00"} | ?
          """)
  void aFieldGivesTheSameKeysOnALineAndInADocument(String path, String json, String keys)
      throws IOException {
    String document = json.charAt(0) + "\n" + json.substring(1);
    assertThat(with("--field", path).of(json).keys()).containsExactly(keys.split(" "));
    assertThat(with("--field", path).of(document).keys()).containsExactly(keys.split(" "));
  }

  @Test
  void linesComeOutAsTheyCameAndADocumentGivesItsValues() throws IOException {
    BloomFilter<byte[]> filter = with().of("x/\n").build();
    String line = " {\"a\" : [\"y\", \"x\\/\"], \"n\": 1.0}\r\n";
    assertThat(with("--field=a").of("\n{\"a\":\"y\"}\n" + line).check(filter)).isEqualTo(line);
    assertThat(with("--field=a").of("[" + line.strip() + "]\n").check(filter)).isEqualTo("x/\n");
    assertThat(with("--field=a", "-z").of("{\n\"a\":1}\0{\"a\":1}").dedupe())
        .isEqualTo("{\n\"a\":1}\0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n{'a':1}\n{'a':null}\n{'b':1}\n", "\n[{'a':1},\n{'a':null},\n{'b':1}]"})
  void recordsWithoutTheFieldAreCountedAndSomeMustHaveIt(String json) throws IOException {
    Reading reading = with("--field=a").of(json.replace('\'', '"'));
    assertThat(reading.keys()).containsExactly("1");
    assertThat(reading.warnings).singleElement().asString().contains("2 records", "line 3");
    assertThatThrownBy(with("--field=c").of(json.replace('\'', '"'))::dedupe)
        .hasMessageContainingAll("line 2", "\"c\"", "no other record");
  }

  @Test
  void severalFieldsMakeTheKeyThatColumnsDo() throws IOException {
    BloomFilter<byte[]> filter = with("--column=a", "--column=b").of("a,b\nx,1\n").build();
    String line = "{\"b\":1,\"a\":\"x\"}\n";
    assertThat(with("--field=a", "--field=b").of("{\"a\":\"x\"}\n" + line).check(filter))
        .isEqualTo(line);
    assertThatThrownBy(with("--field=a", "--field=b").of("{\"a\":[1,2],\"b\":1}")::keys)
        .hasMessageContaining("one value from each");
  }

  @Test
  void brokenJsonIsAnErrorWithItsLine() throws IOException {
    String lines = "{\"a\":1}\n{\"a\":2,\"b\":\"cut\n{\"a\":3}\n";
    Reading reading = with("--field=a").of(lines);
    assertThatThrownBy(reading::dedupe).hasMessageContaining("line 2: broken JSON at byte 16");
    assertThat(reading.out.toString(UTF_8)).isEqualTo("{\"a\":1}\n");
    assertThat(with("--field=a", "--skip-invalid").of(lines).keys()).containsExactly("1", "3");
    assertThatThrownBy(with("--field=a").of("\n[\n{\"a\":1},\n{\"a\":")::keys)
        .hasMessageContaining("line 4: broken JSON");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":", "{\n\"a\":"})
  void depthAndSizeHaveLimits(String start) throws IOException {
    String deepest = "[".repeat(999) + "1" + "]".repeat(999);
    assertThat(with("--field=a").of(start + deepest + "}").keys()).containsExactly("1");
    assertThatThrownBy(with("--field=a").of(start + "[" + deepest + "]}")::keys)
        .hasMessageContaining("limit of 1000");
    assertThatThrownBy(with("--field=a").of(endless(start + "1}\n{\"a\":\"", 'x'))::keys)
        .hasMessageContainingAll("limit of", "16 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a[2]", "a[-3]", "b[0]", "c[0]", "c[-1]", "d"})
  void anElementThatIsNotThereGivesNoKeyAndNeitherDoesNan(String path) {
    for (String start : List.of("{", "{\n")) {
      Reading reading = with("--field", path).of(start + json("'a':[1,2],'b':3,'c':[],'d':NaN}"));
      assertThatThrownBy(reading::dedupe).hasMessageContaining("no text or number at");
    }
  }

  @Test
  void unpairedSurrogatesAreToldApartAndStillFoundWhereTheLibraryStoredThem() throws IOException {
    String distinct = json("{'a':'x\\ud83d'}\n{'a':'x\\ud83c'}\n{'a':'x\\ude00'}\n{'a':'x?'}\n");
    String lines = distinct + json("{'a':'x\\uD83D'}\n");
    assertThat(with("--field=a").of(lines).dedupe()).isEqualTo(distinct);
    assertThat(with("--field=a", "--field=a").of(lines).dedupe()).isEqualTo(distinct);
    assertThat(with("--field=a").of(lines.replace("{", "{\n")).dedupe()).hasLineCount(4);

    String first = json("{'a':'x\\ud83d'}\n");
    BloomFilter<byte[]> built = with("--field=a").of(first).build();
    assertThat(built.mightContainHash(Keys.STRING.hash("x\ud83d"))).isTrue();
    BloomFilter<byte[]> state = BloomFilter.create(Keys.BYTES, 10, 1e-9);
    state.add(new byte[] {'x', (byte) 0xED, (byte) 0xA0, (byte) 0xBD});
    for (BloomFilter<byte[]> filter : List.of(built, state)) {
      assertThat(with("--field=a").of(first).check(filter)).isEqualTo(first);
      assertThat(with("--field=a").of(first.replace("{", "{\n")).check(filter)).isEqualTo("x?\n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{'a':0}\n"})
  void recordsWithoutALineEndBetweenThemComeOutOnLinesOfTheirOwn(String above) throws IOException {
    String joined =
        json(above + "{'a':1,'b':'\\'}{\\\\'}{'a':2}  {'a':1}[{'a':3}] \r\n{'a':4}{'a':5}");
    String parted =
        json(above + "{'a':1,'b':'\\'}{\\\\'}\n{'a':2}\n[{'a':3}] \r\n{'a':4}\n{'a':5}\n");
    for (int step = 1; step <= joined.length(); step++) {
      assertThat(with("--field=a").of(trickle(joined.getBytes(UTF_8), step)).dedupe())
          .isEqualTo(parted);
    }
    assertThatThrownBy(with("--field=a").of(joined + json("{'a':}"))::keys)
        .hasMessageContaining(
            "line " + joined.lines().count() + ": broken JSON at byte 6 of a later");
  }

  @Test
  void joinedRecordsMayPassTheLimitOfALineAndTheSizeOfABatch() throws IOException {
    String record = json("{'a':1,'b':'" + "x".repeat(1_000) + "'}");
    assertThat(with("--field=a").of(record.repeat(17_000)).dedupe()).isEqualTo(record + "\n");
    String many = json("{'a':0}\n".repeat(9_000) + "{'a':1}".repeat(20_000) + "\n{'a':2}");
    assertThat(with("--field=a").of(many).keys()).hasSize(29_001).endsWith("1", "2");
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.b[0]", "a[-1]", "a[][-2]"})
  void generatedRecordsGiveTheSameElementsInEveryLayout(String path) throws IOException {
    List<String> records = Stream.generate(() -> object(4)).limit(3_000).toList();
    List<String> keys = with("--field", path).of(String.join("\n", records)).keys();
    assertThat(keys).isNotEmpty();
    assertThat(with("--field", path).of(String.join("", records)).keys()).isEqualTo(keys);
    assertThat(with("--field", path).of("{\n}" + String.join("", records)).keys()).isEqualTo(keys);
  }

  @Test
  void generatedLinesGiveWhatJacksonReadsHoweverTheyAreCut() throws IOException {
    for (int count : new int[] {4, 20_000}) {
      String lines =
          Stream.generate(() -> object(3)).limit(count).collect(joining("\n", "", "\n{\"a.b\":1}"));
      // Jackson reads the same records if they are one document.
      List<String> keys = with("--field=a.b").of("[" + lines.replace("\n", ",\n") + "]").keys();
      assertThat(keys).hasSizeGreaterThan(count / 4);
      Reading reading = with("--field=a.b");
      assertThat(reading.of(ragged(lines, 5_000)).keys()).isEqualTo(keys);
      for (int step = 1; count == 4 && step < lines.length(); step++) {
        assertThat(reading.of(trickle(lines.getBytes(UTF_8), step)).keys()).isEqualTo(keys);
      }
    }
  }

  @Test
  void aDamagedLineIsRefusedJustIfJacksonRefusesIt() throws IOException {
    String damage = "{}[]\",:\\u0-+.eE \t\1x";
    List<String> lines = new ArrayList<>(List.of("{}"));
    while (lines.size() < 20_000) {
      StringBuilder line = new StringBuilder(object(2));
      int at = 1 + random.nextInt(line.length() - 1);
      line.replace(at, at + random.nextInt(2), "" + damage.charAt(random.nextInt(damage.length())));
      lines.add(line.insert(1, "\"id\":" + lines.size() + ",").toString());
    }
    JsonFactory jackson =
        JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();
    List<String> whole = lines.stream().skip(1).filter(line -> isOneValue(jackson, line)).toList();
    assertThat(whole).hasSizeBetween(2_000, 18_000);
    List<String> numbers = with("--field=id", "--skip-invalid").of(String.join("\n", lines)).keys();
    assertThat(numbers.stream().map(number -> lines.get(Integer.parseInt(number))))
        .containsExactlyElementsOf(whole);
  }

  private static boolean isOneValue(JsonFactory jackson, String line) {
    try (JsonParser parser = jackson.createParser(line)) {
      parser.nextToken();
      parser.skipChildren();
      return parser.nextToken() == null && !line.contains("+Infinity");
    } catch (IOException broken) {
      return false;
    }
  }

  private String value(int depth) {
    return switch (random.nextInt(depth == 0 ? 2 : 4)) {
      case 0 -> pick(WORDS);
      case 1 ->
          Stream.generate(() -> pick(LETTERS))
              .limit(random.nextInt(4))
              .collect(joining("", "\"", "\""));
      case 2 ->
          Stream.generate(() -> value(depth - 1))
              .limit(random.nextInt(3))
              .collect(joining(", ", "[", "]"));
      default -> object(depth - 1);
    };
  }

  private String object(int depth) {
    return Stream.generate(() -> "\"" + pick(NAMES) + pick(List.of("\":", "\" :\t")) + value(depth))
        .limit(random.nextInt(5))
        .collect(joining(",", "{", "}"));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
