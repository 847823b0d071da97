package dev.bloomery.spark.internal.store;

import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.home.FileHome;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.screening.ListExceptions;
import dev.bloomery.spark.internal.store.FilterFile.Version;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/**
 * The filters that this process has opened, shared by all its tasks. One that is dropped is never
 * closed, since a task may still be asking it; the collector frees its memory and its file.
 */
public final class OpenFilters {
  /** How many are kept besides those of the latest lookup. */
  private static final int OTHERS_KEPT = 15;

  /** In order of last use. */
  private static final Map<Version, Slot> SLOTS = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * A filter, and its exceptions if it is a blocklist, which can take too long to read in each
   * task.
   */
  public record OpenFilter(NativeFilter<byte[]> filter, ListExceptions exceptions) {}

  private OpenFilters() {}

  /** Returns some filters, which the first task to ask opens while the others wait. */
  public static List<OpenFilter> get(FilterSet set) throws IOException {
    long heap = set.storage().maxHeapBytes();
    long mapAbove = set.bytes() <= heap ? heap : heap / set.files().size();
    List<Slot> slots = slotsOf(set.files());
    List<OpenFilter> filters = new ArrayList<>();
    for (int i = 0; i < slots.size(); i++) {
      filters.add(slots.get(i).get(set.files().get(i), mapAbove));
    }
    return filters;
  }

  private static synchronized List<Slot> slotsOf(List<FilterFile> files) {
    List<Slot> slots = files.stream().map(file -> slotOf(file.version)).toList();
    while (SLOTS.size() > files.size() + OTHERS_KEPT) {
      SLOTS.remove(SLOTS.keySet().iterator().next());
    }
    return slots;
  }

  private static Slot slotOf(Version wanted) {
    if (!SLOTS.containsKey(wanted)) {
      SLOTS.keySet().removeIf(old -> isOutdated(old, wanted));
    }
    return SLOTS.computeIfAbsent(wanted, unused -> new Slot());
  }

  private static boolean isOutdated(Version old, Version wanted) {
    return old.path().equals(wanted.path()) && old.modified() < wanted.modified();
  }

  private static NativeFilter<byte[]> open(FilterFile file, long mapAbove) throws IOException {
    Optional<Path> local = file.place().local();
    // Opening checks that it is still the file that the query was planned with.
    try (FilterReader reader = file.open()) {
      if (local.isEmpty()) {
        Path block =
            SparkEnv.get().blockManager().diskBlockManager().createTempLocalBlock()._2().toPath();
        return HadoopHome.openCopy(
            reader.from(0),
            file.toString(),
            block.resolveSibling(""),
            copy -> read(copy, file, mapAbove));
      }
    }
    NativeFilter<byte[]> filter = read(local.get(), file, mapAbove);
    // It may have been replaced meanwhile.
    file.open().close();
    return filter;
  }

  private static NativeFilter<byte[]> read(Path local, FilterFile file, long mapAbove)
      throws IOException {
    return new FileHome(local, Duration.ZERO, mapAbove)
        .read(Keys.encoded(file.keysId()), Access.READ);
  }

  private static final class Slot {
    private SoftReference<@Nullable OpenFilter> held = new SoftReference<>(null);

    synchronized OpenFilter get(FilterFile file, long mapAbove) throws IOException {
      OpenFilter opened = held.get();
      if (opened == null) {
        NativeFilter<byte[]> filter = open(file, mapAbove);
        opened = new OpenFilter(filter, ListExceptions.of(filter.metadata()));
        held = new SoftReference<>(opened);
      }
      return opened;
    }
  }
}
