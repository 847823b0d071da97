package dev.bloomery.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.bloomery.cli.output.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs command lines in this JVM, in a folder of their own. */
abstract class CommandFixture {
  @TempDir Path folder;
  @TempDir Path stateHome;

  final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void keepStateApart() {
    environment.put("XDG_STATE_HOME", stateHome.toString());
  }

  record Result(int exit, String out, String err) {
    /** Checks for success in silence, and returns the output. */
    String ok() {
      assertThat(err).isEmpty();
      assertThat(exit).isZero();
      return out;
    }

    void failsSaying(String... parts) {
      assertThat(err).startsWith("bloomery: ").hasLineCount(1).contains(parts);
      assertThat(err).doesNotContain("Exception");
      assertThat(exit).isEqualTo(2);
    }

    void warnsSaying(String... parts) {
      assertThat(err).startsWith("bloomery: warning: ").hasLineCount(1).contains(parts);
      assertThat(exit).isZero();
    }
  }

  /** Splits at spaces. A word such as {@code ~/a} is a file in the folder. */
  String[] arguments(String line) {
    return Stream.of(line.split(" "))
        .filter(word -> !word.isEmpty())
        .map(word -> word.startsWith("~/") ? file(word.substring(2)).toString() : word)
        .toArray(String[]::new);
  }

  Result run(String line) {
    return run(line, "");
  }

  Result run(String line, String input) {
    return run(line, new ByteArrayInputStream(input.getBytes(UTF_8)), new ByteArrayOutputStream());
  }

  Result run(String line, InputStream in, OutputStream out) {
    Result result = run(line, in, Channels.newChannel(out));
    String printed = out instanceof ByteArrayOutputStream kept ? kept.toString(UTF_8) : "";
    return new Result(result.exit, printed, result.err);
  }

  Result run(String line, String input, FullDisk out) {
    return run(line, new ByteArrayInputStream(input.getBytes(UTF_8)), out);
  }

  private Result run(String line, InputStream in, WritableByteChannel out) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exit = Bloomery.run(new Console(in, out, err, environment), arguments(line));
    return new Result(exit, "", err.toString(UTF_8));
  }

  /** Runs a command that has opened its filter by the time that something else happens. */
  Result runDisturbed(String line, String input, Runnable meanwhile) {
    InputStream in =
        new ByteArrayInputStream(input.getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            if (pos == 0) {
              meanwhile.run();
            }
            return super.read(bytes, offset, length);
          }
        };
    return run(line, in, new ByteArrayOutputStream());
  }

  static String wholeLines(String text) {
    return text.substring(0, text.lastIndexOf('\n') + 1);
  }

  JsonObject info(String filter) {
    return JsonParser.parseString(run("info --json " + filter).ok()).getAsJsonObject();
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  void damage(String name) throws IOException {
    byte[] bytes = Files.readAllBytes(file(name));
    bytes[bytes.length - 100] ^= 1;
    Files.write(file(name), bytes);
  }

  void mapEveryFilter() {
    environment.put("BLOOMERY_MAP_ABOVE", "1");
  }

  /** Returns the numbers of a half-open range, one on each line. */
  static String lines(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> i + "\n").collect(Collectors.joining());
  }
}
