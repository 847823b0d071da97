package dev.bloomery.cli.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.FilterKind;
import dev.bloomery.file.FilterFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/**
 * Files that released versions wrote, which must open and answer alike for ever. If this fails,
 * mend the code: rewriting a file would hide false negatives in users' filters.
 */
class GoldenFilesTest extends CommandFixture {
  private static final String GOLDEN = "src/test/resources/golden/";
  private static final int OTHERS = 10_000;

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(files = GOLDEN + "index.tsv", delimiter = '\t', numLinesToSkip = 1)
  void answersAsWhenItWasWritten(String name, String pattern, int members, int falsePositives) {
    assertAnswers(GOLDEN + name, pattern, members, falsePositives);
  }

  @Test
  void packedFilesAndDeltasUnpack() {
    run("unpack " + GOLDEN + "segments.packed -o ~/old").ok();
    assertAnswers("~/old", "key%d", 100, 0);
    run("unpack " + GOLDEN + "segments.delta --base ~/old -o ~/new").ok();
    assertAnswers("~/new", "key%d", 200, 0);
    run("unpack " + GOLDEN + "salted-segments.packed -o ~/salted").ok();
    assertAnswers("~/salted", "key%d", 100, 0);
  }

  @Test
  void everyKindHasOne() throws IOException {
    Set<FilterKind> kinds = EnumSet.noneOf(FilterKind.class);
    try (Stream<Path> files = Files.list(Path.of(GOLDEN))) {
      for (Path file : files.filter(path -> !path.endsWith("index.tsv")).toList()) {
        kinds.add(FilterFiles.verify(file).kind());
      }
    }
    assertThat(kinds).containsExactly(FilterKind.values());
  }

  private void assertAnswers(String filter, String pattern, int members, int falsePositives) {
    String columns = pattern.contains(",") ? " --no-header --column 1 --column 2" : "";
    String check = "check -c " + filter + columns;
    assertThat(run(check, keys(pattern, 0, members)).ok()).isEqualTo(members + "\n");
    assertThat(run(check, keys(pattern, members, members + OTHERS)).out())
        .isEqualTo(falsePositives + "\n");
  }

  private static String keys(String pattern, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> String.format(Locale.ROOT, pattern, i) + "\n")
        .collect(joining());
  }
}
