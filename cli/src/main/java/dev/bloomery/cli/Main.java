package dev.bloomery.cli;

import dev.bloomery.cli.command.Bloomery;
import dev.bloomery.cli.output.Console;
import java.io.IOException;
import java.nio.file.Path;

/** The {@code bloomery} command. */
public final class Main {
  private Main() {}

  /** Runs a command line and exits with its code. */
  public static void main(String[] arguments) throws IOException {
    String training = System.getProperty("bloomery.training");
    if (training != null) {
      ClassArchiveTraining.runIn(Path.of(training));
    }
    Launcher.follow();
    int code = Launcher.exitCode(Bloomery.run(Console.ofProcess(), arguments));
    if (Bloomery.isPlainCheck(arguments)) {
      // From JDK 21, an orderly exit sets up logging first, which takes a third of such a run.
      Runtime.getRuntime().halt(code);
    }
    System.exit(code);
  }
}
