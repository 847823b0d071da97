package dev.bloomery.cli.store;

import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.output.Console;
import dev.bloomery.compressed.PackedFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.redis.internal.RedisAddress;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a filter lives. Closing lets go of its lock, mapping or connection, and drops whatever was
 * changed on the heap and not saved. Its {@code toString} is safe to print.
 */
public interface FilterLocation extends Closeable {
  /**
   * Returns the location that a FILTER argument names.
   *
   * @param format whose file it is, if not ours
   * @param blockHash the key of a BIP158 filter
   */
  static FilterLocation named(
      String name, @Nullable ForeignFormat format, @Nullable String blockHash, Console console) {
    if (blockHash != null && format != ForeignFormat.BIP158) {
      throw new IllegalArgumentException("--block-hash goes only with --format bip158");
    } else if (!RedisAddress.isUrl(name)) {
      Path path = FileLocation.pathOf(name);
      return format == null
          ? new NativeFile(path, console)
          : new ForeignFile(path, format, blockHash, console);
    } else if (format != null) {
      throw new IllegalArgumentException("--format is for files, and Redis holds our own filters");
    }
    return new RedisLocation(RedisAddress.parse(name, console::variable), console);
  }

  /** Returns the location of one of our own filters. */
  static FilterLocation named(String name, Console console) {
    return named(name, null, null, console);
  }

  /** Refuses a type of filter that cannot be kept here. */
  default void requireHolds(FilterType type) {}

  /** Shuts out other writers until this location is closed, and returns whether it has a filter. */
  boolean claim() throws IOException;

  /** Claims the location for a new filter, which only {@code force} lets replace an old one. */
  default void claimNew(boolean force) throws IOException {
    if (claim() && !force) {
      throw new IOException(this + " already exists; give --force to replace it");
    }
  }

  /** Opens the filter that is here. */
  OpenFilter open(Access access) throws IOException;

  /** Makes an empty filter that nobody sees until it is saved. */
  default OpenFilter draft(Keys<byte[]> keys, FilterPlan plan) throws IOException {
    return OpenFilter.create(keys, plan);
  }

  /** Makes an empty filter to be changed over a long time: in place, where that pays. */
  default OpenFilter start(Keys<byte[]> keys, FilterPlan plan) throws IOException {
    return OpenFilter.create(keys, plan);
  }

  /** Returns whether the filter opened for writing shows each change at once, without a save. */
  default boolean changesInPlace() {
    return isShared();
  }

  /** Opens the filter to be merged, packed or copied, and warns if it cannot be checked. */
  default OpenFilter scan(Console console) throws IOException {
    OpenFilter open = open(Access.SCAN);
    Warnings.ifUnchecked(open, this, console);
    return open;
  }

  /** Returns the folder in which a filter is written on its way here. */
  Path workFolder();

  /** Makes a filter the one that is here, unless it already lives here. */
  void save(StorableFilter filter) throws IOException;

  /** Saves the union of some Bloom filters, of which the one that is here may be one. */
  default void saveUnion(BloomView<byte[]> union, List<OpenFilter> parts) throws IOException {
    save(union);
  }

  /** Returns whether an open filter is the live one that others share here. */
  default boolean shares(OpenFilter other) throws IOException {
    return false;
  }

  /**
   * Refuses to change a filter whose file is among the inputs, where {@code -} is standard input.
   */
  default void requireApartFrom(List<String> inputs) throws IOException {}

  /** Returns the packed filter that is here, if that is what is here. */
  default Optional<PackedFilter<byte[]>> packed() throws IOException {
    return Optional.empty();
  }

  /** Returns whether this is a server's, where other writers are not shut out. */
  default boolean isShared() {
    return false;
  }
}
