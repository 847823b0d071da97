package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.cli.keys.KeyFormat;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
                        reading.options.newFormat(Use.CHECK),
                        Use.CHECK,
                        batch -> {},
                        () -> {
                          if (!seenAtEachWait.isEmpty()) {
                            throw full;
                          }
                        }))
        .isSameAs(full);
  }

  @Test
  void longWorkShowsABarAndErasesIt() throws IOException {
    PrintStream terminal = new PrintStream(seen, true, UTF_8);
    try (Progress progress = new Progress(List.of("-"), terminal, Duration.ZERO)) {
      progress.advance(100);
      assertThat(seen.size()).isZero();
      progress.advance(5 << 20);
    }
    assertThat(seen.toString(UTF_8))
        .contains("reading", "5/? MiB")
        .endsWith(" \r")
        .doesNotContain("\n");
  }

  private void copy(Reading reading) throws IOException {
    KeyFormat format = reading.options.newFormat(Use.CHECK);
    OutputStream out = new BufferedOutputStream(seen);
    BloomFilter<byte[]> empty = BloomFilter.create(format.keys(), 1, 0.01);
    reading.input().check(format, empty, true, reading.exact, out);
  }

  /** Returns a pipe that is empty between its bursts, and notes the output at each wait. */
  private InputStream bursts(Charset charset, String... bursts) {
    return new ByteArrayInputStream(new byte[0]) {
      private int next;

      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        if (available() == 0) {
          seenAtEachWait.add(seen.toString(UTF_8));
          buf = next < bursts.length ? bursts[next++].getBytes(charset) : new byte[0];
          pos = 0;
          count = buf.length;
        }
        return super.read(into, offset, length);
      }
    };
  }
}
