package dev.bloomery.cli.store;

import dev.bloomery.cli.output.Console;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;

/**
 * Where the command keeps what its next run on this host must know: {@code bloomery} under {@code
 * XDG_STATE_HOME}, which defaults to {@code ~/.local/state}.
 */
public final class StateFolder {
  private StateFolder() {}

  /** Like {@link #fileFor}, and creates the folder, for its owner alone, if it is missing. */
  public static Path prepare(Object filter, String purpose, Console console) throws IOException {
    Path file = fileFor(filter, purpose, console);
    Path folder = file.resolveSibling("");
    try {
      if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
      return Files.createDirectories(folder).resolve(file.getFileName());
    } catch (IOException failure) {
      throw new IOException(
          "cannot create " + folder + "; set XDG_STATE_HOME to a folder that you can write to",
          failure);
    }
  }

  /** Returns the name of the file for a filter in Redis, in a folder that need not exist. */
  static Path fileFor(Object filter, String purpose, Console console) {
    // The XDG specification has a relative path ignored.
    Path home = Path.of(console.variable("HOME").orElse(System.getProperty("user.home")));
    Path state =
        console
            .variable("XDG_STATE_HOME")
            .map(Path::of)
            .filter(Path::isAbsolute)
            .orElse(home.resolve(".local/state"));
    UUID name = UUID.nameUUIDFromBytes(filter.toString().getBytes(StandardCharsets.UTF_8));
    return state.resolve("bloomery").resolve(purpose).resolve(name.toString());
  }
}
