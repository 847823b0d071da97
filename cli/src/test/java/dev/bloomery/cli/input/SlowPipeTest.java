package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.compress;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.input.source.Compression;
import dev.bloomery.cli.keys.KeyFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlowPipeTest {
  private final ByteArrayOutputStream seen = new ByteArrayOutputStream();
  private final List<String> seenAtEachWait = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "--keys=text, UTF-8",
    "--encoding=latin1, ISO-8859-1",
    "--encoding=UTF-16LE, UTF-16LE"
  })
  void linesAreOutBeforeEachWait(String option, Charset charset) throws IOException {
    // "B" could be the start of bzip2 data.
    copy(with(option).of(bursts(charset, "B\n", "b\nhal", "f\n")));
    assertThat(seenAtEachWait).containsExactly("", "B\n", "B\nb\n", "B\nb\nhalf\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"b", "2"})
  void rowsAreOutBeforeEachWait(String column) throws IOException {
    copy(with("--column", column).of(bursts(UTF_8, "a,b\n", "1,2\r\n3,\"x\n", "y\"\n")));
    assertThat(seenAtEachWait)
        .containsExactly("", "a,b\n", "a,b\n1,2\r\n", "a,b\n1,2\r\n3,\"x\ny\"\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--keys=text", "--column=1"})
  void aFailureOfTheOutputIsNotBlamedOnTheInput(String option) {
    IOException full = new IOException("No space left on device");
    Reading reading = with(option).of(bursts(UTF_8, "a\n", "b\n"));
    assertThatThrownBy(
            () ->
                reading
                    .input()
                    .read(
                        reading.options.newFormat(ReadPurpose.CHECK),
                        ReadPurpose.CHECK,
                        batch -> {},
                        () -> {
                          if (!seenAtEachWait.isEmpty()) {
                            throw full;
                          }
                        }))
        .isSameAs(full);
  }

  @Test
  void jsonIsOutBeforeEachWait() throws IOException {
    copy(with("--field=a").of(bursts(UTF_8, "{\"a\":1}\n{", "\"a\":2}\n")));
    assertThat(seenAtEachWait).containsExactly("", "{\"a\":1}\n", "{\"a\":1}\n{\"a\":2}\n");
  }

  @Test
  void theValuesOfADocumentAreOutBeforeEachWait() throws IOException {
    copy(with("--field=a").of(bursts(UTF_8, "[\n{\"a\":1},\n", "{\"a\":2}]\n")));
    assertThat(seenAtEachWait).containsExactly("", "1\n", "1\n2\n");
  }

  @Test
  void recordsThatEndInNulAreOutBeforeEachWait() throws IOException {
    copy(with("-z").of(bursts(UTF_8, "a\0", "b\0")));
    assertThat(seenAtEachWait).containsExactly("", "a\0", "a\0b\0");
  }

  @ParameterizedTest
  @EnumSource(
      mode = EXCLUDE,
      names = {"LZMA", "COMPRESS", "BROTLI"})
  void compressedLinesAreOutBeforeEachWait(Compression format) throws IOException {
    copy(with().of(bursts(compress(format, "a\nb\nhal"), compress(format, "f\n"))));
    assertThat(seenAtEachWait).containsExactly("", "a\nb\n", "a\nb\nhalf\n");
  }

  @Test
  void theLinesOfAnUnfinishedGzipMemberAreOutToo() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] flushed;
    try (OutputStream gzip = new GZIPOutputStream(bytes, true)) {
      gzip.write("a\nb\n".getBytes(UTF_8));
      gzip.flush();
      flushed = bytes.toByteArray();
      bytes.reset();
      gzip.write("c\n".getBytes(UTF_8));
    }
    copy(with().of(bursts(flushed, bytes.toByteArray())));
    assertThat(seenAtEachWait).containsExactly("", "a\nb\n", "a\nb\nc\n");
  }

  private void copy(Reading reading) throws IOException {
    KeyFormat format = reading.options.newFormat(ReadPurpose.CHECK);
    BloomFilter<byte[]> empty = BloomFilter.create(format.keys(), 1, 0.01);
    reading.input().check(format, empty, reading.exact, Reading.selection(false, seen));
  }

  private InputStream bursts(Charset charset, String... bursts) {
    return bursts(Stream.of(bursts).map(burst -> burst.getBytes(charset)).toArray(byte[][]::new));
  }

  /** Returns a pipe that is empty between its bursts, and notes the output at each wait. */
  private InputStream bursts(byte[]... bursts) {
    return new ByteArrayInputStream(new byte[0]) {
      private int next;

      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        if (available() == 0) {
          seenAtEachWait.add(seen.toString(UTF_8));
          buf = next < bursts.length ? bursts[next++] : new byte[0];
          pos = 0;
          count = buf.length;
        }
        return super.read(into, offset, length);
      }
    };
  }
}
