package dev.bloomery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DedupeTest extends CommandFixture {
  @ParameterizedTest
  @ValueSource(strings = {"", "-n 50k", "--window 200k", "--window 1h", "--state ~/s -n 50k"})
  void keepsFirstOccurrencesInOrder(String options) {
    mapEveryFilter();
    List<String> rows =
        new Random(1).ints(100_000, 0, 40_000).mapToObj(i -> i == 7 ? "\n" : i + "\n").toList();
    assertThat(run("dedupe " + options, String.join("", rows)).ok())
        .isEqualTo(String.join("", new LinkedHashSet<>(rows)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-n 1000 -p 1e-6", "--window 1000", "--window 1h -n 1000"})
  void remembersAcrossRuns(String options) {
    run("dedupe --state ~/s " + options, lines(0, 100)).ok();
    assertThat(run("dedupe --state ~/s " + options, lines(50, 150)).ok())
        .isEqualTo(lines(100, 150));
    assertThat(run("dedupe --state ~/s", lines(0, 151)).ok()).isEqualTo("150\n");
  }

  @Test
  void refusesOptionsThatTheStateCannotKeep() {
    run("dedupe --state ~/s -n 1000 -p 1%").ok();
    run("dedupe --state ~/s -n 2000").failsSaying("1,000", "2,000");
    run("dedupe --state ~/s -p 1e-6").failsSaying("0.01", "1e-6");
    run("dedupe --state ~/s --window 10").failsSaying("no window");
  }

  @Test
  void aWindowForgets() {
    String input = "a\nb\na\n" + lines(0, 100) + "a\n";
    assertThat(run("dedupe --window 10", input).ok()).isEqualTo("a\nb\n" + lines(0, 100) + "a\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-n 100",
        "-n 100 --window 1h",
        "-n 100 --window 1h --state ~/s",
        "-n 100 --exact ~/in"
      })
  void growsPastTheCapacityThatItStartsWith(String options) throws IOException {
    String input = lines(0, 100_000);
    Files.writeString(file("in"), input + input);
    assertThat(run("dedupe -p 1e-11 " + options, input + input).ok()).isEqualTo(input);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFullStateStopsTheRunBeforeALineIsLost(boolean mapped) {
    if (mapped) {
      mapEveryFilter();
    }
    String input = lines(0, 100_000);
    run("dedupe --state ~/s -n 1000", lines(0, 600)).ok();
    run("dedupe --state ~/s", lines(0, 1000)).ok();
    Result full = run("dedupe --state ~/s", input);
    int held = 1000 + (int) full.out().lines().count();
    full.failsSaying("line " + (held + 1), "is full", "check -v");
    assertThat(full.out()).isEqualTo(lines(1000, held));
    assertThat(info("~/s").get("current_rate").getAsDouble()).isLessThan(1.2e-9);
    assertThat(run("dedupe --state ~/s --repeats", lines(0, held)).ok()).isEqualTo(lines(0, held));
    String rest = run("check -v ~/s", input).out();
    assertThat(run("dedupe --state ~/next", rest).ok()).isEqualTo(lines(held, 100_000));
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.3", "1%", "1e-9"})
  void aStateTakesItsWholeCapacityOverManyRuns(String rate) {
    for (int capacity : new int[] {1, 4, 20, 100, 5000}) {
      int step = Math.max(1, capacity / 4);
      for (int from = 0; from < capacity; from += step) {
        run(
                "dedupe --state ~/s" + capacity + " -n " + capacity + " -p " + rate,
                lines(from, from + step))
            .ok();
      }
    }
  }

  @Test
  void anOverfullStateIsNotUsed() {
    run("build --overfill -o ~/s -n 100", lines(0, 100_000));
    run("dedupe --state ~/s", "new\n").failsSaying("over its capacity of 100 keys");
    run("dedupe --state ~/s --repeats", "new\n").failsSaying("over its capacity");
  }

  @Test
  void withoutAStateEachRunHasItsOwnSeed() {
    String input = lines(0, 5000);
    assertThat(run("dedupe -n 5k -p 0.5", input).ok())
        .isNotEqualTo(run("dedupe -n 5k -p 0.5", input).ok());
    assertThat(run("dedupe -n 5k -p 0.5 --seed 1", input).ok())
        .isEqualTo(run("dedupe -n 5k -p 0.5 --seed 1", input).ok());
  }

  @ParameterizedTest
  @ValueSource(strings = {"-n 100k", "-n 100k --kind scalable", "--kind bitmap", "-n 1M"})
  void recordsJustTheLinesThatGotOut(String options) {
    environment.put("BLOOMERY_MAP_ABOVE", "1MB");
    run("build -o ~/s " + options).ok();
    FullDisk disk = new FullDisk();
    String input = lines(0, 100_000);
    run("dedupe --state ~/s", input, disk).failsSaying("cannot write the output");
    assertThat(run("check ~/s", input).ok()).isNotEmpty().isEqualTo(disk.wholeLines());
  }

  @Test
  void aWindowKeepsTheLinesThatItTookAndCouldNotPrint() {
    FullDisk disk = new FullDisk();
    String input = lines(0, 100_000);
    Result result = run("dedupe --window 1M --state ~/s", input, disk);
    assertThat(result.exit()).isEqualTo(2);
    assertThat(disk.wholeLines() + run("dedupe --state ~/s", input).ok()).isEqualTo(input);
    assertThat(folder.toFile().list()).containsExactly("s");
  }

  @Test
  void keepsWhatWasWrittenBeforeAFaultInTheInput() {
    Result result = run("dedupe --state ~/s --column id", "id,x\n1,a\n2,b\n\"3,c\n");
    result.failsSaying("line 4");
    assertThat(result.out()).isEqualTo("id,x\n1,a\n2,b\n");
    assertThat(run("dedupe --state ~/s", "1\n2\n3\n").ok()).isEqualTo("3\n");
  }
}
