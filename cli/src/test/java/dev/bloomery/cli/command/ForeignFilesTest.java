package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.cli.store.ForeignFormat;
import dev.bloomery.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ForeignFilesTest extends CommandFixture {
  private static final Path FIXTURES = Path.of("../../shared/fixtures");

  @ParameterizedTest
  @EnumSource(names = "BIP158", mode = EnumSource.Mode.EXCLUDE)
  void buildsExtendsAndMerges(ForeignFormat format) {
    String flag = " --format " + format;
    run("build -o ~/a -n 1000 --keys long" + flag, lines(0, 100)).ok();
    run("build -o ~/b -n 1000 --keys long" + flag, lines(100, 200)).ok();
    run("add ~/b --keys long" + flag, lines(200, 300)).ok();
    run("merge -o ~/c ~/a ~/b" + flag).ok();
    assertThat(run("check ~/c --keys long" + flag, lines(0, 400)).ok()).isEqualTo(lines(0, 300));
    assertThat(info("~/c" + flag).get("estimated_keys").getAsLong()).isBetween(280L, 320L);
    run("check ~/c -k 1")
        .failsSaying(
            "not a Bloomery file", "--format " + format.toString().replace("-v1", "") + " opens");
    run("build -o ~/fitted --keys text -p 1e-6" + flag, lines(0, 500)).ok();
    assertThat(run("check -c --keys text ~/fitted" + flag, lines(0, 600)).ok()).isEqualTo("500\n");
  }

  @Test
  void meetsTheRateUnlessACapacityAsksForTheirSizing() {
    String flags = " --format guava --keys long";
    run("build -p 1e-7 -o ~/ours" + flags, lines(0, 100)).ok();
    run("build -p 1e-7 -n 100 -o ~/theirs" + flags, lines(0, 100));
    assertThat(info("~/ours --format guava").get("current_rate").getAsDouble()).isLessThan(1.1e-7);
    assertThat(info("~/theirs --format guava").get("current_rate").getAsDouble())
        .isGreaterThan(1e-5);
    assertThat(run("check -c ~/ours" + flags, lines(100, 500_000)).out()).isEqualTo("0\n");
    assertThat(run("check -c ~/theirs" + flags, lines(100, 500_000)).out()).isNotEqualTo("0\n");
  }

  @Test
  void asksHowNumbersAndHashesAreStored() {
    run("build -o ~/f --format guava --keys long", lines(0, 100)).ok();
    for (String input : new String[] {lines(0, 100), "id\n1\n-2\n", "ab".repeat(20) + "\n"}) {
      for (String line : new String[] {"check ~/f", "check -v ~/f", "add ~/f", "build -o ~/g"}) {
        Result result = run(line + " --format guava", input);
        result.failsSaying("--keys long, int, hex or text");
        assertThat(result.out()).isEmpty();
      }
    }
    run("check ~/f --format guava --column 1", "id,x\n1,2\n3,4\n").failsSaying("--keys");
    run("check ~/f --format guava -k 7").failsSaying("--keys");
    run("build -o ~/words --format guava", "1\nword\n3\n").ok();
  }

  @Test
  void aBlockFilterIsBuiltOnceUnderItsBlockHash() {
    String flags = " --format bip158 --keys hex --block-hash " + "1f".repeat(32);
    run("build -o ~/f" + flags, "00ff\nabcd\n").ok();
    assertThat(run("check ~/f" + flags, "ABCD\n1234\n").ok()).isEqualTo("ABCD\n");
    assertThat(info("~/f --format bip158").get("estimated_keys").getAsLong()).isEqualTo(2);
    run("add ~/f -k 12" + flags).failsSaying("cannot take more keys");
  }

  @ParameterizedTest
  @CsvSource({
    "go, filter.bin, --format go, -n 600 -p 0.02",
    "go, filter.json, --format go-json, -n 600 -p 0.02",
    "guava64-longs, filter.bin, --format guava --keys long, -n 500 -p 0.02",
    "spark1, filter.bin, --format spark-v1, -n 600 -p 0.03",
    "spark2, filter.bin, --format spark, -n 700 -p 0.01",
    "parquet, filter.bin, --format parquet, -n 850 -p 0.02"
  })
  void agreesWithTheRealLibraries(String name, String filter, String flags, String size)
      throws IOException {
    Path fixture = FIXTURES.resolve(name);
    Prerequisites.require(Files.isDirectory(fixture), "the peers' files are missing");
    Files.copy(fixture.resolve(filter), file("theirs"));
    assertThat(run("check ~/theirs " + flags, Files.readString(fixture.resolve("probes.txt"))).ok())
        .isEqualTo(Files.readString(fixture.resolve("positives.txt")));
    run("build -o ~/ours " + flags + " " + size, Files.readString(fixture.resolve("members.txt")))
        .ok();
    assertThat(file("ours")).hasSameBinaryContentAs(file("theirs"));
  }
}
