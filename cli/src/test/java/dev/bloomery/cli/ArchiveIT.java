package dev.bloomery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.testing.Prerequisites;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Installs the packaged archive as a user would, and runs it from a shell. */
@Timeout(300)
class ArchiveIT {
  private static final Path ARCHIVE = Path.of(System.getProperty("bloomery.archive"));

  @TempDir static Path home;

  @BeforeAll
  static void install() throws Exception {
    shell(
        """
        mkdir 'odd folder' bin
        tar -xzf "$ARCHIVE" -C 'odd folder'
        ln -s "$PWD/odd folder"/*/bin/bloomery bin/bloomery
        """);
  }

  /** Returns all that a script prints, on either stream. */
  private static String shell(String script) throws Exception {
    ProcessBuilder builder = new ProcessBuilder("sh", "-ec", script);
    builder.environment().put("ARCHIVE", ARCHIVE.toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
    builder.environment().put("XDG_STATE_HOME", home.resolve("state").toString());
    builder.environment().put("LC_ALL", "C");
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    Process child = builder.directory(home.toFile()).redirectErrorStream(true).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void runsThroughALink() throws Exception {
    assertThat(shell("bloomery --version")).matches("bloomery \\d+\\.\\d+\\.\\d+\\S*\n");
    assertThat(shell("ls 'odd folder'/*")).isEqualTo("LICENSE\nbin\ncompletion\nlib\n");
  }

  @Test
  void startsFromArchivedClassesAlsoAfterAMove() throws Exception {
    String script =
        """
        bloomery --version >/dev/null
        cp -RPp 'odd folder'/* moved
        BLOOMERY_OPTS=-Xlog:class+load moved/bin/bloomery --version | grep 'cli.Main '
        """;
    assertThat(shell(script)).contains("source: shared objects file");
  }

  @Test
  void keysAndNamesSurviveAnAsciiLocale() throws Exception {
    String script =
        """
        word=$(printf 'caf\\303\\251')
        echo "$word" | bloomery build -o "$word"
        test -f "$word"
        bloomery check "$word" -k "$word"
        """;
    assertThat(shell(script)).isEqualTo("café\n");
  }

  @Test
  void loadsTheVectorModuleWithoutAWarning() throws Exception {
    String script =
        """
        export BLOOMERY_OPTS='-Dbloomery.vector=true -Xlog:class+load:file=classes.log'
        printf 'a\\nb\\na\\n' | bloomery dedupe -n 1M
        grep -q jdk.incubator.vector.Vector classes.log
        """;
    assertThat(shell(script)).isEqualTo("a\nb\n");
  }

  @Test
  void onlyCheckExitsWithOneAndOnlyForNoMatch() throws Exception {
    String script =
        """
        echo a | bloomery build -o codes
        bloomery check codes -k a
        bloomery check codes -k b || echo $?
        export BLOOMERY_OPTS=-Xmx2gb
        bloomery check codes -k a 2>complaint || echo $?
        bloomery info codes 2>>complaint || echo $?
        grep -c 'Invalid maximum heap size' complaint
        """;
    assertThat(shell(script)).isEqualTo("a\n1\n2\n2\n2\n");
  }

  @Test
  void aKilledCheckLeavesNoProcessHoldingItsOutput() throws Exception {
    String script =
        """
        echo a | bloomery build -o killed
        mkfifo questions answers
        bloomery check killed <questions >answers &
        exec 3>questions 4<answers
        echo a >&3
        read -r answer <&4
        kill -9 $!
        cat <&4
        echo "$answer"
        """;
    assertThat(shell(script)).startsWith("a\n");
  }

  @Test
  void aClosedStreamIsAnErrorOnlyIfItIsUsed() throws Exception {
    String script =
        """
        echo a >one
        bloomery build -o closed <&- || echo $?
        bloomery build -o closed one <&- >&- 2>&-
        bloomery check closed one >&- || echo $?
        """;
    assertThat(shell(script))
        .isEqualTo(
            "bloomery: standard input: it is closed\n2\nbloomery: cannot write the output: it is closed\n2\n");
  }

  @Test
  void aFailedSaveNamesTheFile() throws Exception {
    assertThat(shell("ulimit -f 100; bloomery build -o limited -n 1M /dev/null || echo $?"))
        .contains("limited", "File too large")
        .endsWith("2\n");
  }

  @Test
  void completesCommands() throws Exception {
    Prerequisites.program("bash");
    String script =
        """
        bash -c '. "odd folder"/*/completion/bloomery.bash
          COMP_LINE="bloomery ded" COMP_WORDS=(bloomery ded) COMP_CWORD=1
          _complete_bloomery
          echo "${COMPREPLY[@]}"'
        """;
    assertThat(shell(script)).isEqualTo("dedupe\n");
  }
}
