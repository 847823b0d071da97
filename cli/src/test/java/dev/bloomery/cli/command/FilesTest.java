package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.cli.units.Show;
import dev.bloomery.file.FilterFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest extends CommandFixture {
  @Test
  void checkExitsLikeGrep() {
    run("build -o ~/f", "a\n@b\n").ok();
    assertThat(run("check ~/f -k a -k z -k @b")).isEqualTo(new Result(0, "a\n@b\n", ""));
    assertThat(run("check -k @b ~/f")).isEqualTo(new Result(0, "@b\n", ""));
    assertThat(run("check ~/f -k z")).isEqualTo(new Result(1, "", ""));
    assertThat(run("check -vc ~/f", "a\n")).isEqualTo(new Result(1, "0\n", ""));
    run("check ~/missing -k a").failsSaying("missing: no such file");
  }

  @Test
  void sizesAFilterToItsDistinctKeys() {
    run("build -o ~/once", lines(0, 20_000)).ok();
    assertThat(info("~/once").get("capacity").getAsLong()).isEqualTo(20_000);
    run("build -o ~/often", lines(0, 20_000).repeat(5)).ok();
    assertThat(info("~/often").get("capacity").getAsLong()).isBetween(20_000L, 21_000L);
  }

  @Test
  void overwritesOnlyWithForce() {
    run("build -o ~/f -n 10", "a\n").ok();
    run("build -o ~/g -n 10", "b\n").ok();
    run("pack ~/g -o ~/p").ok();
    for (String line :
        List.of(
            "build -o ~/f",
            "merge -o ~/f ~/g ~/g",
            "copy ~/g ~/f",
            "pack ~/g -o ~/f",
            "unpack ~/p -o ~/f")) {
      run(line).failsSaying("already exists", "--force");
    }
    run("merge --force -o ~/f ~/f ~/g").ok();
    assertThat(run("check ~/f", "a\nb\nc\n").ok()).isEqualTo("a\nb\n");
  }

  @Test
  void badInputLeavesTheOldFilter() {
    run("build -o ~/f -n 10 --keys long", "1\n").ok();
    run("build -o ~/f --force --keys long", "2\nx\n").failsSaying("line 2");
    run("add ~/f", "3\nx\n").failsSaying("line 2");
    assertThat(run("check ~/f", lines(0, 5)).ok()).isEqualTo("1\n");
    assertThat(folder.toFile().list()).containsExactly("f");
  }

  @Test
  void sharesFilesWithTheLibrary() throws IOException {
    LongBloomFilter ids = BloomFilter.ofLongs(1000, 1e-9);
    ids.addAll(IntStream.range(0, 1000).asLongStream().toArray());
    ids.metadata().put("from", "a \"test\"");
    ids.save(file("ids"));
    assertThat(run("check -c ~/ids", lines(0, 2000)).ok()).isEqualTo("1000\n");
    run("check ~/ids --keys text -k 1").failsSaying("long", "text");
    assertThat(info("~/ids").getAsJsonObject("metadata").get("from").getAsString())
        .isEqualTo("a \"test\"");
    run("build -o ~/words", "żółw\n").ok();
    assertThat(BloomFilter.load(file("words"), Keys.STRING).mightContain("żółw")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "d-left", "cuckoo", "fuse", "ribbon"})
  void aBlocklistShowsTheRateOfAWholeLookup(String kind) throws IOException {
    run("build -o ~/f --keys ip --kind " + kind, "# ranges\n192.0.2.0/25\n").ok();
    assertThat(run("check ~/f", "192.0.2.7\n192.0.2.200\n").ok()).isEqualTo("192.0.2.7\n");
    assertThat(info("~/f").get("rate").getAsDouble()).isEqualTo(1e-9);
    assertThat(FilterFiles.readHeader(file("f")).rate()).isLessThan(1e-10);
  }

  @Test
  void mergingSaysWhatMustBeEqual() {
    run("build -o ~/a -n 1000").ok();
    run("build -o ~/b -n 2000").ok();
    run("build -o ~/c -n 1000 --kind counting").ok();
    run("merge -o ~/x ~/a ~/b").failsSaying("1000 and 2000", "equal -n and -p");
    run("merge -o ~/x ~/a ~/c").failsSaying("bloom and counting");
  }

  @Test
  void aSeedChangesTheBitsAndIsNeverShown() {
    run("build -o ~/a -n 100 --seed 987654321", "a\n").ok();
    run("build -o ~/b -n 100 --seed random", "a\n").ok();
    run("check ~/b -k a").ok();
    run("merge -o ~/c ~/a ~/b").failsSaying("differ in seed");
    assertThat(run("info ~/a").ok()).containsPattern("private seed +yes").doesNotContain("987");
  }

  @Test
  void warnsOfTheRealRateOverCapacity() {
    Result built = run("build --overfill -o ~/f -n 1000 -p 1%", lines(0, 3000));
    double rate = info("~/f").get("current_rate").getAsDouble();
    built.warnsSaying("over its capacity of 1,000 keys", Show.rate(rate));
    Result checked = run("check -c ~/f", lines(10_000, 30_000));
    checked.warnsSaying("f: the filter is over its capacity", Show.rate(rate));
    int hits = Integer.parseInt(checked.out().strip());
    assertThat(hits / 20_000.0).isBetween(0.8 * rate, 1.2 * rate);
  }

  @Test
  void checkTellsAnOverfullMappedFilterFromAFullOne() {
    mapEveryFilter();
    run("build -o ~/f -n 100k", lines(0, 100_000)).ok();
    run("check ~/f -k 1").ok();
    run("add ~/f", lines(100_000, 108_000)).warnsSaying("over its capacity");
    run("check ~/f -k 1").warnsSaying("over its capacity of 100,000 keys");
  }

  @Test
  void anErrorPageLeavesTheOldBlocklist() {
    run("build -o ~/f --keys domain", "ads.example\n").ok();
    run("build -o ~/f --keys domain --force --skip-invalid", "<html>\n<h1>502 Bad Gateway</h1>\n")
        .failsSaying("valid");
    run("check ~/f -k ads.example").ok();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "build --force -o ~/f ~/link",
        "add ~/f ~/f",
        "remove ~/f ~/link",
        "dedupe --state ~/link ~/f",
        "pack ~/f --since ~/f --force -o ~/f"
      })
  void neverWritesOverItsInput(String line) throws IOException {
    run("build -o ~/f -n 10", "a\n").ok();
    byte[] before = Files.readAllBytes(file("f"));
    Files.createSymbolicLink(file("link"), file("f"));
    run(line).failsSaying("is read by this command", "another file");
    assertThat(file("f")).hasBinaryContent(before);
  }

  @Test
  void aMappedFileEndsUpLikeOneOnTheHeap() throws IOException {
    run("build -o ~/heap -n 100k", lines(0, 100)).ok();
    run("copy ~/heap ~/mapped").ok();
    run("add ~/heap", lines(100, 200)).ok();
    mapEveryFilter();
    run("add ~/mapped", lines(100, 200)).ok();
    assertThat(file("mapped")).hasSameBinaryContentAs(file("heap"));
    assertThat(run("check ~/mapped", lines(0, 300)).ok()).isEqualTo(lines(0, 200));
    damage("mapped");
    for (String line :
        List.of(
            "check ~/mapped",
            "check ~/mapped -k 1",
            "info ~/mapped",
            "copy ~/mapped ~/copy",
            "add ~/mapped",
            "dedupe --state ~/mapped")) {
      Result result = run(line, "1000\n");
      result.failsSaying("damaged");
      assertThat(result.out()).isEmpty();
    }
    run("check --no-verify ~/mapped -k 1").ok();
  }

  @Test
  void aBusyFileCanBeReadButNotWritten() throws IOException {
    environment.put("BLOOMERY_LOCK_WAIT", "50ms");
    try (MappedBloomFilter<String> writer =
        MappedBloomFilter.create(file("f"), Keys.STRING, 1000, 1e-6)) {
      writer.add("a");
      run("add ~/f -k b").failsSaying("another writer");
      run("check ~/f", "a\n").warnsSaying("cannot be checked");
      assertThat(run("verify ~/f").out()).contains("checksum stale");
    }
  }

  @Test
  void packsWithinABudgetAndSendsChanges() throws IOException {
    run("build -o ~/v1 -n 10k --transmit 10kB", lines(0, 9900)).ok();
    run("copy ~/v1 ~/v2").ok();
    run("add ~/v2", lines(9900, 10_000)).ok();
    run("pack ~/v2 -o ~/whole").ok();
    run("pack ~/v2 --since ~/v1 -o ~/delta").ok();
    assertThat(Files.size(file("v2"))).isGreaterThan(15_000);
    assertThat(Files.size(file("whole"))).isLessThanOrEqualTo(10_000);
    assertThat(Files.size(file("delta"))).isLessThan(1000);
    run("unpack ~/whole -o ~/a").ok();
    run("unpack ~/delta --base ~/v1 -o ~/b").ok();
    assertThat(List.of(file("a"), file("b")))
        .allSatisfy(restored -> assertThat(restored).hasSameBinaryContentAs(file("v2")));
    assertThat(info("~/delta").get("delta").getAsBoolean()).isTrue();
    run("verify ~/delta").ok();
    run("unpack ~/delta -o ~/c").failsSaying("--base");
    run("unpack ~/delta --base ~/v2 -o ~/c").failsSaying("base");
    run("unpack ~/v1 -o ~/c").failsSaying("not a packed filter");
    run("check ~/whole -k 1").failsSaying("unpack");
  }
}
