package dev.bloomery.spark.internal.store;

import static org.apache.hadoop.fs.CommonPathCapabilities.ABORTABLE_STREAM;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MutableFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.home.FileHome;
import dev.bloomery.internal.home.FilterHome;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/**
 * A file on any Hadoop file system. One on this machine is a {@link FileHome}. Any other is read
 * through a local copy, and an update is committed only if the file is still the one that it read.
 */
public final class HadoopHome implements FilterHome {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** The file systems that rename over a file in one step. Others delete it first. */
  private static final Set<String> ATOMIC_RENAME = Set.of("hdfs", "webhdfs", "swebhdfs");

  private static final int BUFFER_BYTES = 64 << 10;

  private final FileSystem files;
  private final Path path;
  private final java.nio.file.Path scratch;
  private final long mapAbove;
  private final boolean ownerOnly;
  private final List<Closeable> copies = new ArrayList<>();

  /** What tells one file at the path from the next, when this home last read or wrote it. */
  private List<Long> knownVersion = List.of();

  private HadoopHome(
      HadoopPath place, java.nio.file.Path scratch, long mapAbove, boolean ownerOnly) {
    this.files = place.files();
    this.path = place.path();
    this.scratch = scratch;
    this.mapAbove = mapAbove;
    this.ownerOnly = ownerOnly;
  }

  /** Returns a home that copies a remote file to a scratch folder. */
  static FilterHome of(HadoopPath place, java.nio.file.Path scratch, long mapAbove) {
    return place.local().isPresent()
        ? new FileHome(place.local().get(), PATIENCE, mapAbove)
        : new HadoopHome(place, scratch, mapAbove, false);
  }

  /**
   * Returns a home to write to, after making its folder. It refuses a file that is no filter.
   *
   * @param seeded whether the filters have a seed, which others are not to read
   */
  public static FilterHome forWriting(String name, Configuration hadoop, boolean seeded)
      throws IOException {
    HadoopPath place = HadoopPath.of(name, hadoop);
    java.nio.file.Path scratch = java.nio.file.Path.of(System.getProperty("java.io.tmpdir"));
    HadoopHome home = new HadoopHome(place, scratch, Runtime.getRuntime().maxMemory() / 2, seeded);
    if (home.exists()) {
      home.checkReplaceable(home.files.getFileStatus(home.path));
    } else if (place.local().isPresent()) {
      Files.createDirectories(place.local().get().getParent());
    } else if (!home.files.mkdirs(home.path.getParent())) {
      throw new IOException("cannot make the folder of " + place);
    }
    return place.local().isPresent() ? of(place, scratch, home.mapAbove) : home;
  }

  @Override
  public boolean exists() throws IOException {
    return files.exists(path);
  }

  @Override
  public Keys<byte[]> storedKeys() throws IOException {
    try (InputStream in = files.open(path)) {
      return Keys.encoded(Header.read(in).summary().keysId());
    }
  }

  @Override
  public <K> NativeFilter<K> read(Keys<K> keys, Access access) throws IOException {
    return openCopy(copy -> new FileHome(copy, PATIENCE, mapAbove).read(keys, access));
  }

  @Override
  public <K> Update<K> update(Keys<K> keys, @Nullable FilterPlan ifAbsent) throws IOException {
    knownVersion = version();
    MutableFilter<K> filter =
        ifAbsent != null && knownVersion.isEmpty()
            ? FilterHome.createOnHeap(keys, ifAbsent)
            : openCopy(
                copy -> {
                  FileHome local = new FileHome(copy, PATIENCE, mapAbove);
                  copies.add(local);
                  return local.update(keys, null).filter();
                });
    return new Update<>(filter, false, () -> commit(filter));
  }

  /** Compares and swaps under a lock file, which only one writer can create. */
  private void commit(NativeFilter<?> filter) throws IOException {
    Path lock = new Path(path.getParent(), "." + path.getName() + ".lock");
    if (!files.createNewFile(lock)) {
      throw new IOException(path + " is in use by another writer; if none runs, delete " + lock);
    }
    try (Closeable unlock = () -> files.delete(lock, false)) {
      if (!knownVersion.equals(version())) {
        throw new IOException(path + " was changed by another writer, so nothing was saved");
      }
      replace(filter);
      knownVersion = version();
    }
  }

  private List<Long> version() throws IOException {
    if (!exists()) {
      return List.of();
    }
    try (FSDataInputStream in = files.open(path)) {
      long checksums = FilterFile.checksums(Header.read(in), in);
      return List.of(checksums, files.getFileStatus(path).getModificationTime());
    }
  }

  private <T> T openCopy(IOFunction<java.nio.file.Path, T> opener) throws IOException {
    try (InputStream in = files.open(path)) {
      return openCopy(in, toString(), scratch, opener);
    }
  }

  /** Copies a remote file to a scratch folder and opens it there. Errors give its own name. */
  static <T> T openCopy(
      InputStream in,
      String name,
      java.nio.file.Path scratch,
      IOFunction<java.nio.file.Path, T> opener)
      throws IOException {
    // A temporary file is for its owner alone, as one with a seed must be.
    java.nio.file.Path copy = Files.createTempFile(scratch, "bloomery", ".bloom");
    // A mapping outlives its file's name, so not even a killed executor leaves the copy behind.
    try (Closeable delete = () -> Files.deleteIfExists(copy)) {
      try (OutputStream out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      }
      return opener.apply(copy);
    } catch (FilterFormatException fault) {
      throw new FilterFormatException(
          String.valueOf(fault.getMessage()).replace(copy.toString(), name));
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

  /** Reads only as far as the first set bit, since the file may be too large to copy. */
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
  public void replace(StorableFilter filter) throws IOException {
    if (files.hasPathCapability(path, ABORTABLE_STREAM)) {
      upload(filter);
    } else {
      writeAndRename(
          filter, ownerOnly || (filter instanceof NativeFilter<?> ours && ours.keys().seed() != 0));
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
    FsPermission mode = new FsPermission(FsAction.READ_WRITE, FsAction.NONE, FsAction.NONE);
    short copies = files.getDefaultReplication(file);
    return files.create(
        file, mode, false, BUFFER_BYTES, copies, files.getDefaultBlockSize(file), null);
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
  public void close() throws IOException {
    IOUtils.close(copies.toArray(Closeable[]::new));
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
