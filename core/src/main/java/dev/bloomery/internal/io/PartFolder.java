package dev.bloomery.internal.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * The folder beside a split filter's index. It has a folder for each generation of the filter, and
 * those have the parts. Both are named after random numbers, so no two writers share a name.
 */
public final class PartFolder {
  /** What the folder's name adds to the index's. */
  public static final String SUFFIX = ".parts";

  private PartFolder() {}

  /** Returns the folder of the index that a path leads to. */
  public static Path of(Path index) throws IOException {
    return beside(TargetFile.of(index).path());
  }

  /** Returns the name of a generation or a part. */
  public static String nameOf(long id) {
    return HexFormat.of().toHexDigits(id);
  }

  /** Returns whether a name is one that {@link #nameOf} gives. */
  public static boolean isOurs(String name) {
    return name.matches("[0-9a-f]{16}");
  }

  /** Returns whether a file is an index that has such a folder. */
  static boolean isUsedBy(Path file) throws IOException {
    return Files.isDirectory(beside(file), NOFOLLOW_LINKS)
        && Files.isReadable(file)
        && FilePrefix.isIndex(file);
  }

  /** Deletes the parts beside a file that is an index no more, and nothing that is not ours. */
  static void delete(Path file) throws IOException {
    deleteTree(beside(file));
  }

  private static void deleteTree(Path path) throws IOException {
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> inside = Files.newDirectoryStream(path)) {
        for (Path entry : inside) {
          if (isOurs(String.valueOf(entry.getFileName()))) {
            deleteTree(entry);
          }
        }
      }
    }
    try {
      Files.delete(path);
    } catch (DirectoryNotEmptyException someoneElses) {
      // What else is in it stays.
    }
  }

  private static Path beside(Path file) {
    return file.resolveSibling(file.getFileName() + SUFFIX);
  }
}
