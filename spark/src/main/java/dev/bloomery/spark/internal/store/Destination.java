package dev.bloomery.spark.internal.store;

import dev.bloomery.FilterFormatException;
import dev.bloomery.StorableFilter;
import dev.bloomery.internal.format.PartIndex;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.internal.io.PartFolder;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.internal.home.RedisHome;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a job stores its filter: a home, and on Hadoop the folder of parts beside it. Closing it
 * deletes the parts that this job made useless, its own among them if it did not commit.
 */
public final class Destination implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Destination.class);

  /** Unlisted parts that are younger than this may be those of a job that still runs. */
  private static final Duration ABANDONED = Duration.ofDays(1);

  /**
   * A filter whose parts are in a new generation already, so that only its index is to be saved.
   */
  public record Split(Generation generation, PartIndex index) implements StorableFilter {
    @Override
    public void save(OutputStream out) throws IOException {
      index.write(out);
    }
  }

  private final FilterHome home;
  private final @Nullable HadoopPath place;
  private final boolean seeded;
  private final Storage storage;

  /** The generations that go unless the index lists them: this job's, and the one it replaced. */
  private final Set<String> ours = new HashSet<>();

  /** Opens a path or a Redis URL. It refuses a folder, and a file that is no filter. */
  public Destination(String name, boolean seeded, Storage storage) throws IOException {
    this.seeded = seeded;
    this.storage = storage;
    place = RedisAddress.isUrl(name) ? null : storage.find(name);
    home = place == null ? inRedis(name) : HadoopHome.forWriting(place, seeded);
  }

  private static FilterHome inRedis(String url) throws IOException {
    RedisAddress address =
        RedisAddress.parse(
            url, key -> Optional.ofNullable(System.getenv(key)).filter(value -> !value.isEmpty()));
    return new RedisHome(address, "spark.driver.extraJavaOptions", new RedisHome.Listener() {});
  }

  /** Returns the home, to ask about what is stored. */
  public FilterHome home() {
    return home;
  }

  /** Returns a folder for the executors to write to, unless the driver is to write this size. */
  public Optional<Generation> split(long bytes) throws IOException {
    if (place == null || bytes <= storage.splitBytes) {
      return Optional.empty();
    }
    // Whoever can read the index can read the parts, and a local file keeps its mode.
    FsPermission mode =
        place.local().isPresent() && place.exists()
            ? place.status().getPermission()
            : seeded ? HadoopPath.OWNER_ONLY : usualMode();
    Generation generation = new Generation(place, mode, storage);
    ours.add(PartFolder.nameOf(generation.id()));
    return Optional.of(generation);
  }

  private FsPermission usualMode() {
    return FsPermission.getFileDefault().applyUMask(FsPermission.getUMask(storage.hadoop()));
  }

  /** Takes the writer's lock, until this is closed. */
  public void lock() throws IOException {
    // Redis swaps a filter in without one.
    boolean unused = place != null && home.claim();
  }

  /** Stores a filter in one step, under the lock. */
  public void commit(StorableFilter filter) throws IOException {
    lock();
    if (filter instanceof Split split) {
      split.generation().settle(split.index());
    }
    if (place != null) {
      listed(place).ifPresent(ours::add);
    }
    home.replace(filter);
  }

  /** Returns the name of the generation that the index at a path lists. */
  private static Optional<String> listed(HadoopPath place) throws IOException {
    try (FilterReader reader = FilterReader.open(place)) {
      return Optional.ofNullable(reader.index).map(index -> PartFolder.nameOf(index.generation()));
    } catch (FileNotFoundException | FilterFormatException noIndex) {
      return Optional.empty();
    }
  }

  /** It asks the index, since a commit that reported a failure may still have happened. */
  private void deleteUnlisted(HadoopPath place) throws IOException {
    if (!place.files().exists(place.parts())) {
      return;
    }
    Optional<String> listed = listed(place);
    for (FileStatus generation : place.files().listStatus(place.parts())) {
      String name = generation.getPath().getName();
      boolean unlisted = PartFolder.isOurs(name) && !listed.equals(Optional.of(name));
      if (unlisted && (ours.contains(name) || isAbandoned(place, generation))) {
        place.files().delete(generation.getPath(), true);
      }
    }
    if (place.files().listStatus(place.parts()).length == 0) {
      place.files().delete(place.parts(), false);
    }
  }

  private static boolean isAbandoned(HadoopPath place, FileStatus generation) throws IOException {
    long limit = System.currentTimeMillis() - ABANDONED.toMillis();
    FileStatus[] parts = place.files().listStatus(generation.getPath());
    // An object store's folders have no time of their own.
    return (parts.length == 0 ? Stream.of(generation) : Stream.of(parts))
        .allMatch(file -> file.getModificationTime() < limit);
  }

  @Override
  public void close() throws IOException {
    try (home) {
      try {
        if (place != null && !ours.isEmpty()) {
          deleteUnlisted(place);
        }
      } catch (IOException failure) {
        LOG.warn("cannot delete the unused parts of {}", place, failure);
      }
    }
  }

  @Override
  public String toString() {
    return home.toString();
  }
}
