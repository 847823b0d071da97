package dev.bloomery.testing;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Things that some tests need. Without one, a test is skipped, or fails if {@code CI=true}. */
public final class Prerequisites {
  private Prerequisites() {}

  /** Returns a program on the PATH. */
  public static Path program(String name) {
    Optional<Path> found =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    require(found.isPresent(), name + " is not installed");
    return found.orElseThrow();
  }

  public static void require(boolean present, String problem) {
    if (present) {
      return;
    }
    if ("true".equals(System.getenv("CI"))) {
      fail(problem);
    }
    System.err.println("Skipped: " + problem);
    abort(problem);
  }
}
