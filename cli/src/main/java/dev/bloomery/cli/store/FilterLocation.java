package dev.bloomery.cli.store;

import dev.bloomery.Ability;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.output.Console;
import dev.bloomery.compressed.PackedFilter;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.internal.home.FileHome;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.internal.home.FilterHome.Access;
import dev.bloomery.internal.home.FilterHome.Update;
import dev.bloomery.internal.spelling.Parse;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.internal.home.RedisHome;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A FILTER argument: the {@link FilterHome} that it names, with the command's settings, warnings
 * and foreign formats. Closing it drops whatever was changed on the heap and not saved.
 */
public final class FilterLocation implements Closeable {
  private static final long MAP_ABOVE = 128 << 20;

  private final Console console;
  private final @Nullable ForeignFormat format;
  private final @Nullable String blockHash;
  private final FilterHome home;
  private @Nullable RollbackWatch rollbacks;
  private @Nullable Update<byte[]> update;

  /** Names one of our own filters. */
  public FilterLocation(String name, Console console) {
    this(name, null, null, console);
  }

  /**
   * Names a filter.
   *
   * @param format whose file it is, if not ours
   * @param blockHash the key of a BIP158 filter
   */
  public FilterLocation(
      String name, @Nullable ForeignFormat format, @Nullable String blockHash, Console console) {
    this.console = console;
    this.format = format;
    this.blockHash = blockHash;
    if (blockHash != null && format != ForeignFormat.BIP158) {
      throw new IllegalArgumentException("--block-hash goes only with --format bip158");
    } else if (!RedisAddress.isUrl(name)) {
      home = fileHome(name, console);
    } else if (format != null) {
      throw new IllegalArgumentException("--format is for files, and Redis holds our own filters");
    } else {
      rollbacks = new RollbackWatch(RedisAddress.parse(name, console::variable), console);
      home = rollbacks.home();
    }
  }

  private static FileHome fileHome(String name, Console console) {
    if (name.isEmpty() || name.equals("-") || name.contains("://") || RedisAddress.hasLogin(name)) {
      throw new IllegalArgumentException(
          "a filter is a file or redis://HOST:PORT/NAME, got '" + name + "'");
    }
    String wait = console.variable("BLOOMERY_LOCK_WAIT").orElse(null);
    Duration patience = wait == null ? Duration.ofSeconds(30) : Parse.duration(wait).orElse(null);
    if (patience == null) {
      throw new IllegalArgumentException(
          "BLOOMERY_LOCK_WAIT must be a time such as 1s or 10min, got " + wait);
    }
    Path path = Path.of(name);
    String limit = console.variable("BLOOMERY_MAP_ABOVE").orElse(null);
    try {
      long bytes = limit == null ? MAP_ABOVE : Parse.size(limit);
      return new FileHome(path, patience, Math.min(bytes, Runtime.getRuntime().maxMemory() / 2));
    } catch (IllegalArgumentException mistake) {
      throw new IllegalArgumentException("BLOOMERY_MAP_ABOVE: " + mistake.getMessage(), mistake);
    }
  }

  /** Refuses a type of filter that cannot be kept here. */
  public void requireHolds(FilterType type) {
    if (type instanceof FilterType.Native ours && !home.holds(ours.variant())) {
      throw type.cannot("be kept in Redis", home::holds);
    }
  }

  /** Refuses to change a file that is among the inputs, where {@code -} is standard input. */
  public void requireApartFrom(List<String> inputs) throws IOException {
    if (!isShared()) {
      console.overlaps().requireApart(path(), "the filter that it writes", inputs);
    }
  }

  /** Takes the writer's lock, if there is one, and returns whether a filter is stored. */
  public boolean claim() throws IOException {
    return home.claim();
  }

  /** Claims the location for a new filter, which only {@code force} lets replace an old one. */
  public void claimNew(boolean force) throws IOException {
    if (claim() && !force) {
      throw new IOException(this + " already exists; give --force to replace it");
    }
  }

  /** Opens the stored filter for lookups. */
  public OpenFilter open(Access access) throws IOException {
    return open(access, false);
  }

  /** Opens the filter to be merged, packed or copied, and warns if it cannot be checked. */
  public OpenFilter scan() throws IOException {
    OpenFilter open = open(Access.SCAN);
    FilterWarnings.ifUnchecked(open, this, console);
    return open;
  }

  /** Opens the stored filter for changes, which {@link #save} keeps. */
  public OpenFilter openToChange() throws IOException {
    return open(Access.READ, true);
  }

  private OpenFilter open(Access access, boolean toChange) throws IOException {
    if (!(home instanceof FileHome file)) {
      return openOurs(home.storedKeys(), access, toChange, false);
    }
    console.overlaps().requireNotPrintedTo(List.of(toString()));
    if (toChange) {
      file.claimForUpdate();
    }
    try {
      if (format != null) {
        return new OpenFilter(format.load(path(), blockHash), format, false);
      }
      FilterHeader header = FilterFiles.readHeader(path());
      // A kind that takes no keys is read, and the command then says what it cannot do.
      boolean changes =
          toChange
              && header.kind() != FilterKind.PACKED
              && FilterVariant.of(header.kind()).can(Ability.ADD);
      return openOurs(Keys.encoded(header.keysId()), access, changes, header.checksumStale());
    } catch (OutOfMemoryError tooLarge) {
      throw new IOException(OpenFilter.beyondHeap(this, Files.size(path())), tooLarge);
    }
  }

  private OpenFilter openOurs(Keys<byte[]> keys, Access access, boolean toChange, boolean unchecked)
      throws IOException {
    if (!toChange) {
      return OpenFilter.of(home.read(keys, access), unchecked);
    }
    update = home.update(keys, null);
    return OpenFilter.of(update.filter(), unchecked);
  }

  /**
   * Makes an empty filter: in place where that pays, or as a draft that nobody sees until saved.
   */
  public OpenFilter create(Keys<byte[]> keys, FilterPlan plan, boolean draft) throws IOException {
    try {
      update = draft ? home.draft(keys, plan) : home.update(keys, plan);
      return new OpenFilter(update.filter(), plan);
    } catch (OutOfMemoryError tooLarge) {
      throw OpenFilter.beyondHeap(plan);
    }
  }

  /** Returns the packed filter that is here, if that is what is here. */
  public Optional<PackedFilter<byte[]>> packed() throws IOException {
    if (isShared()
        || format != null
        || FilterFiles.readHeader(path()).kind() != FilterKind.PACKED) {
      return Optional.empty();
    }
    console.overlaps().requireNotPrintedTo(List.of(toString()));
    return Optional.of(PackedFilter.map(path(), Long.MAX_VALUE));
  }

  /** Returns whether something is stored here that is not known to be empty. */
  public boolean mayHoldKeys() throws IOException {
    try {
      return home.mayHoldKeys()
          && (format == null || open(Access.READ).filter().stats().estimatedKeys() > 0);
    } catch (IOException unreadable) {
      return true;
    }
  }

  /** Gives a blocklist that is about to be saved here the exceptions that were read for it. */
  public void addExceptions(OpenFilter open, List<String> lines) {
    if (!lines.isEmpty()) {
      home.addExceptions(open.ours(), lines);
    }
  }

  /** Commits the filter that was opened or created here, or else stores the one that is given. */
  public void save(StorableFilter filter) throws IOException {
    if (update != null) {
      update.commit();
      return;
    }
    Optional<Instant> expiry = isShared() ? ((RedisHome) home).expiry() : Optional.empty();
    if (expiry.isPresent()) {
      console.warn(
          this + " was to expire at " + expiry.get() + ", and its replacement does not expire");
    }
    home.replace(format == null ? filter : format.toSave(filter, this, console));
  }

  /** Saves the union of some Bloom filters, of which the one that is here may be one. */
  public void saveUnion(BloomView<byte[]> union, List<OpenFilter> parts) throws IOException {
    List<BloomView<byte[]>> others = new ArrayList<>();
    for (OpenFilter part : parts) {
      if (!shares(part)) {
        others.add(part.bloom());
      }
    }
    if (others.size() == parts.size()) {
      save(union);
    } else if (!others.isEmpty()) {
      ((RedisHome) home).merge(BloomView.union(others));
    }
  }

  /** Returns whether an open filter is the live one that others share here. */
  public boolean shares(OpenFilter other) throws IOException {
    return isShared() && ((RedisHome) home).isHomeOf(other.filter());
  }

  /** Returns whether the filter opened for changes shows each one at once, without a save. */
  public boolean changesInPlace() {
    return update != null && update.inPlace();
  }

  /** Returns whether this is a server's, where other writers are not shut out. */
  public boolean isShared() {
    return rollbacks != null;
  }

  /** Returns the folder in which a filter is written on its way here. */
  public Path workFolder() throws IOException {
    return home instanceof FileHome file
        ? file.folder()
        : Path.of(System.getProperty("java.io.tmpdir"));
  }

  private Path path() {
    return Path.of(toString());
  }

  @Override
  public void close() throws IOException {
    try (FilterHome closedLast = home) {
      if (rollbacks != null) {
        rollbacks.close();
      }
    }
  }

  @Override
  public String toString() {
    return home.toString();
  }
}
