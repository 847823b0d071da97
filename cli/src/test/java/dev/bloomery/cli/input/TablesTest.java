package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.endless;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name,n\n1,ann,5\n2,bob,6\n",
        "\uFEFFID,Name,N\r\n1,ann,5\r\n2,bob,6",
        "id,name,n\r1,ann,5\r2,bob,6\r",
        "id;name;n\n1;ann;5,5\n2;bob;6,5\n",
        "id\tname\tn\n1\tann\ta, b\n\tbob\t\n",
        "id|name|n\n1|ann|5\n2|bob|6\n",
        "\"id\",\"name\",\"n\"\n\"1\",\"ann\",\"5\"\n\"2\",\"bob\",\"6\"\n",
        "id, name, n\n1, ann , 5\n2, \"bob\", 6\n",
        "\n\nid,name,n\n\n1,ann,5\n,,\n  \n2,bob,6\n\n",
        "Customers\n\nid,name,n\n1,ann,5\n2,bob,6\n",
        "Customers,,\nMay 2026,,\n,,\nid,name,n\n1,ann,5\n2,bob,6\n",
        "Customers, May 2026\nid;name;n\n1;ann;5\n2;bob;6\n",
        "Customers, May 2026\nid,name,n\n1,ann,5\n2,bob,6\n",
        "\"Best\" customers\nid,name,n\n1,ann,5\n2,bob,6\n",
        "Name\nid,name,n\n1,ann,5\n2,bob,6\n",
        "# feed\n#\n# id,name,n\n1,ann,5\n# 3,cy,7\n2,bob,6\n# 2 rows, \"really\n",
        "# by id, name, n\n# \"id\",\"name\",\"n\"\n\"1\", \"ann\", \"5\"\n2,bob,6\n",
        "id,name,n\n1,ann,5\n#\"3\",\"cy\",\"7\"\n#gone\n2,bob,6\n# 2 rows, in all\n",
        "Customers,,\nid,name,n\n1,ann,5\n2,bob,6\n",
        "Customers,,\nExported,2026-05-01,\n,,\nid,name,n\n1,ann,5\n2,bob,6\n",
        "sep=;\nid;name;n\n1;ann;5\n2;bob;6\n",
        "# one\n# two, and\n# three\n# four\nid,name,n\n1,ann,5\n2,bob,6\n",
        "\"i\nd\",name,n\n1,ann,\"5\n\"\"x\"\"\"\n2,bob,6\n",
        "id,name,n\n1,ann,5,\n2,bob,6,\n"
      })
  void aTableAsPeopleSaveItGivesTheKeysOfACleanOne(String table) throws IOException {
    for (String column : List.of("name", "NAME", "2")) {
      Reading reading = with("--column", column).of(table);
      List<String> keys = reading.keys();
      if (column.equals("2")) {
        keys.removeIf("name"::equalsIgnoreCase);
      }
      assertThat(keys).as(column).containsExactly("ann", "bob");
      assertThat(reading.warnings).isEmpty();
    }
  }

  @Property(seed = "21", tries = 200)
  void cellsKeepTheirTextAndRowsTheirBytes(
      @ForAll
          List<@Chars({'a', ',', '"', '\n', '\r', ' ', 'à', '…'}) @StringLength(max = 9) String>
              cells,
      @ForAll boolean crlf,
      @ForAll @IntRange(min = 1, max = 40) int step)
      throws IOException {
    List<String> keys = IntStream.range(0, cells.size()).mapToObj(i -> cells.get(i) + i).toList();
    String end = crlf ? "\r\n" : "\n";
    String table =
        keys.stream()
            .map(key -> "à,\"" + key.replace("\"", "\"\"") + "\"" + end)
            .collect(joining("", "x,key" + end, ""));
    byte[] bytes = table.getBytes(UTF_8);
    assertThat(with("--column=key").of(trickle(bytes, step)).keys()).isEqualTo(keys);
    assertThat(with("--column=key").of(trickle(bytes, step)).dedupe()).isEqualTo(table);
  }

  @Test
  void rowsSpanBuffersAndBatches() throws IOException {
    String table =
        IntStream.range(0, 40_000)
            .mapToObj(i -> i + ",\"" + "é\n".repeat(i == 9_000 ? 200_000 : i % 3) + "\"\r\n")
            .collect(joining("", "id,note\r\n", ""));
    assertThat(with("--column=id").of(table).dedupe()).isEqualTo(table);
    assertThatThrownBy(with("--column=note").of(table + "short")::keys)
        .hasMessageContaining("line " + (table.lines().count() + 1) + ":");
  }

  @Test
  void theHeaderIsKeptWithItsMarkAndIsNotCounted() throws IOException {
    Reading reading = with("--column=name").of("\uFEFFTitle\nid,name\n1,name\n2,bob\n");
    assertThat(reading.check(with().of("ann\n").build())).isEqualTo("\uFEFFid,name\n");
    assertThat(reading.selected).isZero();
  }

  @Test
  void aFirstRowThatLooksLikeDataIsNoHeader() throws IOException {
    assertThat(with("--column=2").of("# note\n1,a\n2,b\n").keys()).containsExactly("a", "b");
    assertThat(with("--column=1").of("a@x.org\nb@x.org\n").keys()).hasSize(2);
    assertThat(with("--column=2", "--header").of("1,a\n2,b\n").keys()).containsExactly("b");
    assertThat(with("--column=2", "--no-header").of("x,a\ny,b\n").keys()).containsExactly("a", "b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ann,5\nbob,6\nname,n\nzed,7\n",
        "ann,5\nname,n\n",
        "ann,5\n\nname,n\nzed,7\n",
        "ann,5,\nname,n,note\nzed,7,\n",
        "ann,5\nname,n,note\nzed,7\n",
        "ann,\nname,n\nyan,\nzed,7\n",
        "ann@x.org,\nname,n\nzed@x.org,7\n",
        "#fff,white\nname,n\nred,red\n",
        "ann\nname\nzed\n",
        "ann\n\nname\n\nyan\n\nzed\n",
        "a\nb\nc\nd\ne\nf\ng\nh\ni\n\nname\n"
      })
  void whatMayBeARowAboveTheHeaderIsAnError(String table) {
    Reading reading = with("--column=name").of(table);
    assertThatThrownBy(reading::dedupe)
        .hasMessageContaining("line 1: this could be a title or a row of the table");
    assertThat(reading.out.size()).isZero();
  }

  @Test
  void aNarrowRowAboveADoubtfulHeaderIsAnError() throws IOException {
    String table = "ann\nbob,x\ncy,y\n";
    assertThatThrownBy(with("--column=1").of(table)::dedupe).hasMessageContaining("line 1");
    assertThat(with("--column=1", "--no-header").of(table).dedupe()).isEqualTo(table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Customers\n", "Customers\n\n", "Ask ann@x.org\n", "# all\n"})
  void aTableOfOneColumnMayHaveATitle(String title) throws IOException {
    assertThat(with("--column=email").of(title + "email\na@x.org\n").keys())
        .containsExactly("a@x.org");
  }

  @Test
  void aHeaderThatMayBeDataIsReported() throws IOException {
    Reading words = with("--column=2").of("x,a\ny,b\n");
    Reading clear = with("--column=2").of("id,name\n1,b\n");
    Reading stated = with("--column=2", "--header").of("x,a\ny,b\n");
    for (Reading reading : List.of(words, clear, stated)) {
      reading.check(with().of("b\n").build());
      assertThat(reading.selected).isOne();
    }
    assertThat(words.warnings).singleElement().asString().contains("--no-header", "line 1");
    assertThat(clear.warnings).isEmpty();
    assertThat(stated.warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bob,y\n", "bob,5\n"})
  void aGuessedHeaderThatIsListedIsARow(String rest) throws IOException {
    Path list = Files.writeString(folder.resolve("list"), "ann\n");
    BloomFilter<byte[]> filter = with(list).build();
    String table = "ann,x\n" + rest;

    assertThat(with("--column=1", "-v").of(table).check(filter)).isEqualTo(rest);
    assertThat(with("--column=1", "-v", "--exact", list).of(table).check(filter)).isEqualTo(rest);
    Reading reading = with("--column=1").of(table);
    assertThat(reading.check(filter)).isEqualTo("ann,x\n");
    assertThat(reading.selected).isOne();
    assertThat(reading.warnings).singleElement().asString().contains("--header", "line 1");
  }

  @Test
  void aUsualHeadingIsNotStoredAndSoStaysAHeader() throws IOException {
    BloomFilter<byte[]> filter = with("--column=1").of("E-mail,n\na@x.org,1\n").build();
    assertThat(with("--column=1", "-v").of("E-mail\na@x.org\nb@x.org\n").check(filter))
        .isEqualTo("E-mail\nb@x.org\n");
  }

  @Test
  void countTakesAGuessedHeaderForDataUnlessItHasAUsualHeading() throws IOException {
    for (String first : List.of("ann", "user_id")) {
      Reading reading = with("--column=1").of(first + ",x\nbob,5\n");
      List<byte[]> keys = new ArrayList<>();
      reading
          .input()
          .read(
              reading.options.newFormat(ReadPurpose.COUNT),
              ReadPurpose.COUNT,
              batch -> keys.addAll(batch.keys()));
      assertThat(keys).hasSize(first.equals("ann") ? 2 : 1);
    }
  }

  @Test
  void dedupeRemembersTheKeyOfAGuessedHeader() throws IOException {
    assertThat(with("--column=1").of("ann,x\nann,y\nbob,z\n").dedupe()).isEqualTo("ann,x\nbob,z\n");
    assertThat(with("--column=1").of("ann,x\nann,5\nbob,6\n").dedupe()).isEqualTo("ann,x\nbob,6\n");

    Path first = Files.writeString(folder.resolve("1.csv"), "ann,x\nbob,y\n");
    Path upper = Files.writeString(folder.resolve("2.csv"), "ANN,x\n");
    Path again = Files.writeString(folder.resolve("3.csv"), "bob,z\ncy,z\n");
    assertThat(with("--column=1", first, first, upper, again).dedupe())
        .isEqualTo("ann,x\nbob,y\nANN,x\ncy,z\n");
  }

  @Test
  void aListStoresAGuessedHeaderIfItIsAKey() throws IOException {
    assertThat(with("--column=2").of("x,a\ny,b\n").keys()).containsExactly("a", "b");
    assertThat(with("--column=1").of("ann,none\nbob,5\n").keys()).containsExactly("ann", "bob");
    assertThat(with("--column=1").of("# who,n\nbob,5\n").keys()).containsExactly("bob");
    assertThat(with("--column=1", "--keys=long").of("id\n5\n").keys()).hasSize(1);
    assertThat(with("--column=1", "--keys=domain").of("name,n\na.example,5\n").keys()).hasSize(1);
    assertThat(with("--column=1", "--keys=domain").of("a.example\nb.example\n").keys()).hasSize(2);
  }

  @Test
  void aRowThatStartsWithAHashSignIsDataUnlessThereAreSignsOfComments() throws IOException {
    String colours = "code,name\n#fff,white\nred,red\n";
    assertThat(with("--column=code").of(colours).keys()).containsExactly("#fff", "red");
    assertThat(with("--column=code", "--comments").of(colours).keys()).containsExactly("red");
    for (String mark : List.of("#", "# ")) {
      assertThatThrownBy(with("--column=code").of(mark + colours)::keys)
          .hasMessageContainingAll("line 2", "--comments or --no-comments");
      assertThat(with("--column=code", "--comments").of(mark + colours).keys())
          .containsExactly("red");
    }
    assertThat(with("--column=code", "--no-comments").of("#" + colours).keys()).hasSize(2);
    assertThat(with("--column=who").of("#,who\n#1,ann\n").keys()).containsExactly("ann");
    Reading doubtful = with("--column=code").of("# palette\n" + colours);
    assertThat(doubtful.keys()).containsExactly("#fff", "red");
    assertThat(doubtful.warnings).singleElement().asString().contains("--comments", "line 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"say \"hi\"", "a\",b", "a\",\"b", "5\"", "\"", "a\", b"})
  void quotesAfterABackslashAreReadOnRequestAndOtherwiseRefused(String note) throws IOException {
    String table = "note,key\n\"" + note.replace("\"", "\\\"") + "\",x\n\"c\",y\n";
    assertThatThrownBy(with("--column=key").of(table)::keys)
        .hasMessageContainingAll("line 2", "--backslash-escapes");
    assertThat(
            with("--column=note", "--backslash-escapes")
                .of(trickle(table.getBytes(UTF_8), 1))
                .keys())
        .containsExactly(note, "c");
  }

  @Test
  void aBackslashIsOtherwisePlainText() throws IOException {
    assertThat(with("--column=a").of("a,b\n\"C:\\\",x\n").keys()).containsExactly("C:\\");
    assertThat(with("--column=a", "--backslash-escapes").of("a,b\n\\d\\,\\\\\\\n,x\n").keys())
        .containsExactly("\\d,\\\n");
  }

  @Test
  void aYearPastTheLastColumnIsAName() throws IOException {
    assertThat(with("--column=2026").of("who,2026\nann,5\n").keys()).containsExactly("5");
  }

  @Test
  void optionsSetTheDialect() throws IOException {
    assertThat(with("--column=b", "--delimiter=:").of("a:b\n1:x,y\n").keys())
        .containsExactly("x,y");
    assertThat(with("--column=b", "--delimiter=tab", "--no-quotes").of("a\tb\n1\t\"x\n").keys())
        .containsExactly("\"x");
  }

  @Test
  void severalColumnsMakeTheLibrarysCompositeKey() throws IOException {
    record Visit(String page, long user) {}
    BloomFilter<Visit> visits =
        BloomFilter.create(
            Keys.composite(List.of(Keys.STRING.from(Visit::page), Keys.LONG.from(Visit::user))),
            10,
            1e-9);
    visits.add(new Visit("a,1", 23));
    String table = "user,page\n3,\"a,12\"\n023,\"a,1\"\n";
    assertThat(with("--column=page", "--column=user").of(table).check(visits))
        .isEqualTo("user,page\n023,\"a,1\"\n");
    assertThat(with("-k", "\"a,1\",23", "-k", "a,23").check(visits)).isEqualTo("\"a,1\",23\n");
    assertThatThrownBy(() -> with("--column=page").of(table).check(visits))
        .hasMessage("the filter's keys (text,long) have 2 columns, but 1 --column was given");
    assertThatThrownBy(() -> with("-k", "a").check(visits)).hasMessageContaining("2 values");
  }

  @Test
  void anEmptyCellMatchesNothing() throws IOException {
    String table = "a,b\n1,\n1,\n2,\"\"\n";
    assertThat(with("--column=b").of(table + "3,x\n").keys()).containsExactly("x");
    assertThatThrownBy(with("--column=b").of(table)::keys).hasMessageContaining("no entry");
    assertThat(with("--column=a", "--column=b").of(table).dedupe()).isEqualTo(table);
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, 10, 1e-9);
    filter.add("");
    assertThat(with("--column=b").of(table).check(filter)).isEqualTo("a,b\n");
    assertThat(with("--column=b", "-v").of(table).check(filter)).isEqualTo(table);
  }

  @Test
  void eachFileHasItsOwnHeaderWhichIsRepeatedOnlyIfItDiffers() throws IOException {
    Path first = Files.writeString(folder.resolve("1.csv"), "id,name\n1,ann");
    Path empty = Files.writeString(folder.resolve("2.csv"), "\n");
    Path same = Files.writeString(folder.resolve("3.csv"), "ID,Name\n2,ann\n3,bob\n");
    Path swapped = Files.writeString(folder.resolve("4.csv"), "name,id\nbob,4\ncy,5\n");
    assertThat(with("--column=name", first, empty, same, swapped).dedupe())
        .isEqualTo("id,name\n1,ann\n3,bob\nname,id\ncy,5\n");
  }

  @Test
  void aRowWithoutItsKeyIsAnErrorUnlessSkipped() throws IOException {
    String table = "Title\na,b\n\"1\n1\",x\n2\n3,y\n";
    Reading reading = with("--column=b").of(table);
    assertThatThrownBy(reading::dedupe)
        .hasMessageContaining("line 5: the row is short: it has 1 cell where line 2 has 2");
    assertThat(reading.out.toString(UTF_8)).isEqualTo("a,b\n\"1\n1\",x\n");
    Reading skipping = with("--column=b", "--skip-invalid").of(table);
    assertThat(skipping.keys()).containsExactly("x", "y");
    assertThat(skipping.warnings).singleElement().asString().contains("line 5");
  }

  @Test
  void aCellTooManyThatMayHaveMovedTheKeyIsAnError() {
    assertThatThrownBy(with("--column=email").of("name,email\nSmith, Jr.,a@x.org\n")::keys)
        .hasMessageContaining("line 2: the key's cell is in doubt: it has 3 cells");
  }

  @Test
  void rowsOfAnotherWidthAreUsedAndReported() throws IOException {
    Reading reading = with("--column=a").of("a,b\n1,x\n2\n3,y,z\n");
    assertThat(reading.keys()).containsExactly("1", "2", "3");
    assertThat(reading.warnings).singleElement().asString().contains("2 rows", "line 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b\n1,x\n2,\"y\n3,z\n", "a,b\n1,x\n2,\"y\n3,\"z\"\n", "a,b\n\n2,\"y"})
  void anUnclosedQuoteIsReportedWithItsLine(String table) {
    assertThatThrownBy(with("--column=a").of(table)::keys)
        .hasMessageStartingWith("standard input, line 3: a quote is not closed");
  }

  @Test
  void aRowPastTheLimitIsRefusedWithoutReadingOn() {
    assertThatThrownBy(with("--column=a").of(endless("a,b\n1,\"", '\n'))::keys)
        .hasMessageStartingWith("standard input, line 2: the row is longer than the limit of 16");
  }

  @Test
  void aWrongColumnIsRefusedWithWhatThereIs() {
    String table = "id;Mail;MAIL\n1;a;b\n";
    assertThatThrownBy(with("--column=id", "--column=email").of(table)::keys)
        .hasMessageEndingWith("no column \"email\"; line 1 has \"id\", \"Mail\", \"MAIL\"");
    assertThatThrownBy(with("--column=4").of(table)::keys).hasMessageContaining("no column 4");
    assertThatThrownBy(with("--column=0").of(table)::keys).hasMessageContaining("number from 1");
    assertThatThrownBy(with("--column=mail").of(table)::keys)
        .hasMessageContaining("columns 2 and 3 are both named");
  }
}
