package dev.bloomery.spark.internal.store;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** A full path on a Hadoop file system. */
record HadoopPath(FileSystem files, Path path) {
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
