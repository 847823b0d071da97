package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.compress;
import static dev.bloomery.cli.input.Reading.latin1;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.bloomery.cli.input.source.Compression;
import dev.bloomery.cli.input.source.InputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(
      mode = EXCLUDE,
      names = {"LZMA", "COMPRESS", "BROTLI"})
  void readsEveryMemberHoweverTheyArrive(Compression format) throws IOException {
    byte[] members = compress(format, "a\nb", "", "c\nd\n");
    assertThat(with().of(members).keys()).containsExactly("a", "bc", "d");
    assertThat(with().of(trickle(members, 1)).keys()).containsExactly("a", "bc", "d");
    assertThat(with(Files.write(folder.resolve("list"), members)).keys()).hasSize(3);
    assertThat(with().of(compress(format, "")).keys()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"GZIP, list.gz", "BZIP2, list.bz2", "XZ, list.xz", "ZSTD, list.zst", "LZ4, list.lz4"})
  void everyCutIsAnErrorExceptBetweenMembers(Compression format, String name) throws IOException {
    int firstMember = compress(format, "alpha\nbeta\n").length;
    byte[] whole = compress(format, "alpha\nbeta\n", "gamma\n");
    for (int length = 0; length < whole.length; length++) {
      if (length != firstMember) {
        Path cut = Files.write(folder.resolve(name), Arrays.copyOf(whole, length));
        assertThatThrownBy(with(cut)::keys, "cut to %s bytes", length)
            .isInstanceOf(InputException.class)
            .hasMessageContaining(name + ": the " + format + " data is cut off");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "BZIP2", "XZ", "ZSTD", "LZ4", "LZMA", "ZLIB"})
  void aCutOnStandardInputIsAnError(Compression format) throws IOException {
    byte[] whole = compress(format, "alpha\nbeta\n");
    for (int length = format == Compression.BZIP2 ? 5 : format == Compression.LZMA ? 3 : 2;
        length < whole.length;
        length++) {
      assertThatThrownBy(with().of(Arrays.copyOf(whole, length))::keys, "%s bytes", length)
          .hasMessageContaining("cut off");
    }
  }

  @Test
  void zstdMayStartWithASkippableFrame() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(latin1("P*M\u0018\1\0\0\0x"));
    bytes.writeBytes(compress(Compression.ZSTD, "a\n"));
    assertThat(with().of(bytes.toByteArray()).keys()).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BZh",
        "BZh9",
        "BZh91AY&SY",
        "BZh91AY&SY is its start",
        "(",
        "PK",
        "P*M",
        "PAR1",
        "7z",
        "]"
      })
  void textThatStartsLikeASignatureIsText(String line) throws IOException {
    assertThat(with().of(line + "\nnext line\n").keys()).containsExactly(line, "next line");
    assertThat(with().of(line + "\n").keys()).containsExactly(line);
  }

  @Test
  void readsLzma() throws IOException {
    assertThat(with().of(trickle(compress(Compression.LZMA, "a\nb\n"), 1)).keys())
        .containsExactly("a", "b");
  }

  @Test
  void gzipMayBePaddedWithZerosButNothingElse() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : new String[] {"a\n", "b\n"}) {
      bytes.writeBytes(compress(Compression.GZIP, member));
      bytes.writeBytes(new byte[100_000]);
    }
    assertThat(with().of(bytes.toByteArray()).keys()).containsExactly("a", "b");
    bytes.write('c');
    assertThatThrownBy(with().of(bytes.toByteArray())::keys).hasMessageContaining("gzip data");
  }

  @Test
  void aCompressedTableIsToldFromAsManyRowsAsAPlainOne() throws IOException {
    byte[] table = compress(Compression.GZIP, "Title\nid;name\n1;ann\n");
    assertThat(with("--column=2").of(table).dedupe()).isEqualTo("id;name\n1;ann\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aMarkNamesTheEncodingAndRowsComeOutAsUtf8(Charset charset) throws IOException {
    byte[] bytes = "\uFEFFżółw\r\n😀\r\nżółw".getBytes(charset);
    assertThat(with().of(trickle(bytes, 1)).dedupe()).isEqualTo("żółw\r\n😀\r\n");
    assertThat(with("--encoding=latin1").of(bytes).keys()).containsExactly("żółw", "😀", "żółw");
  }

  @Test
  void aNamedEncodingGivesTheSameKeysAndKeepsTheRows() throws IOException {
    Charset windows = Charset.forName("windows-1252");
    Reading reading = with("--encoding", windows).of("5 €\ncafé\n".getBytes(windows));
    reading.check(with().of("5 €\n").build());
    assertThat(reading.out.toString(windows)).isEqualTo("5 €\n");
  }

  @Test
  void textThatIsNotInItsEncodingIsAnError() {
    byte[] bytes = "\uFEFFab\n".getBytes(UTF_16LE);
    assertThatThrownBy(with().of(Arrays.copyOf(bytes, bytes.length - 1))::keys)
        .hasMessage("standard input: is cut off or is not UTF-16LE text");
    assertThatThrownBy(with("--encoding=ansi")::keys).hasMessageContainingAll("--encoding", "ansi");
  }
}
