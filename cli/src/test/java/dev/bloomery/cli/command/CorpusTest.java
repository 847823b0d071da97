package dev.bloomery.cli.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.cli.units.Show;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorpusTest extends CommandFixture {
  private static final String DEDUPE = "dedupe --field text --ngrams 13 ";
  private static final int DOCUMENTS = 2500;
  private static final ExactCorpus CORPUS = new ExactCorpus(DOCUMENTS);

  private static String words(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "w" + i).collect(joining(" "));
  }

  private static String record(String text) {
    return "{\"text\":\"" + text + "\"}\n";
  }

  private Result dedupe(String options, String input) throws IOException {
    Files.writeString(file("in"), input);
    return run("dedupe --ngrams 13 " + options + " ~/in");
  }

  @ParameterizedTest
  @CsvSource({"both,0.8", "paragraphs,0.8", "documents,0.8", "both,0.3", "both,0"})
  void removesWhatAnExactSetWould(String drop, String share) throws IOException {
    String all = CORPUS.records(0, DOCUMENTS);
    String expected = CORPUS.deduplicate(drop, Double.parseDouble(share));
    assertThat(expected.length()).isBetween(all.length() / 10, all.length() * 19 / 20);
    Result result = dedupe("--field text -p 1e-9 --drop " + drop + " --overlap " + share, all);
    assertThat(result.out().lines().toList()).isEqualTo(expected.lines().toList());
    assertThat(result.err())
        .contains("removed " + Show.count(DOCUMENTS - expected.lines().count()) + " of 2,500");
  }

  @Test
  void aFullFilterAtTheDefaultRateRemovesAlmostNothingMore() {
    String expected = CORPUS.deduplicate("both", 0.8);
    Result result = run(DEDUPE + "-n 160k", CORPUS.records(0, DOCUMENTS));
    assertThat(result.out().length()).isBetween(expected.length() * 998 / 1000, expected.length());
  }

  @Test
  void aPipeNeedsNoSize() {
    assertThat(run(DEDUPE, CORPUS.records(0, DOCUMENTS)).out())
        .isEqualTo(CORPUS.deduplicate("both", 0.8));
  }

  @Test
  void aFilterThatIsTooSmallStopsTheRunBeforeItDropsNewText() {
    Result result = run(DEDUPE + "-n 60k -p 1e-9", CORPUS.records(0, DOCUMENTS));
    result.failsSaying("full at its capacity of 60,000 n-grams", "larger -n");
    assertThat(CORPUS.deduplicate("both", 0.8)).startsWith(result.out());
  }

  @Test
  void theFirstPassSizesTheFilterForDistinctNgrams() throws IOException {
    String text =
        IntStream.range(0, 1200)
            .mapToObj(i -> record(words(1012 * i, 1012 * i + 1012)))
            .collect(joining());
    assertThat(dedupe("--field text --state ~/s", text + text).out()).isEqualTo(text);
    assertThat(info("~/s").get("capacity").getAsLong()).isBetween(1_200_000L, 1_260_000L);
  }

  @Test
  void theSummaryCountsDocumentsParagraphsAndBytes() throws IOException {
    String old = "one two three four five";
    Result result =
        dedupe(
            "--field text --others ~/gone",
            record(old) + record(old) + record(old + "\\n\\n" + "a b c d e"));
    assertThat(result.out()).isEqualTo(record(old) + record("\\na b c d e"));
    assertThat(file("gone")).hasContent(record(old));
    assertThat(result.err())
        .isEqualTo(
            "bloomery: removed 1 of 3 documents, 2 of 4 paragraphs and 47 of 80 bytes of text (58.8%)\n");
  }

  @Test
  void annotateCutsNothingAndCountsInCharacters() throws IOException {
    String first = "{\"text\":\"" + words(0, 14) + "\"";
    String second = "{\"text\":\"\\u00e9😀\\n" + words(0, 14) + "\\n" + words(20, 40) + "\" ";
    String third = "{\"text\":[\"hi\",\"" + words(0, 14) + "\"]";
    Result result =
        dedupe("--field text --annotate", first + "}\n" + second + "} \r\n" + third + "}\n");
    assertThat(result.out())
        .isEqualTo(
            """
            %s,"repeats":{"drop":false,"ngrams":2,"seen":0,"spans":[]}}
            %s,"repeats":{"drop":false,"ngrams":10,"seen":2,"spans":[{"start":3,"end":49,"ngrams":2,"seen":2}]}} \r
            %s,"repeats":{"drop":true,"ngrams":2,"seen":2,"spans":[{"text":1,"start":0,"end":45,"ngrams":2,"seen":2}]}}
            """
                .formatted(first, second, third));
    assertThat(result.err()).startsWith("bloomery: marked 1 of 3 documents");
  }

  @Test
  void eachTurnOfAConversationIsCutInItsPlace() throws IOException {
    String turns = "{\"turns\":[{\"say\":\"%s\"},{\"say\":7},{\"say\":\"%s\"}]}\n";
    String old = words(0, 6);
    String first = turns.formatted(old, "ok");
    assertThat(
            dedupe(
                    "--field turns.say",
                    first + turns.formatted(words(10, 40) + "\\n" + old, old + "\\nbye"))
                .out())
        .isEqualTo(first + turns.formatted(words(10, 40) + "\\n", "bye"));
  }

  @Test
  void linesRecordsAndTablesAreDocumentsToo() throws IOException {
    String old = words(0, 30);
    String other = words(40, 70);
    assertThat(dedupe("", old + "\n\nhi\n\nhi\n" + old + " more\n").out())
        .isEqualTo(old + "\n\nhi\n\nhi\n");
    assertThat(dedupe("-z", old + "\0hi\n" + old + "\n" + other + "\0").out())
        .isEqualTo(old + "\0hi\n" + other + "\0");
    String table = "id,text\n1,\"" + old + "\"\n";
    assertThat(
            dedupe(
                    "--column text --drop documents",
                    table + "2,\"" + old.replace(' ', '\n') + "\"\n")
                .out())
        .isEqualTo(table);
  }

  @Test
  void brokenJsonIsAnErrorWithItsPlace() throws IOException {
    dedupe("--field text", record("a") + record("b") + "{\"text\":\"c\n")
        .failsSaying("in, line 3", "broken JSON");
    dedupe("--field text", "[\n" + record("a") + "]\n").failsSaying("not JSON Lines");
  }

  @ParameterizedTest
  @CsvSource({"dedupe --ngrams 3", "build -o ~/other --ngrams 3", "check ~/t"})
  void jsonWithoutItsFieldIsRefusedAndTextThatLooksLikeItIsNot(String line) {
    run("build -o ~/t --ngrams 3", "a b c\n").ok();
    for (String json : List.of(record("x\\na b c"), "[\n" + record("a") + "]", "[{ \"a\" : 1}]")) {
      run(line, json).failsSaying("is JSON", "--field text");
    }
    assertThat(run(line, "{\"a\", b} c\n" + record("a b c")).exit()).isZero();
  }

  @Test
  void halfAnEmojiChangesNoCountOfHits() {
    String text = record("a b \\ud83d c");
    run("build -o ~/t --field text --ngrams 3", text).ok();
    assertThat(run("check ~/t --field text", text).out()).isEqualTo(text);
    assertThat(run("check ~/t --field text --hits 2", text).out()).isEmpty();
    run("dedupe --field text --ngrams 3 --state ~/s", text);
    assertThat(run("check ~/s -c --field text", text).out()).isEqualTo("1\n");
  }

  @Test
  void aFilterOfNgramsSaysSoAndMergesWithItsLike() {
    run("build -o ~/a --ngrams 3 -n 1k", "a b c\n").ok();
    run("build -o ~/b --ngrams 3 -n 1k", "d e f\n").ok();
    run("merge -o ~/t ~/a ~/b").ok();
    assertThat(info("~/t").get("keys").getAsString()).isEqualTo("n-grams");
    assertThat(run("check ~/t", "A b c\nb c d\nd e f\n").out()).isEqualTo("A b c\nd e f\n");
    run("add ~/t", "g h i\n").failsSaying("holds n-grams");
  }

  @Test
  void theSampleGivesWhatTheManualShows() throws IOException {
    String manual = Files.readString(Path.of("../docs/corpora.md"));
    String shards = " ../samples/corpus/a.jsonl ../samples/corpus/b.jsonl";
    run("build -o ~/t --field question --ngrams 13 ../samples/questions.jsonl").ok();
    assertThat(manual)
        .contains("\n# " + run(DEDUPE + "--output-dir ~/clean" + shards).err())
        .contains("\n# " + run("check ~/t -v --field text ~/clean/a.jsonl ~/clean/b.jsonl").err());
    String second = run(DEDUPE + "--annotate" + shards).out().lines().toList().get(1);
    assertThat(manual).contains(second.substring(second.indexOf("\"repeats\"")));
  }

  @Test
  void testItemsAreFoundWhateverTheirCasePunctuationAndLines() throws IOException {
    StringBuilder items = new StringBuilder("{\"question\":\"Why not?\"}\n");
    StringBuilder leaked = new StringBuilder();
    for (int i = 0; i < 400; i++) {
      String item = words(100 * i, 100 * i + 13 + i % 2);
      items.append("{\"question\":\"").append(item).append("?\"}\n");
      leaked.append(
          record(
              "Quiz: "
                  + item.toUpperCase(Locale.ROOT).replace(" ", i % 3 == 0 ? ",\\n" : " - ")
                  + " End"));
    }
    run("build -o ~/t --field question --ngrams 13", items.toString())
        .warnsSaying("1 of 401 items", "fewer than 13 words", "line 1");
    String clean = CORPUS.records(0, DOCUMENTS);
    Files.writeString(file("in"), leaked + clean);
    Result result = run("check ~/t -v --field text --others ~/leaked --output-dir ~/out ~/in");
    assertThat(file("leaked")).hasContent(leaked.toString());
    assertThat(Files.readString(file("out/in"))).isEqualTo(clean);
    assertThat(result.err())
        .contains("400 of 2,900 documents matched", "1e-9")
        .contains("at most 8.78e-8");
    assertThat(run("check ~/t -c --hits 2 --field text ~/in").out()).isEqualTo("200\n");
    assertThat(run("check ~/t -c --hits 3 --field text ~/in").exit()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"--kind ribbon", "--kind cuckoo -p 1e-6", "--seed random -n 1k"})
  void testItemsGoIntoOtherKindsAndSeeds(String options) {
    run("build -o ~/t --ngrams 3 " + options, "a b c d\n").ok();
    assertThat(run("check ~/t", "x B c d\na b d\n").out()).isEqualTo("x B c d\n");
  }

  @Test
  void planAnswersForAnySizeOfCorpus() {
    assertThat(run("plan --ngrams 13 -n 2e10").ok()).contains("24.5 GiB").doesNotContain("plit");
    assertThat(run("plan --ngrams 13 -n 2e12").ok()).contains("3 filters", "2.39 TiB", "10 groups");
    assertThat(run("plan -n 2e12 -p 1%").ok()).contains("3 filters", "2.39 TiB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dedupe --ngrams 0                                 | 1 to 100
          dedupe --annotate                                 | needs --ngrams
          dedupe --ngrams 13 --annotate                     | needs --field
          dedupe --ngrams 13 --overlap 80                   | 0.8 or 80%
          dedupe --ngrams 13 --drop lines                   | both, paragraphs or documents
          dedupe --ngrams 13 --exact                        | --exact
          dedupe --ngrams 13 --keys url                     | leave out --keys
          dedupe --ngrams 13 --field a --field b            | one --field
          dedupe --ngrams 13 --column text                  | --drop documents
          dedupe --ngrams 13 --state ~/s --others ~/o       | --others
          build -o ~/f --ngrams 13 --format guava           | --format
          build -o ~/f --ngrams 13 --kind bitmap            | leave out --kind
          plan --ngrams 13                                  | -n
          """)
  void aMistakeGetsOneLineAndLeavesNothing(String line, String message) {
    run(line).failsSaying(message);
    assertThat(folder).isEmptyDirectory();
  }
}
