package dev.bloomery.cli.store;

import dev.bloomery.cli.output.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Where the command keeps what its next run on this host must know: {@code bloomery} under {@code
 * XDG_STATE_HOME}, which defaults to {@code ~/.local/state}.
 */
public final class StateFolder {
  private StateFolder() {}

  /** Returns the folder for one purpose, which is created for its owner alone if it is missing. */
  public static Path of(Console console, String purpose) throws IOException {
    Path folder = locate(console, purpose);
    try {
      return folder.getFileSystem().supportedFileAttributeViews().contains("posix")
          ? Files.createDirectories(
              folder,
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
          : Files.createDirectories(folder);
    } catch (IOException failure) {
      throw new IOException(
          "cannot create " + folder + "; set XDG_STATE_HOME to a folder that you can write to",
          failure);
    }
  }

  /** Returns where the folder for a purpose is, without creating it. */
  static Path locate(Console console, String purpose) {
    return stateHome(console).resolve("bloomery").resolve(purpose);
  }

  private static Path stateHome(Console console) {
    // The XDG specification has a relative path ignored.
    return console
        .variable("XDG_STATE_HOME")
        .map(Path::of)
        .filter(Path::isAbsolute)
        .orElseGet(
            () ->
                Path.of(
                    console.variable("HOME").orElse(System.getProperty("user.home")),
                    ".local",
                    "state"));
  }
}
