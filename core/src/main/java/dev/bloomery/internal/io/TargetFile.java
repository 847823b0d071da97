package dev.bloomery.internal.io;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/** The file that a path leads to, and the names beside it that only its lock's holder may use. */
record TargetFile(Path path) {
  private static final String DRAFT = ".building";

  /** Follows symbolic links, also one to a file that does not exist yet. */
  static TargetFile of(Path path) throws IOException {
    String name = String.valueOf(path.getFileName());
    if (name.startsWith(".") && name.endsWith(DRAFT)) {
      // No user chose this name, so a link there was planted.
      if (Files.isSymbolicLink(path)) {
        throw new IOException(path + " is a symbolic link, but its name is needed; remove it");
      }
      return new TargetFile(folderOf(path).resolve(name));
    }
    try {
      // The system follows the links first, so its rules against loops and planted links apply.
      if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
        throw new IOException(path + " is not a regular file");
      }
      return new TargetFile(path.toRealPath());
    } catch (NoSuchFileException absent) {
      return Files.isSymbolicLink(path)
          ? of(path.resolveSibling(Files.readSymbolicLink(path)))
          : new TargetFile(folderOf(path).resolve(path.getFileName()));
    } catch (FileSystemException unreachable) {
      folderOf(path);
      throw unreachable;
    }
  }

  /** Returns where a save writes. A fixed name lets the next writer clear up after a killed one. */
  Path saving() {
    return hidden(".saving");
  }

  /** Returns where a replacement is built in place. */
  Path draft() {
    return hidden(DRAFT);
  }

  /** Returns all that a writer may leave behind. A draft is itself saved and locked. */
  List<Path> temporaries() {
    return List.of(saving(), draft(), new TargetFile(draft()).saving(), LockFile.pathFor(draft()));
  }

  private Path hidden(String suffix) {
    return path.resolveSibling("." + path.getFileName() + suffix);
  }

  private static Path folderOf(Path path) throws IOException {
    Path folder = path.toAbsolutePath().resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(folder.toString(), null, "no such folder");
    }
    return folder.toRealPath();
  }
}
