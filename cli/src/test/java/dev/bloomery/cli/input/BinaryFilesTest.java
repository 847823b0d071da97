package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.latin1;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.cli.input.source.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A binary file is unpacked or refused, and a text is never taken for one. */
class BinaryFilesTest {
  @TempDir Path folder;

  /** Hadoop's codecs, snappy-java, compress and brotli wrote these. */
  @ParameterizedTest
  @CsvSource({
    "snappy, 0000001400000016144c612e6578616d706c650a622e6578616d706c650a",
    "lz4, 0000001400000016f005612e6578616d706c650a622e6578616d706c650a",
    "deflate, 789c4bd44bad48cc2dc849e54a82b3004b7e070c",
    "sz, ff060000734e61507059011800000381a038612e6578616d706c650a622e6578616d706c650a",
    "Z, 1f9d90615c94c113a60d1c366514881148d0204205",
    "br, a198000020ade01226a62ab9a4944eb666"
  })
  void whatOtherProgramsPackedIsReadAndACutIsAnError(String suffix, String hex) throws IOException {
    byte[] bytes = HexFormat.of().parseHex(hex);
    List<String> keys = List.of("a.example", "b.example");
    Path file = folder.resolve("list." + suffix);
    assertThat(with(Files.write(file, bytes)).keys()).isEqualTo(keys);
    if (!suffix.equals("br")) {
      assertThat(with().of(trickle(bytes, 1)).keys()).isEqualTo(keys);
    }
    // The format of compress has no end, and snappy's first ten bytes are an empty file.
    for (int length = 11; length < bytes.length && !suffix.equals("Z"); length++) {
      assertThatThrownBy(with(Files.write(file, Arrays.copyOf(bytes, length)))::keys, "%s", length)
          .hasMessageContaining("cut off");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "526172211a0700, RAR",
    "504152311504, Parquet",
    "d0cf11e0a1b11ae1, workbook",
    "4c5a4950010c, lzip",
    "894c5a4f000d0a1a0a, lzop",
    "4f52431100000a061204, ORC",
    "4f52430a061204080350, ORC",
    "4f52430a0b0a03000000, ORC",
    "4152524f57310000ffff, Arrow",
    "ffffffff7800000010000000, Arrow",
    "4f626a010414, Avro",
    "53455106, SequenceFile",
    "89424c4f4f4d0d0a, Bloomery filter"
  })
  void otherFormatsAreRefusedByName(String start, String name) {
    assertThatThrownBy(with().of(trickle(HexFormat.of().parseHex(start), 1))::keys)
        .hasMessageContaining(name);
  }

  @Test
  void theAdviceOnParquetQuotesTheFileForSqlAndTheShell() throws IOException {
    Path file = Files.write(folder.resolve("it's $1 [a].pq"), latin1("PAR1\25\4"));
    assertThatThrownBy(with(file)::keys)
        .hasMessageContaining(
            "duckdb -c \"COPY (FROM read_parquet('"
                + folder
                + "/it''s \\$1 [[]a].pq')) TO '/dev/stdout' (FORMAT csv)\"");
  }

  @Test
  void unknownBinaryDataIsRefusedAlsoInsideAKnownFormat() throws IOException {
    Random random = new Random(5);
    for (int i = 0; i < 200; i++) {
      byte[] noise = new byte[300 + random.nextInt(9_000)];
      random.nextBytes(noise);
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = Compression.GZIP.compress(packed)) {
        out.write(noise);
      }
      for (byte[] bytes : List.of(noise, packed.toByteArray())) {
        assertThatThrownBy(with().of(bytes)::keys).hasMessageContaining("is binary");
      }
    }
  }

  /** Bare blocks of snappy and lz4, and a pickled list. Each is mostly its text. */
  @ParameterizedTest
  @CsvSource({
    "a.snappy, 1c6c68747470733a2f2f73686f702e6578616d706c652f6974656d2f300a, bare snappy",
    "a.lz4, f005612e6578616d706c650a622e6578616d706c650a, bare snappy",
    "a, 14000000f005612e6578616d706c650a622e6578616d706c650a, is binary",
    "a, 80049510000000000000005d948c09612e6578616d706c6594612e, is binary"
  })
  void lightlyPackedTextIsRefused(String name, String hex, String message) throws IOException {
    Path file = Files.write(folder.resolve(name), HexFormat.of().parseHex(hex));
    assertThatThrownBy(with(file)::keys).hasMessageContaining(message);
  }

  @Test
  void textThatNeedsAnOptionIsRefusedWithoutIt() throws IOException {
    for (Charset charset : List.of(UTF_16LE, UTF_16BE, Charset.forName("UTF-32BE"))) {
      byte[] bytes = "ann\nbob\n".getBytes(charset);
      assertThatThrownBy(with().of(bytes)::keys).hasMessageContaining("needs --encoding");
      assertThat(with("--encoding", charset).of(bytes).keys()).containsExactly("ann", "bob");
    }
    assertThatThrownBy(with().of("a\0b\0c\0")::keys).hasMessageContaining("need -z");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x^2\n",
        "x\1y\1z\2w\3v\n",
        "ORCID\n",
        "ORC\n",
        "LZIP\n",
        "ARROW1\n",
        "\33[31mred\33[m\17\b\b\7\n",
        "8=FIX.4.2\1\71=5\1\63\65=0\1\n",
        "caf\u00e9\1na\u00efve\2\u00fc\n",
        "\4pass\n\5w\u00f6rd\n\20\21x\n\26y\n"
      })
  void textWithControlCharactersIsText(String text) throws IOException {
    assertThat(with().of(latin1(text)).keys()).hasSize((int) text.lines().count());
    assertThat(with().of(latin1(text.repeat(500))).keys())
        .hasSize(500 * (int) text.lines().count());
  }

  @ParameterizedTest
  @ValueSource(strings = {"hosts.com.br", "part.snappy", "part.deflate"})
  void aTextMayBeNamedLikeAPackedFile(String name) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "são.example\n");
    assertThat(with(file).keys()).containsExactly("são.example");
  }
}
