package dev.bloomery.spark.internal.store;

import dev.bloomery.internal.io.PartFolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** A full path on a Hadoop file system. */
record HadoopPath(FileSystem files, Path path) {
  static final FsPermission OWNER_ONLY = FsPermission.createImmutable((short) 0600);
  static final int BUFFER_BYTES = 64 << 10;

  private static final String ASIDE = ".bloomery-old.";
  private static final Pattern AZURE_CONTAINER = Pattern.compile("(?i)(abfs|wasb)s?://[\\w$-]+@.*");

  /** An @ in the host's part, or after what can be no port. A folder's name may have one too. */
  private static final Pattern LOGIN =
      Pattern.compile("(?s)[^/]*:/(/[^/]*|/?[^/:\\[]*:(?!\\d*/).*)@.*");

  static HadoopPath of(String name, Configuration hadoop) throws IOException {
    if (name.isBlank()) {
      throw new IllegalArgumentException("the filter's path is empty");
    }
    refuseLogin(name);
    Path path = new Path(name);
    FileSystem files = path.getFileSystem(hadoop);
    // Hadoop's checksum file beside a local one goes stale when any other program replaces that.
    return new HadoopPath(
        files instanceof LocalFileSystem local ? local.getRaw() : files, files.makeQualified(path));
  }

  /** Hadoop and Spark quote paths in their errors, logs and plans, so none may hold a secret. */
  static void refuseLogin(String name) {
    if (LOGIN.matcher(name).matches() && !AZURE_CONTAINER.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "the filter's path has a login before an @, which Spark's plans and logs would show;"
              + " put that in Hadoop's configuration");
    }
  }

  /**
   * Returns where the file waits while it is replaced, if the file system cannot rename over it.
   */
  Path aside() {
    return sibling(ASIDE + path.getName());
  }

  /** Returns the path that this one is {@link #aside} of, or else this one. */
  HadoopPath beforeSwap() {
    String name = path.getName();
    return name.startsWith(ASIDE)
        ? new HadoopPath(files, sibling(name.substring(ASIDE.length())))
        : this;
  }

  boolean exists() throws IOException {
    try {
      return status() != null;
    } catch (FileNotFoundException absent) {
      return false;
    }
  }

  FileStatus status() throws IOException {
    return reach(files::getFileStatus);
  }

  FSDataInputStream open() throws IOException {
    return reach(files::open);
  }

  /** Finds the old file while a swap is half done, also if its writer died there. */
  private <T> T reach(IOFunction<Path, T> access) throws IOException {
    try {
      return access.apply(path);
    } catch (FileNotFoundException absent) {
      try {
        return access.apply(aside());
      } catch (FileNotFoundException noSwapOrDone) {
        return access.apply(path);
      }
    }
  }

  /** Returns the folder that has its parts if it is split. */
  Path parts() throws IOException {
    Optional<java.nio.file.Path> local = local();
    return local.isPresent()
        ? new Path("file", null, PartFolder.of(local.get()).toString())
        : path.suffix(PartFolder.SUFFIX);
  }

  Path sibling(String name) {
    return new Path(path.getParent(), new Path(null, null, name));
  }

  /** Creates a file that has a mode from its first moment. */
  FSDataOutputStream create(FsPermission mode) throws IOException {
    short copies = files.getDefaultReplication(path);
    return files.create(
        path, mode, false, BUFFER_BYTES, copies, files.getDefaultBlockSize(path), null);
  }

  /** Returns the file as the JDK names it, if it is on this machine's own file system. */
  Optional<java.nio.file.Path> local() {
    return "file".equals(path.toUri().getScheme())
        ? Optional.of(java.nio.file.Path.of(path.toUri().getPath()))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
