package dev.bloomery.spark.internal.store;

import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.spark.internal.store.FilterFile.Version;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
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
    Path block =
        SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2().toPath();
    FilterHome home = HadoopHome.of(file.place(), block.resolveSibling(""), file.maxHeapBytes());
    // Before, for a clear error; after, in case it was replaced meanwhile.
    file.open().close();
    NativeFilter<byte[]> filter = home.read(Keys.encoded(file.keysId()), Access.READ);
    file.open().close();
    return filter;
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
