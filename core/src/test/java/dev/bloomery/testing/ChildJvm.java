package dev.bloomery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class from the test class path in a JVM of its own. */
public final class ChildJvm {
  private ChildJvm() {}

  /** Prepares a JVM whose errors go to its standard output. */
  public static ProcessBuilder command(List<String> options, Class<?> main, Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  /** Runs a JVM to a clean end, and returns what it printed. */
  public static String output(List<String> options, Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    Process child = command(options, main, arguments).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
    return output.strip();
  }
}
