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
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file on any Hadoop file system. One on this machine is a {@link FileHome}. Any other is read
 * through a local copy, and an update is committed only if the file is still the one that it read.
 */
public final class HadoopHome implements FilterHome {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** The file systems that rename over a file in one step. Others delete it first. */
  private static final Set<String> ATOMIC_RENAME = Set.of("hdfs", "webhdfs", "swebhdfs");

  private final HadoopPath place;
  private final FileSystem files;
  private final Path path;
  private final java.nio.file.Path scratch;
  private final long mapAbove;
  private final boolean ownerOnly;
  private final List<Closeable> held = new ArrayList<>();

  private @Nullable HadoopLock lock;

  /** What tells one file at the path from the next, when this home last read or wrote it. */
  private List<Long> knownVersion = List.of();

  private HadoopHome(
      HadoopPath place, java.nio.file.Path scratch, long mapAbove, boolean ownerOnly) {
    this.place = place;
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
  static FilterHome forWriting(HadoopPath place, boolean seeded) throws IOException {
    java.nio.file.Path scratch = java.nio.file.Path.of(System.getProperty("java.io.tmpdir"));
    HadoopHome home = new HadoopHome(place, scratch, Runtime.getRuntime().maxMemory() / 2, seeded);
    if (home.exists()) {
      home.checkReplaceable(place.status());
    } else if (place.local().isPresent()) {
      Files.createDirectories(place.local().get().getParent());
    } else if (!home.files.mkdirs(home.path.getParent())) {
      throw new IOException("cannot make the folder of " + place);
    }
    return place.local().isPresent() ? of(place, scratch, home.mapAbove) : home;
  }

  @Override
  public boolean exists() throws IOException {
    return place.exists();
  }

  @Override
  public boolean claim() throws IOException {
    if (lock == null) {
      lock = HadoopLock.acquire(place);
      held.add(lock);
    }
    return exists();
  }

  @Override
  public Keys<byte[]> storedKeys() throws IOException {
    try (FilterReader reader = FilterReader.open(place)) {
      return Keys.encoded(reader.header.summary().keysId());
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
                  held.add(local);
                  return local.update(keys, null).filter();
                });
    return new Update<>(filter, false, () -> commit(filter));
  }

  /** Compares and swaps, under the lock. */
  private void commit(NativeFilter<?> filter) throws IOException {
    try (Closeable unlock = lock == null ? HadoopLock.acquire(place) : null) {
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
    try (FilterReader reader = FilterReader.open(place)) {
      return List.of(reader.checksums(), place.status().getModificationTime());
    }
  }

  private <T> T openCopy(IOFunction<java.nio.file.Path, T> opener) throws IOException {
    try (FilterReader reader = FilterReader.open(place)) {
      return openCopy(reader.from(0), toString(), scratch, opener);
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
    try (InputStream in = place.open()) {
      if (old.getLen() > 0 && !Header.hasMagic(in)) {
        throw new IOException(path + " is not a filter, so it is not replaced; delete it first");
      }
    }
  }

  /** Reads only as far as the first set bit, since the file may be too large to copy. */
  @Override
  public boolean mayHoldKeys() throws IOException {
    if (!exists() || place.status().getLen() == 0) {
      return false;
    }
    try (FilterReader reader = FilterReader.open(place)) {
      FilterHeader old = reader.header.summary();
      if (old.kind() != FilterKind.BLOOM) {
        return old.capacity() > 0;
      }
      InputStream in =
          new BufferedInputStream(reader.from(reader.header.length()), HadoopPath.BUFFER_BYTES);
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
    Path draft = place.sibling(".bloomery-" + UUID.randomUUID() + ".saving");
    try (Closeable discard = () -> files.delete(draft, false)) {
      try (OutputStream out =
          seeded
              ? new HadoopPath(files, draft).create(HadoopPath.OWNER_ONLY)
              : files.create(draft, false)) {
        filter.save(out);
      }
      if (ATOMIC_RENAME.contains(path.toUri().getScheme())) {
        FileUtil.rename(files, draft, path, Options.Rename.OVERWRITE);
      } else {
        swapIn(draft);
      }
    }
  }

  /** Moves the old filter aside, where readers find it until the new one has its place. */
  private void swapIn(Path draft) throws IOException {
    Path old = place.aside();
    if (files.exists(path)) {
      files.delete(old, false);
      rename(path, old);
    }
    try {
      rename(draft, path);
    } catch (IOException | RuntimeException failure) {
      try {
        if (files.exists(old)) {
          rename(old, path);
        }
      } catch (IOException | RuntimeException again) {
        failure.addSuppressed(again);
        throw new IOException("cannot replace " + path + "; the old filter is now " + old, failure);
      }
      throw failure;
    }
    files.delete(old, false);
  }

  private void rename(Path from, Path to) throws IOException {
    if (!files.rename(from, to)) {
      throw new IOException("cannot rename " + from + " to " + to);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(held.toArray(Closeable[]::new));
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
