package dev.bloomery.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.redis.internal.RedisAddress;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.input.BrokenInputStream;
import org.jspecify.annotations.Nullable;

/** The streams and environment that a command runs with. */
public final class Console {
  private final InputStream in;
  private final Output out;
  private final PrintStream err;
  private final Map<String, String> environment;
  private final OverwriteGuard overlaps;
  private @Nullable StopSignal stopSignal;

  /** Takes unbuffered streams that are not files. */
  public Console(
      InputStream in, WritableByteChannel out, OutputStream err, Map<String, String> environment) {
    this(in, new Output(out, null), err, environment, new OverwriteGuard(null, null));
  }

  private Console(
      InputStream in,
      Output out,
      OutputStream err,
      Map<String, String> environment,
      OverwriteGuard overlaps) {
    this.in = in;
    this.out = out;
    this.err = new PrintStream(err, true, UTF_8);
    this.environment = environment;
    this.overlaps = overlaps;
  }

  /** Returns this process's own. */
  public static Console ofProcess() {
    Path inFile = Path.of("/dev/stdin");
    Path outFile = Path.of("/dev/stdout");
    // System.out would hide write errors, and System.in would copy every byte once more.
    return new Console(
        Files.isDirectory(inFile) ? closedInput() : new FileInputStream(FileDescriptor.in),
        new Output(new FileOutputStream(FileDescriptor.out).getChannel(), outFile),
        new FileOutputStream(FileDescriptor.err),
        System.getenv(),
        new OverwriteGuard(inFile, outFile));
  }

  /** The launcher puts a folder in the place of a closed stream. */
  private static InputStream closedInput() {
    return new BrokenInputStream(() -> new IOException("it is closed"));
  }

  public OverwriteGuard overlaps() {
    return overlaps;
  }

  /** Has Ctrl-C or kill run an action, and then wait for the command to end by itself. */
  public void onStop(Runnable action) {
    stopSignal = new StopSignal(action);
  }

  /** Says that the command has ended, and has written its last message. */
  public void end() {
    if (stopSignal != null) {
      stopSignal.close();
    }
  }

  public InputStream in() {
    return in;
  }

  public Output out() {
    return out;
  }

  public void print(String text) throws IOException {
    out.write(text.getBytes(UTF_8));
  }

  /** Returns the value of an environment variable, unless it is missing or empty. */
  public Optional<String> variable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  /** Warns of an option that has a value in vain. The reason goes on from "has no effect". */
  public void warnIfGiven(String option, @Nullable Object value, String reason) {
    if (value != null) {
      warn(option + " has no effect " + reason);
    }
  }

  /** Tells the user of something that does not stop the command. */
  public void warn(String message) {
    report("warning: " + message);
  }

  /** Writes one line to standard error. An argument that it quotes may be a URL with a password. */
  public void report(String message) {
    String safe = RedisAddress.withoutLogins(message);
    err.println("bloomery: " + safe.strip().replaceAll("\\s*\\R\\s*", " "));
  }
}
