package dev.bloomery.benchmarks.report;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * Runs commands in a folder of their own, with the checkout's {@code bloomery} on the PATH.
 *
 * <p>The variable {@code PEERS} names a folder with peers that are not on the PATH, and {@code
 * KEEP} a folder in which to leave the files.
 */
final class Shell implements Closeable {
  private final String kept = setting("KEEP", "");
  private final Path folder;

  Shell() throws IOException {
    folder =
        kept.isEmpty()
            ? Files.createTempDirectory("bloomery")
            : Files.createDirectories(Path.of(kept));
  }

  static String setting(String name, String fallback) {
    return System.getenv().getOrDefault(name, fallback);
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  void run(String command) throws IOException, InterruptedException {
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", command).directory(folder.toFile());
    Path root = Path.of("").toAbsolutePath();
    String classes = root.resolve("benchmarks/target/classes").toString();
    shell.environment().put("LC_ALL", "C");
    shell
        .environment()
        .put("PATH", root + ":" + System.getenv("PATH") + ":" + setting("PEERS", root.toString()));
    shell.environment().put("CLASSES", classes);
    int status = shell.inheritIO().start().waitFor();
    if (status != 0) {
      throw new IOException(command + " exited with " + status);
    }
  }

  @Override
  public void close() throws IOException {
    if (kept.isEmpty()) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }
}
