package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With cores to spare, {@code dedupe} looks keys up ahead of their turn. */
class ManyCoresTest extends ProcessFixture {
  @ParameterizedTest
  @ValueSource(strings = {"dedupe ~/in", "dedupe -n 1M ~/in", "dedupe --window 1h ~/in"})
  void printsEachLineOnceAndInOrder(String line) throws Exception {
    List<String> lines =
        new SplittableRandom(7).ints(600_000, 0, 300_000).mapToObj(i -> "line " + i).toList();
    Files.write(file("in"), lines);
    ProcessBuilder builder = prepare(line, "-XX:ActiveProcessorCount=6");
    finish(start(builder.redirectOutput(file("out").toFile()))).ok();
    assertThat(Files.readAllLines(file("out"))).isEqualTo(lines.stream().distinct().toList());
  }
}
