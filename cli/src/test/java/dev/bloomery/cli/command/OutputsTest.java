package dev.bloomery.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.cli.input.source.Compression;
import dev.bloomery.compat.ForeignKeys;
import dev.bloomery.compat.GuavaFilter;
import dev.bloomery.compat.ParquetFilter;
import dev.bloomery.testing.Prerequisites;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where check and dedupe write, and which rows. */
class OutputsTest extends CommandFixture {
  @ParameterizedTest
  @ValueSource(strings = {"", "--exact ~/list"})
  void checkWritesTheOthersInTheSamePass(String exact) throws IOException {
    write("list", "b\n");
    run("build -o ~/f ~/list").ok();
    String table = "k,n\na,1\nb,2\n,3\n";
    String check = "check ~/f --column k --others ~/rest " + exact;
    assertThat(run(check, table).ok()).isEqualTo("k,n\nb,2\n");
    assertThat(read("rest")).isEqualTo("k,n\na,1\n,3\n");
    assertThat(run(check + " -v -c", table).ok()).isEqualTo("2\n");
    assertThat(read("rest")).isEqualTo("k,n\nb,2\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "--exact -n 1000 -p 0.5", "--state ~/s", "--state ~/s --window 1M"})
  void newLinesAndRepeatsTogetherAreTheInput(String options) throws IOException {
    write("in", lines(0, 200_000) + lines(100_000, 210_000));
    assertThat(run("dedupe ~/in --repeats --others ~/new.gz " + options).ok())
        .isEqualTo(lines(100_000, 200_000));
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file("new.gz")))) {
      assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo(lines(0, 210_000));
    }
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"COMPRESS", "BROTLI"})
  void eachShardKeepsItsNameCompressionAndHeader(Compression format) throws IOException {
    Path packed = file("2.csv.packed");
    try (OutputStream out = format.compress(Files.newOutputStream(packed))) {
      out.write("k\nb\nc\n".getBytes(UTF_8));
    }
    write("1.csv", "k\na\nb\n");
    write("3.csv", "k\nc\n");
    write("4.csv", "");
    assertThat(
            run("dedupe --column k --output-dir ~/out/put ~/1.csv ~/2.csv.packed ~/3.csv ~/4.csv")
                .ok())
        .isEmpty();
    assertThat(read("out/put/1.csv")).isEqualTo("k\na\nb\n");
    assertThat(run("dedupe ~/out/put/2.csv.packed").ok()).isEqualTo("k\nc\n");
    assertThat(Files.readAllBytes(file("out/put/2.csv.packed")))
        .startsWith(Arrays.copyOf(Files.readAllBytes(packed), 3));
    assertThat(read("out/put/3.csv")).isEqualTo("k\n");
    assertThat(read("out/put/4.csv")).isEmpty();
  }

  @Test
  void aFormatThatIsOnlyReadGetsNoShard() throws IOException {
    Files.write(file("a.Z"), new byte[] {0x1F, (byte) 0x9D, (byte) 0x90, 0x61, 0x14, 0});
    run("dedupe --output-dir ~/out ~/a.Z").failsSaying("read but not written");
  }

  @Test
  void anExactCheckWritesShardsToo() throws IOException {
    write("list", "a\n");
    run("build -o ~/f ~/list").ok();
    write("1", "k\na\nb\n");
    write("2", "k\nb\n");
    run("check ~/f --exact ~/list --column k --output-dir ~/out ~/1 ~/2").ok();
    assertThat(read("out/1")).isEqualTo("k\na\n");
    assertThat(read("out/2")).isEqualTo("k\n");
  }

  @Test
  void noOutputReplacesWhatIsReadOrAnotherOutput() throws IOException {
    write("in", "a\n");
    write("list", "a\n");
    Files.createDirectory(file("d"));
    write("d/in", "b\n");
    Files.createSymbolicLink(file("link"), file("in"));
    run("build -o ~/f ~/list").ok();
    for (String name : new String[] {"in", "link", "f", "list"}) {
      run("check ~/f ~/in --exact ~/list --others ~/" + name).failsSaying("is read by");
    }
    run("dedupe ~/in --state ~/s --others ~/s").failsSaying("is read by");
    run("dedupe ~/d/in --output-dir ~/d").failsSaying("is read by");
    run("dedupe ~/in ~/d/in --output-dir ~/out").failsSaying("another input");
    run("dedupe ~/in --output-dir ~/out --others ~/out/in").failsSaying("another input");
    run("dedupe --output-dir ~/out").failsSaying("INPUT files");
    run("dedupe ~/missing --others ~/list").failsSaying("no such file");
    assertThat(read("in") + read("list") + read("d/in")).isEqualTo("a\na\nb\n");
  }

  @Test
  void noOutputReplacesAFilter() throws IOException {
    write("in", "a\n");
    Files.createDirectory(file("out"));
    run("build -o ~/out/in ~/in").ok();
    run("dedupe ~/in --others ~/out/in").failsSaying("is a filter");
    run("dedupe ~/in --output-dir ~/out").failsSaying("is a filter");
    run("verify ~/out/in").ok();
  }

  @Test
  void aRunThatFailsAtOnceLeavesTheOldFiles() throws IOException {
    run("build -o ~/f", "a\n").ok();
    Files.createDirectory(file("out"));
    write("out/in", "old\n");
    write("rest", "old\n");
    for (String table : new String[] {"x,y\n1,2\n", "k,y\n\"open,2\n"}) {
      write("in", table);
      for (String command : new String[] {"check ~/f", "dedupe"}) {
        assertThat(run(command + " ~/in --column k --others ~/rest --output-dir ~/out").exit())
            .isEqualTo(2);
      }
    }
    assertThat(read("rest") + read("out/in")).isEqualTo("old\nold\n");
    run("dedupe --others ~/rest").ok();
    assertThat(read("rest")).isEmpty();
  }

  @Test
  void aStateKeepsTheLinesThatAnEarlierRunWrote() throws IOException {
    write("in", "a\n");
    run("dedupe ~/in --state ~/s --output-dir ~/out").ok();
    run("dedupe ~/in --state ~/s --output-dir ~/out").failsSaying("would not come again");
    assertThat(read("out/in")).isEqualTo("a\n");
  }

  @Test
  void aStateTakesNoLineThatItsFileDidNot() {
    Prerequisites.require(Files.exists(Path.of("/dev/full")), "there is no /dev/full");
    run("dedupe --state ~/s --repeats --others /dev/full", "a\n")
        .failsSaying("cannot write /dev/full");
    assertThat(run("dedupe --state ~/s", "a\n").ok()).isEqualTo("a\n");
  }

  @Test
  void aStateTakesEveryKeyOfARecord() {
    run("dedupe --state ~/s --field a", "{\"a\":[1,2]}\n").ok();
    assertThat(run("dedupe --state ~/s", "1\n2\n3\n").ok()).isEqualTo("3\n");
  }

  @Test
  void exactDedupeNeedsFilesAndWarnsOnce() throws IOException {
    write("in", "1\nx\n01\n");
    Result result = run("dedupe --exact --keys long ~/in");
    result.warnsSaying("invalid key");
    assertThat(result.out()).isEqualTo("1\nx\n");
    run("dedupe --exact", "a\n").failsSaying("twice");
    run("dedupe --exact --state ~/s ~/in").failsSaying("--state");
  }

  @Test
  void intKeysAskTheFiltersOfOtherPrograms() throws IOException {
    GuavaFilter<Integer> guava = GuavaFilter.create(ForeignKeys.INT, 100, 1e-9);
    ParquetFilter<Integer> parquet = ParquetFilter.create(ForeignKeys.INT, 100, 1e-4);
    guava.add(-7);
    parquet.add(-7);
    guava.save(file("guava"));
    parquet.save(file("parquet"));
    for (String format : new String[] {"guava", "parquet"}) {
      assertThat(run("check ~/" + format + " --keys int --format " + format, "7\n-7\n").ok())
          .isEqualTo("-7\n");
    }
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(file(name), text);
  }

  private String read(String name) throws IOException {
    return Files.readString(file(name));
  }
}
