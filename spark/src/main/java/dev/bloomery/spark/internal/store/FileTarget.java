package dev.bloomery.spark.internal.store;

import static org.apache.hadoop.fs.CommonPathCapabilities.ABORTABLE_STREAM;

import dev.bloomery.StorableFilter;
import dev.bloomery.internal.format.Header;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/** A file on any Hadoop file system. */
final class FileTarget implements Target {
  private final Place place;
  private final FileSystem files;
  private final Path path;

  FileTarget(Place place) throws IOException {
    this.place = place;
    this.files = place.files();
    this.path = place.path();
    if (files.exists(path)) {
      checkReplaceable(files.getFileStatus(path));
    } else if (place.local().isPresent()) {
      Files.createDirectories(place.local().get().getParent());
    } else if (!files.mkdirs(path.getParent())) {
      throw new IOException("cannot make the folder of " + path);
    }
  }

  private void checkReplaceable(FileStatus old) throws IOException {
    if (old.isDirectory()) {
      throw new IOException(path + " is a folder; a filter is one file, so name that");
    }
    try (InputStream in = files.open(path)) {
      if (old.getLen() > 0 && !Header.hasMagic(in)) {
        throw new IOException(path + " is not a filter, so it is not replaced; delete it first");
      }
    }
  }

  @Override
  public void replace(StorableFilter filter) throws IOException {
    if (place.local().isPresent()) {
      filter.save(place.local().get());
    } else if (files.hasPathCapability(path, ABORTABLE_STREAM)) {
      upload(filter);
    } else {
      writeAndRename(filter);
    }
  }

  /** An object store renames by copying, but shows an upload only once that is complete. */
  private void upload(StorableFilter filter) throws IOException {
    FSDataOutputStream out = files.create(path, true);
    try {
      filter.save(out);
    } catch (Throwable failure) {
      out.abort();
      throw failure;
    }
    out.close();
  }

  private void writeAndRename(StorableFilter filter) throws IOException {
    Path draft = new Path(path.getParent(), ".bloomery-" + UUID.randomUUID() + ".saving");
    try (Closeable discard = () -> files.delete(draft, false)) {
      try (OutputStream out = files.create(draft, false)) {
        filter.save(out);
      }
      FileUtil.rename(files, draft, path, Options.Rename.OVERWRITE);
    }
  }

  @Override
  public String toString() {
    return place.toString();
  }
}
