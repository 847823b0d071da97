package dev.bloomery.cli.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files in Bloom layout 0, which no new filter has unless it is planned like one of them. */
class FirstLayoutTest extends CommandFixture {
  @ParameterizedTest
  @ValueSource(strings = {"bloom", "counting", "spectral", "minimal-increase", "dynamic-count"})
  void mergesWithAPartThatIsPlannedLikeIt(String kind) throws IOException {
    copyGolden(kind);
    run("build -o ~/plain -n 5000 -p 0.01 --kind " + kind, keys(5000, 5100)).ok();
    run("merge -o ~/both ~/old ~/plain").failsSaying("layout 0", "--like");

    run("build -o ~/part --like ~/old", keys(5000, 5100)).ok();
    assertThat(run("merge -o ~/both ~/old ~/part").exit()).isZero();
    assertThat(run("check -c ~/both", keys(0, 5100)).out()).isEqualTo("5100\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bloom", "counting", "spectral", "scalable"})
  void takesAdds(String kind) throws IOException {
    copyGolden(kind);
    int end = kind.equals("scalable") ? 60_000 : 5100;
    assertThat(run("add ~/old", keys(5000, end)).exit()).isZero();
    assertThat(run("check -c ~/old", keys(0, end)).out()).isEqualTo(end + "\n");
  }

  @Test
  void isAStateForTheSameCapacityAndRate() throws IOException {
    copyGolden("bloom");
    run("build -o ~/state --like ~/old", keys(0, 100)).ok();
    assertThat(run("dedupe --state ~/state -n 5000 -p 0.01", keys(0, 200)).ok())
        .isEqualTo(keys(100, 200));
    assertThat(info("~/state").get("layout")).isEqualTo(info("~/old").get("layout"));
  }

  @Test
  void likeTakesTheKeyTypeAndSeedAndRefusesRivals() throws IOException {
    copyGolden("seeded-long");
    run("build -o ~/part --like ~/old", "01000\n").ok();
    assertThat(run("merge -o ~/both ~/old ~/part").exit()).isZero();
    assertThat(run("check -c ~/both", "0\n1000\n").out()).isEqualTo("2\n");
    run("build -o ~/other --like ~/old -n 7", "1\n").failsSaying("--like decides");
  }

  private void copyGolden(String name) throws IOException {
    Files.copy(Path.of("src/test/resources/golden/" + name + ".bloom"), file("old"));
  }

  private static String keys(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "key" + i + "\n").collect(joining());
  }
}
