package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.endless;
import static dev.bloomery.cli.input.Reading.latin1;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinesTest {
  @ParameterizedTest
  @ValueSource(ints = {3, 4_096, 600_000})
  void theNulsThatPadALogAreNoPartOfItsRecords(int count) throws IOException {
    String log = "_k\n_a\nb\n_a\n_".replace("_", "\0".repeat(count));
    assertThat(with().of(log).dedupe()).isEqualTo("k\na\nb\n");
    assertThat(with("--match=^(.)").of(log).dedupe()).isEqualTo("k\na\nb\n");
    assertThat(with("--column=k").of(log).dedupe()).isEqualTo("k\na\nb\n");
    assertThat(with("--field=.").of(log.replaceAll("\\w", "[\"$0\"]")).keys())
        .containsExactly("k", "a", "b", "a");
  }

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a\nb\n",
        "a\nb",
        "a\r\nb\r\n",
        "a\r\nb\r",
        "a\rb\r",
        "a\rb",
        "\uFEFFa\n\uFEFFb\n",
        "\n\na\n \t\n\r\nb\n\n"
      })
  void lineEndsMarksAndBlankLinesAreNoPartOfTheKeys(String text) throws IOException {
    assertThat(with().of(text).keys()).containsExactly("a", "b");
    assertThat(with().of(trickle(text.getBytes(UTF_8), 1)).keys()).containsExactly("a", "b");
  }

  @Test
  void textIsItsExactBytes() throws IOException {
    byte[] lines = latin1("caf\u00e9\ncaf\u00e8\n a\na \nA\na\rb\n\0\n\u00ef\n");
    Reading reading = with().of(lines);
    reading.dedupe();
    assertThat(reading.out.toByteArray()).isEqualTo(lines);
  }

  @Test
  void rowsKeepTheirLineEndsAndTheLastGetsOne() throws IOException {
    assertThat(with().of("a\r\nb\na\nb\r\nc").dedupe()).isEqualTo("a\r\nb\nc\n");
  }

  @Test
  void dedupeKeepsTheFirstBlankLine() throws IOException {
    assertThat(with().of("a\n\nb\n\n").dedupe()).isEqualTo("a\n\nb\n");
    assertThat(with("--keys=long").of("1\n\n01\n\n2\n").dedupe()).isEqualTo("1\n\n2\n");
  }

  @Test
  void checkSkipsBlankLinesEvenWhenInverted() throws IOException {
    BloomFilter<byte[]> filter = with().of("a\n").build();
    assertThat(with("-v").of("a\n\nb\n").check(filter)).isEqualTo("b\n");
  }

  @Property(seed = "20", tries = 200)
  void dedupeAgreesWithASetHoweverTheInputArrives(
      @ForAll List<@Chars({'a', 'b', ' ', 'é'}) @StringLength(max = 12) String> lines,
      @ForAll @IntRange(min = 1, max = 20) int step)
      throws IOException {
    String text = lines.stream().map(line -> line + "\n").collect(joining());
    assertThat(with().of(trickle(text.getBytes(UTF_8), step)).dedupe())
        .isEqualTo(new LinkedHashSet<>(lines).stream().map(line -> line + "\n").collect(joining()));
  }

  @Test
  void linesSpanBuffersAndBatches() throws IOException {
    Random random = new Random(1);
    List<String> lines =
        IntStream.range(0, 50_000)
            .mapToObj(i -> i + "x".repeat(i % 20_000 == 7 ? 700_000 : random.nextInt(9)))
            .toList();
    assertThat(with().of(String.join("\r\n", lines)).keys()).isEqualTo(lines);
  }

  @Test
  void filesAreReadInOrderAndDoNotRunTogether() throws IOException {
    Path first = Files.writeString(folder.resolve("first"), "a");
    Path last = Files.writeString(folder.resolve("last"), "\uFEFFc");
    assertThat(with(first, "-", last).of("b").keys()).containsExactly("a", "b", "c");
  }

  @Test
  void aMissingFileIsRefusedBeforeAnyRowIsRead() {
    Reading reading = with("-", folder.resolve("gone")).of("a\n");
    assertThatThrownBy(reading::dedupe).hasMessageEndingWith("gone: no such file");
    assertThat(reading.out.size()).isZero();
    assertThatThrownBy(with(folder)::keys).hasMessageEndingWith(": is a directory");
  }

  @Test
  void aLinePastTheLimitIsRefusedWithoutReadingOn() {
    Reading reading = with().of(endless("a\n", 'x'));
    assertThatThrownBy(reading::dedupe)
        .hasMessage("standard input, line 2: longer than the limit of 64 MiB");
    assertThat(reading.out.toString(UTF_8)).isEqualTo("a\n");
  }

  @Test
  void recordsMayEndInNul() throws IOException {
    assertThat(with("-z").of("a\nb\0c\r\0a\nb\0c").dedupe()).isEqualTo("a\nb\0c\r\0c\0");
    assertThat(with("-z", "-k", "a").check(with().of("a").build())).isEqualTo("a\0");
  }

  @Test
  void aPatternTakesItsFirstGroupAndLinesStayWhole() throws IOException {
    String log = "1 user=ann x\n2 user=żółw\r\n\nstart\n3 user=ann\n";
    Reading reading = with("--match=user=(\\S+)").of(log);
    assertThat(reading.dedupe()).isEqualTo("1 user=ann x\n2 user=żółw\r\n\nstart\n");
    assertThat(reading.warnings).singleElement().asString().contains("1 record", "line 4");
    assertThat(with("--match=ż.").of(log).keys()).containsExactly("żó");
    assertThatThrownBy(with("--match=id=(.)").of(log)::keys).hasMessageContaining("finds nothing");
    assertThatThrownBy(with("--match=(").of(log)::keys).hasMessageContaining("Unclosed group");
    assertThatThrownBy(with("--match=(a|b)*c").of("ab".repeat(500_000))::keys)
        .hasMessageContaining("line 1: too long for --match");
  }

  @Test
  void aPatternKeepsBytesThatAreNotUtf8Apart() throws IOException {
    byte[] log = latin1("k=caf\u00e9\nk=caf\u00e8\n");
    Reading reading = with("--match=k=(.*)").of(log);
    reading.dedupe();
    assertThat(reading.out.toByteArray()).isEqualTo(log);
  }

  @Test
  void anArgumentIsOneKeyEvenIfEmpty() throws IOException {
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, 10, 1e-9);
    filter.addAll(List.of("", "é"));
    Reading reading = with("-k", "", "-k", "x", "-k", "é").of("é\n");
    assertThat(reading.check(filter)).isEqualTo("\né\n");
    assertThat(reading.selected).isEqualTo(2);
  }

  @Test
  void anInvalidEntryIsAnErrorUnlessSkipped() throws IOException {
    String list = "1\n\nx\n2\ny\n";
    assertThatThrownBy(with("--keys=long").of(list)::keys)
        .hasMessageStartingWith("standard input, line 3: \"x\" is not a whole number")
        .hasMessageContaining("--skip-invalid");
    Reading skipping = with("--keys=long", "--skip-invalid").of(list);
    assertThat(skipping.keys()).hasSize(2);
    assertThat(skipping.warnings).singleElement().asString().contains("skipped 2", "line 3");
  }

  @Test
  void aListWithEntriesButNoValidOneIsAnError() throws IOException {
    assertThatThrownBy(with("--keys=ip", "--skip-invalid").of("<html>\n</html>\n")::keys)
        .hasMessageContainingAll("line 1", "<html>", "no entry of the list is a valid key");
    assertThat(with("--keys=ip", "--skip-invalid").of("# none today\n\n").keys()).isEmpty();
  }

  @Test
  void aFileThatGivesNoEntryIsReported() throws IOException {
    Path empty = Files.writeString(folder.resolve("empty"), "");
    Path page = Files.writeString(folder.resolve("page"), "<html>");
    Reading reading = with("--keys=long", "--skip-invalid", "-", empty, page).of("1\n");
    assertThat(reading.keys()).hasSize(1);
    assertThat(reading.warnings).last().asString().contains("2 files", empty.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--delimiter=;",
        "--header",
        "--no-quotes",
        "--comments",
        "--backslash-escapes",
        "--field=a -k a",
        "--match=a -k a",
        "--skip-invalid",
        "--encoding=latin1",
        "--encoding=latin1 -k a",
        "--column=1 -k a"
      })
  void anOptionWithoutEffectIsReported(String options) throws IOException {
    Reading reading = with((Object[]) options.split(" ")).of("\uFEFFa\n");
    assertThat(reading.keys()).containsExactly("a");
    assertThat(reading.warnings)
        .singleElement()
        .asString()
        .contains(options.split("=", -1)[0], "has no effect");
  }

  @Test
  void anInvalidKeyDoesNotMatchAndIsCounted() throws IOException {
    BloomFilter<byte[]> filter = with("--keys=long").of("1\n").build();
    Reading reading = with().of("x\n+1\n1.5\n");
    assertThat(reading.check(filter)).isEqualTo("+1\n");
    assertThat(reading.warnings).singleElement().asString().contains("2 invalid keys", "line 1");
    assertThat(with("-v").of("x\n1\n").check(filter)).isEqualTo("x\n");
  }

  @Test
  void dedupeLosesNoLineWithAnInvalidKey() throws IOException {
    Reading reading = with("--keys=long").of("x\n1\nx\n1\n");
    assertThat(reading.dedupe()).isEqualTo("x\n1\nx\n");
    assertThat(reading.warnings).singleElement().asString().startsWith("kept 2 lines");
  }
}
