package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.with;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.bloom.BloomFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExactCheckTest {
  private static final String INPUT = numbers(IntStream.range(0, 20_000));
  private static final String LISTED = numbers(IntStream.range(0, 20_000).filter(i -> i % 7 == 0));

  @TempDir Path folder;

  @Test
  void removesEveryFalsePositiveAndKeepsTheOrder() throws IOException {
    Path list = write(LISTED);
    BloomFilter<byte[]> filter = with(list).build(3000, 0.3);
    assertThat(with().of(INPUT).check(filter)).hasSizeGreaterThan(LISTED.length() + 10_000);

    Reading reading = with("--exact", list).of(INPUT + INPUT);
    assertThat(reading.check(filter)).isEqualTo(LISTED + LISTED);
    assertThat(reading.selected).isEqualTo(2 * LISTED.lines().count());
    assertThat(with("--exact", list, "-v").of(INPUT).check(filter))
        .isEqualTo(numbers(IntStream.range(0, 20_000).filter(i -> i % 7 != 0)));
    assertThat(with("--exact", "-", write(INPUT)).of(LISTED).check(filter)).isEqualTo(LISTED);
  }

  @Test
  void confirmsTheEntryOfABlocklistThatCoversAValue() throws IOException {
    Path list = write("# nets\n10.0.0.0/8\n2001:db8::/32\n");
    BloomFilter<byte[]> saturated = saturate(with("--keys=ip", list).build(1, 0.5));
    String input = "11.0.0.1\n10.9.8.7\nnonsense\n2001:DB8::1\n";
    assertThat(with().of(input).check(saturated)).isEqualTo("11.0.0.1\n10.9.8.7\n2001:DB8::1\n");
    assertThat(with("--exact", list).of(input).check(saturated))
        .isEqualTo("10.9.8.7\n2001:DB8::1\n");
    assertThat(with("--exact", list, "-v").of(input).check(saturated))
        .isEqualTo("11.0.0.1\nnonsense\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ann\\nname\\nbob | --keys=text",
        "name\\nann\\nbob | --keys=text",
        "Name;id\\nann;1\\nbob;2 | --keys=text",
        "id,who\\n1,ann\\n2,bob | --exact-column=who",
        "name,id\\nann\\nbob | --exact-column=0"
      })
  void theListNeedNotBeLaidOutLikeTheInput(String list, String option) throws IOException {
    BloomFilter<byte[]> saturated = saturate(with().build(1, 0.5));
    Reading reading = with("--column=name", "--exact", write(list.replace("\\n", "\n")), option);
    assertThat(reading.of("id,name\n1,bob\n2,cy\n3,ann\n").check(saturated))
        .isEqualTo("id,name\n1,bob\n3,ann\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[x]\\nann | --keys=text",
        "{\"name\":\"ann\"} | --keys=text",
        "[\"ann\"] | --exact-field=.",
        "id,who\\n1,ann | --exact-column=who"
      })
  void theListOfJsonInputMayBeLinesJsonOrATable(String list, String option) throws IOException {
    Reading reading = with("--field=name", "--exact", write(list.replace("\\n", "\n")), option);
    assertThat(
            reading
                .of("{\"name\":\"cy\"}\n{\"name\":\"ann\"}\n")
                .check(saturate(with().build(1, 0.5))))
        .isEqualTo("{\"name\":\"ann\"}\n");
  }

  @Test
  void aPlainListKeepsItsFirstLineWhenTheColumnIsANumber() throws IOException {
    Path list = write("ann\nbob\n");
    assertThat(with("--column=1", "--exact", list).of("name,id\nann,1\n").check(with(list).build()))
        .isEqualTo("name,id\nann,1\n");
  }

  @Test
  void anotherListOrANewerOneIsRefused() throws IOException {
    BloomFilter<byte[]> filter = with().of("a\nb\n").build();
    Reading wrong = with("--exact", write("1,a\n2,b\n")).of("a\n");
    assertThatThrownBy(() -> wrong.check(filter))
        .hasMessageContainingAll("2 of the list's 2 entries", "--exact-column");
    Reading newer = with("--exact", write("a\nb\nc\n")).of("a\n");
    assertThatThrownBy(() -> newer.check(filter)).hasMessageContainingAll("line 3", "rebuild");
    Reading headed = with("--exact", write("letter,n\na,1\nb,2\n"), "--exact-column=1");
    assertThat(headed.of("a\nletter\n").check(filter)).isEqualTo("a\n");
    assertThatThrownBy(() -> with("--exact", "-").check(filter)).hasMessageContaining("both");
  }

  /** Fills a filter until it says yes to everything, which leaves all the work to the list. */
  private static BloomFilter<byte[]> saturate(BloomFilter<byte[]> filter) {
    new Random(1).longs(100_000).forEach(filter::addHash);
    return filter;
  }

  private static String numbers(IntStream numbers) {
    return numbers.mapToObj(i -> i + "\n").collect(joining());
  }

  private Path write(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "list", ""), text);
  }
}
