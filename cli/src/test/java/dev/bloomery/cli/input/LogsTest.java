package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.compress;
import static dev.bloomery.cli.input.Reading.endless;
import static dev.bloomery.cli.input.Reading.ragged;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.cli.input.source.Compression;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Zeek logs and W3C extended logs. */
class LogsTest {
  private static final String ZEEK_HEADER =
      """
      #separator \\x09
      #set_separator\t,
      #empty_field\t(empty)
      #unset_field\t-
      #fields\tts\tagent\tanswers\tid.orig_h
      #types\ttime\tstring\tvector[string]\taddr
      """;
  private static final String ZEEK_ROWS =
      """
      1.5\t"Mozilla, sort of\ta.example,b\\x2cc\t192.0.2.1
      2.5\t-\t(empty)\t192.0.2.2
      3.5\t\\x2d\t-\t192.0.2.1
      4.5\ta\\\\x41\\xc3\\xa9\\x\td.example,-\t-
      """;
  private static final String ZEEK = ZEEK_HEADER + ZEEK_ROWS + "#close\t2026-03-01\n";

  @Test
  void zeeksCellsAreFoundByNameOrNumberAndDecoded() throws IOException {
    assertThat(with("--column=ts").of(ZEEK).keys()).containsExactly("1.5", "2.5", "3.5", "4.5");
    for (String column : List.of("id.orig_h", "ID.ORIG_H", "4")) {
      assertThat(with("--column", column).of(ZEEK).keys())
          .containsExactly("192.0.2.1", "192.0.2.2", "192.0.2.1");
    }
    assertThat(with("--column=agent").of(ZEEK).keys())
        .containsExactly("\"Mozilla, sort of", "-", "a\\x41é\\x");
    assertThat(with("--column=answers").of(ZEEK).keys())
        .containsExactly("a.example", "b,c", "d.example");
    assertThatThrownBy(with("--column=uid").of(ZEEK)::keys)
        .hasMessageContaining("no column \"uid\"; line 5 has \"ts\", \"agent\"");
  }

  @Test
  void neitherAnEmptyLineNorAnOptionMakesALogATable() throws IOException {
    assertThat(with("--column=ts").of("\n" + ZEEK).keys()).startsWith("1.5");
    assertThat(with("--column=ts", "--no-comments").of(ZEEK).keys()).startsWith("1.5");
    assertThat(with("--column=b").of("#Fields: a b c\n1 2\n3 4 5\n").keys())
        .containsExactly("2", "4");
  }

  @Test
  void zeeksSettingsAreFollowed() throws IOException {
    String log = "#separator \\x7c\n#unset_field|none\n#fields|a|b\n1|none\n2|-\n";
    assertThat(with("--column=b").of(log).keys()).containsExactly("-");
    assertThat(with("--column=a").of("#fields\ta\tb\n# a remark\n1\t2").keys())
        .containsExactly("1");
  }

  @Test
  void whatIsPrintedIsALogWithOneHeader() throws IOException {
    assertThat(with("--column=ts").of(ZEEK + ZEEK).dedupe()).isEqualTo(ZEEK_HEADER + ZEEK_ROWS);
    assertThat(with("--column=1", "--no-header").of(ZEEK).dedupe()).isEqualTo(ZEEK_ROWS);
    assertThat(with("--column=ts").of(ZEEK_HEADER).dedupe()).isEqualTo(ZEEK_HEADER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#Fields: date cs(User-Agent) c-ip\r\n1 Mozilla+5 x\r\n2 - -\r\n",
        "#fields: date cs(User-Agent) c-ip \n1   Mozilla \t x \n",
        "#Fields: date cs(User-Agent) c-ip\n1 \"Mozilla \"\"5\"\" (X11)\" \"x\"\n",
        "#Fields: date cs(User-Agent) c-ip\n1\tMozilla 5 (X11)\tx\n2\t\t-\n",
        "#Fields: date\tuser agent\tc-ip\n1\t\"Mozilla\tx\n",
        "#Fields: date query c-ip referrer\n1 \"><script> x a\"\n",
        "#Fields: date,subject,c-ip\n1,\"Re: a, b\",x\n2,,\n",
        "#Fields: c-ip date\n\n#Remark: none\nx 1"
      })
  void aW3cLogIsReadAsEachServerWritesIt(String log) throws IOException {
    Reading reading = with("--column=c-ip").of("#Version: 1.0\n" + log);
    assertThat(reading.keys()).containsExactly("x");
    assertThat(reading.warnings).isEmpty();
  }

  @Test
  void newDirectivesMoveTheKeyAndArePrinted() throws IOException {
    String first = "#Software: IIS\r\n#Fields: a b\r\n1 x#\r\n";
    String second = "#Software: IIS\r\n#Fields: b c a\r\ny 2 3\r\n";
    String log = first + "#Date: 2026\r\n\0\0\0" + second + "x# 4 5\r\n\0\0\0";
    String printed = first + "#Date: 2026\r\n" + second;
    for (int step = 1; step <= log.length(); step++) {
      assertThat(with("--column=b").of(trickle(log.getBytes(UTF_8), step)).dedupe())
          .isEqualTo(printed);
    }
    assertThat(with("--column=b").of(trickle(compress(Compression.GZIP, log), 1)).dedupe())
        .isEqualTo(printed);
    assertThatThrownBy(with("--column=b").of(first + "#Fields: c\n1\n")::keys)
        .hasMessageContaining("no column \"b\"; line 4 has \"c\"");
  }

  @Test
  void longSectionsKeepTheirOrderAndLineNumbers() throws IOException {
    StringBuilder log = new StringBuilder();
    List<String> keys = new ArrayList<>();
    for (int section = 0; section < 4; section++) {
      log.append(section % 2 == 0 ? "#Fields: a b\n" : "#Fields: b a\n");
      for (int row = 0; row < 30_000; row++) {
        String key = "k" + keys.size();
        keys.add(key);
        log.append(section % 2 == 0 ? "other " + key : key + " other").append('\n');
      }
    }
    assertThat(with("--column=b").of(ragged(log.toString(), 90_000)).keys()).isEqualTo(keys);
    assertThatThrownBy(with("--column=a").of(log + "cut\n")::keys)
        .hasMessageContaining(
            "line 120005: the row is short: it has 1 cell where line 90004 has 2");
  }

  @Test
  void aRowOfAnotherWidthIsNotTakenInSilence() throws IOException {
    String log = "#Fields: a b c\n1 2 3\n";
    assertThatThrownBy(with("--column=b").of(log + "1 2 2 3\n")::keys)
        .hasMessageContaining("doubt");
    Reading reading = with("--column=b").of(log + "4 5\n");
    assertThat(reading.keys()).containsExactly("2", "5");
    assertThat(reading.warnings).singleElement().asString().contains("line 3", "shifted");
    for (String start : List.of("", "#")) {
      assertThatThrownBy(with("--column=b").of(endless(log + start, 'x'))::keys)
          .hasMessageContaining("line 3: longer than the limit");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"#Fields: id, name\n", "#Fields: the id and then a name\n"})
  void aTableWithSuchACommentIsStillATable(String comment) throws IOException {
    assertThat(
            with("--column=name", "--comments")
                .of("# Users\n" + comment + "id,name\n1,ann\n")
                .keys())
        .containsExactly("ann");
  }
}
