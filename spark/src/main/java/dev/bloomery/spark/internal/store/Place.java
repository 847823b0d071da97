package dev.bloomery.spark.internal.store;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;

/** A full path on a Hadoop file system. */
record Place(FileSystem files, Path path) {
  static Place of(String name, Configuration hadoop) throws IOException {
    if (name.isBlank()) {
      throw new IllegalArgumentException("the filter's path is empty");
    }
    Path path = new Path(name);
    FileSystem files = path.getFileSystem(hadoop);
    // Hadoop's checksum file beside a local one goes stale when any other program replaces that.
    return new Place(
        files instanceof LocalFileSystem local ? local.getRaw() : files, files.makeQualified(path));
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
