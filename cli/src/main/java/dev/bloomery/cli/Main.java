package dev.bloomery.cli;

import dev.bloomery.cli.command.Bloomery;
import dev.bloomery.cli.command.Console;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;

/** The {@code bloomery} command. */
public final class Main {
  private Main() {}

  /** Runs a command line and exits with its code. */
  public static void main(String[] arguments) throws IOException {
    String rehearsal = System.getProperty("bloomery.rehearsal");
    if (rehearsal != null) {
      Rehearsal.in(Path.of(rehearsal));
    }
    // System.out would hide write errors, and System.in would copy every byte once more.
    Console console =
        new Console(
            new FileInputStream(FileDescriptor.in),
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            System.getenv());
    int code = Bloomery.run(console, arguments);
    if (Bloomery.isPlainCheck(arguments)) {
      // From JDK 21, an orderly exit sets up logging first, which takes a third of such a run.
      Runtime.getRuntime().halt(code);
    }
    System.exit(code);
  }
}
