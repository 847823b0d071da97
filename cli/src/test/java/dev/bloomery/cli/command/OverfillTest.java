package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.testing.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What build, add and merge refuse to do to a filter. */
class OverfillTest extends CommandFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "heap",
        "mapped",
        "--kind counting",
        "--kind spectral",
        "--format guava --keys long",
        "--format parquet --keys long"
      })
  void aRefusedAddLeavesTheFile(String home) throws IOException {
    if (home.equals("mapped")) {
      mapEveryFilter();
    }
    String format = home.startsWith("--format") ? home : "";
    run("build -o ~/f -p 1e-4 " + (home.startsWith("--") ? home : ""), lines(0, 1000)).ok();
    byte[] before = Files.readAllBytes(file("f"));
    run("add ~/f " + format, lines(1000, 20_000)).failsSaying("nothing was changed", "--overfill");
    assertThat(file("f")).hasBinaryContent(before);
    run("add ~/f " + format, lines(0, 1000).repeat(3)).ok();
    run("add --overfill ~/f " + format, lines(1000, 20_000)).warnsSaying("over its capacity");
    assertThat(run("check -c ~/f " + format, lines(0, 20_000)).out()).isEqualTo("20000\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLimitIsTwiceTheRateOrOneInAMillion(boolean mapped) {
    if (mapped) {
      mapEveryFilter();
    }
    run("build -o ~/loose -p 1%", lines(0, 10_000)).ok();
    run("add ~/loose", lines(10_000, 12_500)).failsSaying("--overfill");
    run("add ~/loose", lines(10_000, 11_000)).warnsSaying("over its capacity");
    run("build -o ~/tight", lines(0, 10_000)).ok();
    run("add ~/tight", lines(10_000, 17_000)).failsSaying("--overfill");
    run("add ~/tight", lines(10_000, 13_000)).warnsSaying("over its capacity");
    assertThat(info("~/tight").get("current_rate").getAsDouble()).isBetween(2e-9, 1e-6);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "counting"})
  void buildAndMergeRefuseToo(String kind) {
    String size = " -n 1000 --kind " + kind;
    run("build -o ~/f" + size, lines(0, 2000)).failsSaying("--overfill");
    run("build -o ~/a" + size, lines(0, 1000)).ok();
    run("build -o ~/b" + size, lines(1000, 2000)).ok();
    run("merge -o ~/f ~/a ~/b").failsSaying("--overfill");
    assertThat(file("f")).doesNotExist();
    run("merge --overfill -o ~/f ~/a ~/b").warnsSaying("over its capacity");
  }

  @Test
  void aFaultInTheInputLeavesAMappedFilter() throws IOException {
    mapEveryFilter();
    run("build -o ~/f -n 100k --keys long").ok();
    byte[] before = Files.readAllBytes(file("f"));
    run("add ~/f", lines(0, 20_000) + "x\n").failsSaying("line 20001");
    assertThat(file("f")).hasBinaryContent(before);
  }

  @Test
  void aRefusedChangeLeavesAFilterInRedis() {
    try (RedisServer server = RedisServer.start()) {
      String base = "redis://" + RedisServer.HOST + ":" + server.port() + "/";
      for (String kind : new String[] {"bloom", "window --window 1h", "counting"}) {
        String url = base + kind.charAt(0);
        run("build --keys long -n 1000 --kind " + kind + " -o " + url, lines(0, 900)).ok();
        run("add " + url, lines(900, 5000)).failsSaying("nothing was changed");
        run("add " + url, "901\nx\n").failsSaying("line 2");
        assertThat(run("check " + url, lines(0, 5000)).ok()).isEqualTo(lines(0, 900));
      }
      run("remove " + base + "c", "1\nx\n").failsSaying("line 2");
      run("check " + base + "c -k 1").ok();
      run("build --keys long -n 1000 -o ~/more", lines(1000, 2000)).ok();
      run("merge --force -o " + base + "b ~/more " + base + "b").failsSaying("--overfill");
      run("build --force -o " + base + "b").failsSaying("no entry");
      assertThat(run("check " + base + "b", lines(0, 5000)).ok()).isEqualTo(lines(0, 900));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-n 10",
        "--kind ribbon",
        "--kind fuse",
        "--kind bitmap",
        "--format go --keys long"
      })
  void inputWithNoEntryReplacesOnlyAnEmptyFilter(String options) throws IOException {
    String build = "build --force -o ~/f " + options;
    run(build, "1\n").ok();
    byte[] before = Files.readAllBytes(file("f"));
    run(build).failsSaying("no entry", "/dev/null");
    run(build, "\n\n").failsSaying("no entry");
    assertThat(run(build + " " + Files.createFile(file("empty"))).exit()).isEqualTo(2);
    assertThat(file("f")).hasBinaryContent(before);
    run(build + " /dev/null").ok();
    assertThat(Files.readAllBytes(file("f"))).isNotEqualTo(before);
    run(build).ok();
  }
}
