package dev.bloomery.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CorpusStateTest extends ProcessFixture {
  private static final ExactCorpus CORPUS = new ExactCorpus(4000);
  private static final List<String> SHARDS = List.of("a", "b.gz", "c");
  private static final String ALL = " ~/a ~/b.gz ~/c";

  private static String dedupe(String name) {
    return "dedupe --field text --ngrams 13 --state ~/%s.bloom --output-dir ~/%s "
        .formatted(name, name);
  }

  @BeforeEach
  void writeShards() throws IOException {
    Files.writeString(file("a"), CORPUS.records(0, 300) + "\n");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file("b.gz")))) {
      out.write(CORPUS.records(300, 3700).getBytes(UTF_8));
    }
    Files.writeString(file("c"), "\n" + CORPUS.records(3700, 4000));
  }

  private void assertSame(String one, String other) {
    assertThat(file(one + ".bloom")).hasSameBinaryContentAs(file(other + ".bloom"));
    assertThat(file(one).toFile().list()).containsExactlyInAnyOrderElementsOf(SHARDS);
    for (String shard : SHARDS) {
      assertThat(file(one).resolve(shard)).hasSameBinaryContentAs(file(other).resolve(shard));
    }
  }

  @Test
  void outputAndStateAreTheSameOnAnyNumberOfThreads() throws Exception {
    for (int threads : new int[] {1, 7}) {
      String line = dedupe("on" + threads) + "-p 1e-9" + ALL;
      assertThat(finish(start(prepare(line, "-XX:ActiveProcessorCount=" + threads))).exit())
          .isZero();
    }
    assertSame("on1", "on7");
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file("on7/b.gz")))) {
      String middle = new String(in.readAllBytes(), UTF_8);
      assertThat(middle.length()).as("more than one gzip member").isGreaterThan(1 << 20);
      assertThat(Files.readString(file("on7/a")) + middle + Files.readString(file("on7/c")))
          .isEqualTo(CORPUS.deduplicate("both", 0.8));
    }
  }

  @Test
  void aKilledRunResumesToTheSameOutputAlsoIfItsFilterIsLargerThanTheHeap() throws Exception {
    String options = "-n 40M" + ALL;
    assertThat(run(dedupe("whole") + options).exit()).isZero();
    Process killed = start(prepare(dedupe("resumed") + options, "-Xmx40m"));
    while (killed.isAlive() && !Files.exists(file("resumed/a"))) {
      Thread.sleep(2);
    }
    killed.destroyForcibly().waitFor();
    assertThat(file("resumed/c")).doesNotExist();
    Result resumed = finish(start(prepare(dedupe("resumed") + options, "-Xmx40m")));
    assertThat(resumed.err()).contains("skipped 1 shard", "removed");
    assertSame("resumed", "whole");
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).noneMatch(file -> file.toString().contains(".work"));
    }
  }

  @Test
  void aRunThatFailedResumesOnceItsShardIsMended() throws IOException {
    String options = "-n 1M" + ALL;
    assertThat(run(dedupe("whole") + options).exit()).isZero();
    String good = Files.readString(file("c"));
    Files.writeString(file("c"), good + "{broken\n");
    run(dedupe("resumed") + options).failsSaying("c, line 302");
    assertThat(file("resumed/a")).exists();
    assertThat(file("resumed/c")).doesNotExist();
    Files.writeString(file("c"), good);
    assertThat(run(dedupe("resumed") + options).exit()).isZero();
    assertSame("resumed", "whole");
  }

  @Test
  void aRunThatWasKilledBetweenItsSaveAndItsMoveIsCompleted() throws IOException {
    run(dedupe("out") + "~/a");
    String output = Files.readString(file("out/a"));
    Files.move(
        file("out/a"), Files.createDirectory(file("out/.unfinished-out.bloom")).resolve("a"));
    assertThat(run(dedupe("out") + "~/a").err()).hasLineCount(1);
    assertThat(file("out/a")).hasContent(output);
  }

  @Test
  void laterRunsSkipOldShardsAndKeepTheirOutputs() throws IOException {
    run(dedupe("out") + "~/a");
    run(dedupe("out") + "~/b.gz");
    assertThat(run(dedupe("out") + ALL).err()).contains("skipped 2 shards", "of 300 documents");
    assertThat(CORPUS.deduplicate("both", 0.8))
        .startsWith(Files.readString(file("out/a")))
        .endsWith(Files.readString(file("out/c")));
    Files.delete(file("out/c"));
    assertThat(run(dedupe("out") + ALL).err()).contains("skipped 3", "found no output for 1");
    // Another shard of the same name and size is new, and must not replace the first one's output.
    Files.writeString(file("a"), Files.readString(file("a")).replace("\"id\": 150", "\"id\": 151"));
    run(dedupe("out") + "~/a").failsSaying("a exists");
  }

  @Test
  void aMisspeltFieldLeavesNoShardDone() {
    run(dedupe("out").replace("text", "txt") + "-n 1M" + ALL).failsSaying("txt");
    assertThat(file("out.bloom")).doesNotExist();
  }

  @Test
  void aPipeIsRememberedOnceItHasEnded() {
    String line = "dedupe --ngrams 5 -n 1k --state ~/s";
    assertThat(run(line, "a b c d e\n").out()).isEqualTo("a b c d e\n");
    assertThat(run(line, "a b c d e\nb c d e f\n").out()).isEqualTo("b c d e f\n");
  }

  @Test
  void aStateOfAnEarlierReleaseKnowsItsShardAndItsText() throws IOException {
    Files.copy(Path.of("src/test/resources/golden/ngrams-state.bloom"), file("s"));
    String line = "dedupe --ngrams 5 --state ~/s ~/old ~/new";
    Files.writeString(file("old"), "one two three four five, six\n");
    Files.writeString(file("new"), "three four five, six\nOne two three four five\n");
    Result result = run(line);
    assertThat(result.err()).contains("skipped 1 shard");
    assertThat(result.out()).isEqualTo("One two three four five\n");
  }

  @Test
  void emptyShardsAreFinishedTooAndTakeRoom() throws IOException {
    StringBuilder empties = new StringBuilder();
    for (int i = 0; i < 20; i++) {
      empties.append(" ~/").append(Files.createFile(file("empty" + i)).getFileName());
    }
    assertThat(run(dedupe("out") + "~/a" + empties).exit()).isZero();
    assertThat(file("out/empty7")).isEmptyFile();
    assertThat(run(dedupe("out") + "~/a" + empties).err()).contains("skipped 21 shards");
    run(dedupe("small") + "-n 100" + empties).failsSaying("is full");
  }

  @Test
  void aStateKeepsItsRuleAndItsSize() {
    run(dedupe("out") + "-n 30k ~/a");
    run(dedupe("out") + "--drop documents ~/c").failsSaying("made by dedupe --ngrams 13;");
    run(dedupe("out") + "-n 1M ~/c").failsSaying("capacity of 30,000");
    run(dedupe("out") + "~/b.gz").failsSaying("is full");
    assertThat(info("~/out.bloom").get("over_capacity").getAsBoolean()).isFalse();
    run("dedupe --state ~/plain", "a\n").ok();
    run("dedupe --state ~/plain --ngrams 13", "a\n").failsSaying("without --ngrams");
  }
}
