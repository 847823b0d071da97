package dev.bloomery.cli.output;

import dev.bloomery.file.FilterFiles;
import dev.bloomery.redis.internal.RedisAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a command from writing to a file that it reads, under any of its names. Inputs are named as
 * on the command line, where {@code -} is standard input.
 */
public final class OverwriteGuard {
  private final @Nullable Path stdin;
  private final @Nullable Path stdout;

  /** Takes paths that lead to the standard streams, if there are any. */
  public OverwriteGuard(@Nullable Path stdin, @Nullable Path stdout) {
    this.stdin = stdin;
    this.stdout = stdout;
  }

  /** Refuses an input that standard output leads to. */
  public void requireNotPrintedTo(List<String> inputs) throws IOException {
    if (stdout != null) {
      requireApart(stdout, "standard output", inputs);
    }
  }

  /** Refuses an input that is also an output, which the message calls by its role. */
  public void requireApart(Path output, String role, List<String> inputs) throws IOException {
    // A terminal or /dev/null can well be both.
    if (!Files.isRegularFile(output)) {
      return;
    }
    for (String name : inputs) {
      Path input = name.equals("-") ? stdin : Path.of(name);
      if (input != null && Files.exists(input) && Files.isSameFile(input, output)) {
        throw new IllegalArgumentException(
            "%s is read by this command, and is also %s; write to another file"
                .formatted(name.equals("-") ? "standard input" : name, role));
      }
    }
  }

  /**
   * Refuses outputs, which need not exist yet, of which one is also another or an input.
   *
   * @param printing whether standard output is one more
   */
  public void requireDistinct(List<Path> outputs, boolean printing, List<String> inputs)
      throws IOException {
    Map<Object, String> roles = new HashMap<>();
    for (String name : inputs) {
      Path input = name.equals("-") ? stdin : Path.of(name);
      if (input != null) {
        roles.put(identity(input), "is read by this command");
      }
    }
    if (printing && stdout != null) {
      roles.put(identity(stdout), "is standard output");
    }
    for (Path output : outputs) {
      String role = roles.put(identity(output), "is the output of another input or option");
      if (role != null && (Files.isRegularFile(output) || !Files.exists(output))) {
        throw new IllegalArgumentException(
            output + " " + role + ", and would be written over; write to another file");
      }
    }
  }

  /** Refuses a file for lines or a chart that holds a filter, or whose name holds a password. */
  public static void requireNoFilter(Path output) throws IOException {
    if (RedisAddress.hasLogin(output.toString())) {
      throw new IllegalArgumentException(
          output + " looks like a URL with a login; for a file of that name, start it with ./");
    } else if (Files.isRegularFile(output)
        && Files.isReadable(output)
        && FilterFiles.isFilterFile(output)) {
      throw new IllegalArgumentException(
          output + " is a filter, and would be written over; write to another file");
    }
  }

  /** Returns what is equal for all names of a file. */
  private static Object identity(Path file) throws IOException {
    Path path = file.toAbsolutePath();
    if (Files.exists(path)) {
      Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
      return key == null ? path.toRealPath() : key;
    }
    Path parent = path.getParent();
    return parent == null ? path : List.of(identity(parent), path.getFileName());
  }
}
