package dev.bloomery.fuzz;

import dev.bloomery.FilterFormatException;
import java.io.IOException;
import java.nio.file.Path;

/** What Jazzer calls, in a JVM whose working folder is the target's own. */
public final class Harness {
  static final String TARGET_PROPERTY = "fuzz.target";

  static final Target TARGET = Targets.named(System.getProperty(TARGET_PROPERTY));
  private static final Path FILE = Path.of("input");

  private Harness() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    try {
      TARGET.attempt().run(input, FILE);
    } catch (FilterFormatException refused) {
      // A refusal is a right answer.
    }
  }
}
