package dev.bloomery.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the README's Java. The comment after a println is what it must print. */
class ReadmeTest {
  static List<String> snippets() throws IOException {
    return matches("(?s)```java\n(.*?)```", Files.readString(Path.of("../README.md")));
  }

  @ParameterizedTest(name = "snippet {index}")
  @MethodSource("snippets")
  void printsWhatItSays(String snippet, @TempDir Path folder) throws Exception {
    Map<Boolean, String> parts =
        snippet.lines().collect(partitioningBy(line -> line.startsWith("import "), joining("\n")));
    Files.writeString(
        folder.resolve("Snippet.java"),
        "%s\nclass Snippet { public static void main(String[] a) throws Exception {\n%s\n} }"
            .formatted(parts.get(true), parts.get(false)));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process run =
        new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), "Snippet.java")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(run.getInputStream().readAllBytes(), UTF_8).lines())
        .isNotEmpty()
        .isEqualTo(matches("println.*; +// (.*)", snippet));
    assertThat(run.waitFor()).isZero();
  }

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
