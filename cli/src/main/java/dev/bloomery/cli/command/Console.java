package dev.bloomery.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.cli.store.Surroundings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Optional;

/** The streams and environment that a command runs with. */
public final class Console implements Surroundings {
  private final InputStream in;
  private final Output out;
  private final PrintStream err;
  private final Map<String, String> environment;

  /** Takes unbuffered streams. */
  public Console(
      InputStream in, OutputStream out, OutputStream err, Map<String, String> environment) {
    this.in = in;
    this.out = new Output(out);
    this.err = new PrintStream(err, true, UTF_8);
    this.environment = environment;
  }

  InputStream in() {
    return in;
  }

  Output out() {
    return out;
  }

  void print(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
  }

  @Override
  public Optional<String> variable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  @Override
  public void warn(String message) {
    report("warning: " + message);
  }

  /** Writes one line to standard error. An argument that it quotes may be a URL with a password. */
  void report(String message) {
    String safe = message.replaceAll("(?i)(rediss?:/+)\\S*@", "$1");
    err.println("bloomery: " + safe.strip().replaceAll("\\s*\\R\\s*", " "));
  }
}
