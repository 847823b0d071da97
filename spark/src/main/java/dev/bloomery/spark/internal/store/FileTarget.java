package dev.bloomery.spark.internal.store;

import static org.apache.hadoop.fs.CommonPathCapabilities.ABORTABLE_STREAM;

import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.StorableFilter;
import dev.bloomery.internal.format.Header;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;

/** A file on any Hadoop file system. */
final class FileTarget implements Target {
  /** The file systems that rename over a file in one step. Others delete it first. */
  private static final Set<String> ATOMIC_RENAME = Set.of("hdfs", "webhdfs", "swebhdfs");

  private static final int BUFFER_BYTES = 64 << 10;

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
  public boolean mayHoldKeys() throws IOException {
    if (!files.exists(path) || files.getFileStatus(path).getLen() == 0) {
      return false;
    }
    try (InputStream in = new BufferedInputStream(files.open(path), BUFFER_BYTES)) {
      FilterHeader old = Header.read(in).summary();
      if (old.kind() != FilterKind.BLOOM) {
        return old.capacity() > 0;
      }
      for (long left = old.payloadBytes(); left > 0; left--) {
        if (in.read() != 0) {
          return true;
        }
      }
      return false;
    }
  }

  @Override
  public void replace(StorableFilter filter, boolean seeded) throws IOException {
    if (place.local().isPresent()) {
      filter.save(place.local().get());
    } else if (files.hasPathCapability(path, ABORTABLE_STREAM)) {
      upload(filter);
    } else {
      writeAndRename(filter, seeded);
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

  private void writeAndRename(StorableFilter filter, boolean seeded) throws IOException {
    Path draft = sibling("saving");
    try (Closeable discard = () -> files.delete(draft, false)) {
      try (OutputStream out = seeded ? createPrivate(draft) : files.create(draft, false)) {
        filter.save(out);
      }
      if (ATOMIC_RENAME.contains(path.toUri().getScheme())) {
        FileUtil.rename(files, draft, path, Options.Rename.OVERWRITE);
      } else if (files.exists(path)) {
        swapIn(draft);
      } else {
        rename(draft, path);
      }
    }
  }

  /** Moves the old filter aside, and deletes it only once the new one has its place. */
  private void swapIn(Path draft) throws IOException {
    Path old = sibling("old");
    rename(path, old);
    try {
      rename(draft, path);
    } catch (IOException | RuntimeException failure) {
      try {
        rename(old, path);
      } catch (IOException | RuntimeException again) {
        failure.addSuppressed(again);
        throw new IOException("cannot replace " + path + "; the old filter is now " + old, failure);
      }
      throw failure;
    }
    files.delete(old, false);
  }

  private OutputStream createPrivate(Path file) throws IOException {
    FsPermission ownerOnly = new FsPermission(FsAction.READ_WRITE, FsAction.NONE, FsAction.NONE);
    short copies = files.getDefaultReplication(file);
    return files.create(
        file, ownerOnly, false, BUFFER_BYTES, copies, files.getDefaultBlockSize(file), null);
  }

  private void rename(Path from, Path to) throws IOException {
    if (!files.rename(from, to)) {
      throw new IOException("cannot rename " + from + " to " + to);
    }
  }

  private Path sibling(String suffix) {
    return new Path(path.getParent(), ".bloomery-" + UUID.randomUUID() + "." + suffix);
  }

  @Override
  public String toString() {
    return place.toString();
  }
}
