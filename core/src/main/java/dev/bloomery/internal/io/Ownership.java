package dev.bloomery.internal.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Hands a new file to the people who could use an old one. No link is followed: whoever may write
 * to the folder could otherwise have root give them any file.
 */
final class Ownership {
  private static final Map<PosixFilePermission, PosixFilePermission> GROUP_TO_OTHERS =
      Map.of(GROUP_READ, OTHERS_READ, GROUP_WRITE, OTHERS_WRITE);

  private Ownership() {}

  static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /**
   * Gives a replacement the owner, group and mode of its target, if there is one yet. A private
   * seed does not take the mode of a file that had no secret to keep.
   */
  static void inherit(Path replacement, Path target) throws IOException {
    if (!isPosix(target) || !Files.isRegularFile(target, NOFOLLOW_LINKS)) {
      return;
    }
    PosixFileAttributes old = view(target).readAttributes();
    boolean kept = giveAway(replacement, old);
    Set<PosixFilePermission> mode = new HashSet<>(old.permissions());
    if (FilePrefix.hasSeed(replacement) && !FilePrefix.hasSeed(target)) {
      mode.retainAll(Set.of(OWNER_READ, OWNER_WRITE));
    }
    if (!view(replacement).readAttributes().group().equals(old.group())) {
      // What the old group could do is not for another, which gets what everybody had.
      GROUP_TO_OTHERS.forEach(
          (group, others) -> {
            if (!old.permissions().contains(others)) {
              mode.remove(group);
            }
          });
    }
    view(replacement).setPermissions(mode);
    if (!kept) {
      System.getLogger("dev.bloomery")
          .log(
              System.Logger.Level.WARNING,
              target
                  + " belonged to "
                  + old.owner().getName()
                  + ":"
                  + old.group().getName()
                  + ", which this user cannot keep; save it as that owner or as root");
    }
  }

  /** Opens a lock file to those who may write its target, or else to the owner of its folder. */
  static void share(Path lockFile, Path target) throws IOException {
    if (!isPosix(target)) {
      return;
    }
    try {
      boolean exists = Files.isRegularFile(target, NOFOLLOW_LINKS);
      PosixFileAttributes model =
          view(exists ? target : target.resolveSibling("")).readAttributes();
      if (exists) {
        Set<PosixFilePermission> mode = view(lockFile).readAttributes().permissions();
        mode.addAll(model.permissions());
        mode.addAll(Set.of(OWNER_READ, OWNER_WRITE));
        view(lockFile).setPermissions(mode);
      }
      giveAway(lockFile, model);
    } catch (FileSystemException unchangeable) {
      // The lock works all the same, and a writer who cannot open it removes it once it is free.
    }
  }

  /** Returns false if the system refuses: only root gives files away, or to others' groups. */
  private static boolean giveAway(Path file, PosixFileAttributes model) throws IOException {
    PosixFileAttributeView view = view(file);
    PosixFileAttributes now = view.readAttributes();
    try {
      if (!now.group().equals(model.group())) {
        view.setGroup(model.group());
      }
      if (!now.owner().equals(model.owner())) {
        view.setOwner(model.owner());
      }
      return true;
    } catch (FileSystemException refused) {
      return false;
    }
  }

  private static PosixFileAttributeView view(Path file) {
    return Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS);
  }
}
