package dev.bloomery.spark.internal.store;

import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.home.FileHome;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.spark.internal.store.FilterFile.Version;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.time.Duration;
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
    // Opening checks that it is still the file that the query was planned with.
    try (FSDataInputStream in = file.open()) {
      if (local.isEmpty()) {
        Path block =
            SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2().toPath();
        in.seek(0);
        return HadoopHome.openCopy(
            in, file.toString(), block.resolveSibling(""), copy -> read(copy, file));
      }
    }
    NativeFilter<byte[]> filter = read(local.get(), file);
    // It may have been replaced meanwhile.
    file.open().close();
    return filter;
  }

  private static NativeFilter<byte[]> read(Path local, FilterFile file) throws IOException {
    return new FileHome(local, Duration.ZERO, file.maxHeapBytes())
        .read(Keys.encoded(file.keysId()), Access.READ);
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
