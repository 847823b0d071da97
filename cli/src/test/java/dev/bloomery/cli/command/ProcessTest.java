package dev.bloomery.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testing.Prerequisites;
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessTest extends ProcessFixture {
  @Test
  void isQuietWhenItsReaderLeaves() throws Exception {
    Files.writeString(file("in"), lines(0, 300_000));
    Process child = start(prepare("dedupe ~/in"));
    assertThat(child.inputReader(UTF_8).readLine()).isEqualTo("0");
    child.getInputStream().close();
    finish(child).ok();
  }

  @Test
  void savesNoLineThatALeavingReaderMayHaveMissed() throws Exception {
    run("build -o ~/s -n 300k").ok();
    Files.writeString(file("in"), lines(0, 300_000));
    Process child = start(prepare("dedupe --state ~/s ~/in"));
    assertThat(child.inputReader(UTF_8).readLine()).isEqualTo("0");
    child.getInputStream().close();
    finish(child).ok();
    assertThat(run("check ~/s ~/in").out()).isEmpty();
  }

  @Test
  void aMappedStateKeepsTheLinesThatALeavingReaderMayHaveMissed() throws Exception {
    mapEveryFilter();
    Files.writeString(file("in"), lines(0, 100_000));
    Process child = start(prepare("dedupe -n 100k --state ~/s ~/in"));
    child.getInputStream().readNBytes(200_000);
    child.getInputStream().close();
    finish(child).ok();
    assertThat(run("dedupe --state ~/s ~/in").ok()).isEqualTo(lines(0, 100_000));
  }

  @Test
  void savesWhatItPrintedWhenStoppedBehindASlowReader() throws Exception {
    Files.writeString(file("in"), longLines(50_000));
    Result stopped = stopWhenStuck(start(prepare("dedupe --state ~/s ~/in")));
    assertThat(stopped.exit()).isEqualTo(143);
    assertThat(stopped.err()).contains("output was stuck");
    assertThat(stopped.out()).isNotEmpty();
    assertThat(stopped.out() + run("dedupe --state ~/s ~/in").ok()).isEqualTo(longLines(50_000));
  }

  @Test
  void savesWhatItPrintedWhenItOutgrowsTheHeap() throws Exception {
    run("build -o ~/s --kind scalable -n 1500k -p 1e-11").ok();
    Files.writeString(file("in"), lines(0, 2_000_000));
    finish(
            start(
                prepare("dedupe --state ~/s ~/in", "-Xmx32m").redirectOutput(file("out").toFile())))
        .failsSaying("heap");
    assertThat(Integer.parseInt(run("check -c ~/s ~/out").ok().strip())).isGreaterThan(1_400_000);
    assertThat(run("check ~/s ~/in").out().length())
        .isLessThanOrEqualTo((int) Files.size(file("out")));
  }

  @Test
  void aStoppedBuildLeavesNothing() throws Exception {
    Process child = start(prepare("build -o ~/f -n 8M", "-Xmx32m"));
    while (child.isAlive() && !Files.exists(file(".f.building"))) {
      Thread.sleep(10);
    }
    child.toHandle().destroy();
    assertThat(finish(child).exit()).isEqualTo(143);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void neverReadsItsOwnOutput() throws Exception {
    File in = Files.writeString(file("in"), "a\n").toFile();
    run("build -o ~/f ~/in").ok();
    for (ProcessBuilder builder :
        List.of(
            prepare("check ~/f ~/in").redirectOutput(Redirect.appendTo(in)),
            prepare("dedupe").redirectInput(in).redirectOutput(Redirect.appendTo(in)),
            prepare("check ~/f ~/in").redirectOutput(Redirect.appendTo(file("f").toFile())),
            prepare("build --force -o ~/in").redirectInput(in))) {
      finish(start(builder)).failsSaying("is read by this command");
    }
    assertThat(in).hasContent("a");
    run("verify ~/f").ok();
  }

  @Test
  void aFullDiskIsAnError() throws Exception {
    File full = new File("/dev/full");
    Prerequisites.require(full.exists(), "there is no /dev/full");
    Files.writeString(file("in"), "a\n");
    finish(start(prepare("dedupe --state ~/s ~/in").redirectOutput(full)))
        .failsSaying("No space left");
    assertThat(run("dedupe --state ~/s ~/in").ok()).isEqualTo("a\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void answersASlowPipeAtOnceAndSavesWhenStopped(boolean mapped) throws Exception {
    if (mapped) {
      mapEveryFilter();
    }
    Process child = start(prepare("dedupe -n 1000 --state ~/s"));
    for (byte[] line : List.of("ż\n".getBytes(UTF_8), new byte[] {(byte) 0xff, '\r', '\n'})) {
      child.getOutputStream().write(line);
      child.getOutputStream().flush();
      assertThat(child.getInputStream().readNBytes(line.length)).isEqualTo(line);
    }
    // Unlike Process.destroy, this leaves the child's input open.
    child.toHandle().destroy();
    assertThat(finish(child)).isEqualTo(new Result(143, "", ""));
    assertThat(run("check ~/s", "ż\nb\n").ok()).isEqualTo("ż\n");
  }

  @Test
  void writersAtOnceLoseNothing() throws Exception {
    run("build -o ~/f -n 600k").ok();
    List<Process> writers = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      Files.writeString(file("in" + i), lines(i * 200_000, (i + 1) * 200_000));
    }
    for (int i = 0; i < 3; i++) {
      writers.add(start(prepare("add ~/f ~/in" + i)));
    }
    for (Process writer : writers) {
      finish(writer).ok();
    }
    assertThat(run("check -c ~/f ~/in0 ~/in1 ~/in2").ok()).isEqualTo("600000\n");
  }

  @Test
  void handlesMoreThanItsHeapHolds() throws Exception {
    Files.writeString(file("in"), lines(0, 1_000_000));
    for (String line :
        List.of(
            "build -o ~/large -n 8M ~/in",
            "add ~/large -k extra",
            "check ~/large -k extra",
            "build -o ~/spooled ~/in")) {
      finish(start(prepare(line, "-Xmx32m"))).ok();
    }
    assertThat(Files.size(file("large"))).isGreaterThan(40 << 20);
    assertThat(run("check -c ~/large ~/in").ok()).isEqualTo("1000000\n");
    assertThat(run("check -c ~/spooled ~/in").ok()).isEqualTo("1000000\n");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "large", "spooled");
  }
}
