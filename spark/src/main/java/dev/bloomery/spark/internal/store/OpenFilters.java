package dev.bloomery.spark.internal.store;

import dev.bloomery.Ability;
import dev.bloomery.FilterFormatException;
import dev.bloomery.NativeFilter;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.spark.internal.store.FilterFile.Version;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/**
 * The filters that this process has opened, shared by all its tasks. One that is dropped is never
 * closed, since a task may still be asking it; the collector frees its memory and its file.
 */
public final class OpenFilters {
  private static final int MOST_KEPT = 16;

  /** In order of last use. */
  private static final Map<Version, Slot> SLOTS = new LinkedHashMap<>(MOST_KEPT, 0.75f, true);

  private OpenFilters() {}

  /** Returns a filter, which the first task to ask opens while the others wait. */
  public static NativeFilter<byte[]> get(FilterFile file) throws IOException {
    return slotOf(file.version).get(file);
  }

  private static synchronized Slot slotOf(Version version) {
    Slot slot = SLOTS.computeIfAbsent(version, unused -> new Slot());
    SLOTS.keySet().removeIf(old -> isOutdated(old, version));
    if (SLOTS.size() > MOST_KEPT) {
      SLOTS.remove(SLOTS.keySet().iterator().next());
    }
    return slot;
  }

  private static boolean isOutdated(Version old, Version wanted) {
    return old.path().equals(wanted.path()) && old.modified() < wanted.modified();
  }

  private static NativeFilter<byte[]> open(FilterFile file) throws IOException {
    Optional<Path> local = file.place().local();
    if (local.isPresent()) {
      // Before, for a clear error; after, in case it was replaced meanwhile.
      file.open().close();
      NativeFilter<byte[]> filter = open(local.get(), file);
      file.open().close();
      return filter;
    }
    Path block =
        SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2().toPath();
    // A temporary file is for its owner alone, as one with a seed must be.
    Path copy = Files.createTempFile(block.getParent(), "bloomery", ".bloom");
    try {
      try (FSDataInputStream in = file.open();
          OutputStream out = Files.newOutputStream(copy)) {
        in.seek(0);
        in.transferTo(out);
      }
      return open(copy, file);
    } catch (FilterFormatException fault) {
      throw new FilterFormatException(
          String.valueOf(fault.getMessage()).replace(copy.toString(), file.toString()));
    } finally {
      // A mapping outlives its file's name, so not even a killed executor leaves the copy behind.
      Files.deleteIfExists(copy);
    }
  }

  private static NativeFilter<byte[]> open(Path path, FilterFile file) throws IOException {
    if (Files.size(path) <= file.maxHeapBytes()
        || !FilterVariant.of(file.kind()).can(Ability.MAP)) {
      return Filters.load(path);
    }
    return Filters.map(path);
  }

  private static final class Slot {
    private SoftReference<@Nullable NativeFilter<byte[]>> held = new SoftReference<>(null);

    synchronized NativeFilter<byte[]> get(FilterFile file) throws IOException {
      NativeFilter<byte[]> filter = held.get();
      if (filter == null) {
        filter = open(file);
        held = new SoftReference<>(filter);
      }
      return filter;
    }
  }
}
