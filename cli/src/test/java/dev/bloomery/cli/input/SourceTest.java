package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.latin1;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void readsEveryMemberHoweverTheyArrive(Compression format) throws IOException {
    byte[] members = compress(format, "a\nb", "", "c\nd\n");
    assertThat(with().of(members).keys()).containsExactly("a", "bc", "d");
    assertThat(with().of(trickle(members, 1)).keys()).containsExactly("a", "bc", "d");
    assertThat(with(Files.write(folder.resolve("list"), members)).keys()).hasSize(3);
    assertThat(with().of(compress(format, "")).keys()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"GZIP, list.gz", "BZIP2, list.bz2", "XZ, list.xz", "ZSTD, list.zst"})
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
  @EnumSource
  void aCutOnStandardInputIsAnError(Compression format) throws IOException {
    byte[] whole = compress(format, "alpha\nbeta\n");
    for (int length = format == Compression.BZIP2 ? 5 : 2; length < whole.length; length++) {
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
  @ValueSource(strings = {"BZh", "BZh9", "BZh91AY&SY", "BZh91AY&SY is its start", "(", "PK", "P*M"})
  void textThatStartsLikeASignatureIsText(String line) throws IOException {
    assertThat(with().of(line + "\nnext line\n").keys()).containsExactly(line, "next line");
    assertThat(with().of(line + "\n").keys()).containsExactly(line);
  }

  @Test
  void aWorkbookIsRefusedByName() {
    assertThatThrownBy(with().of("PK\3\4...")::keys).hasMessageContaining("zip archive");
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

  private static byte[] compress(Compression format, String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String member : members) {
      try (OutputStream out =
          switch (format) {
            case GZIP -> new GZIPOutputStream(bytes);
            case BZIP2 -> new BZip2CompressorOutputStream(bytes, 1);
            case XZ -> new XZCompressorOutputStream(bytes);
            case ZSTD -> new ZstdOutputStream(bytes);
          }) {
        out.write(member.getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }
}
