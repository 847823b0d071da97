package dev.bloomery.cli.store;

import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.cli.output.Console;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.NoSuchFilterException;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.internal.RedisConnection;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/** A name on a Redis server or cluster. Any number of writers may share it. */
final class RedisLocation implements FilterLocation {
  /** Says when a rollback is noticed during a run. The JDK would print that as two dated lines. */
  private static final Logger LIBRARY_LOG = Logger.getLogger(RedisFilters.class.getName());

  private final RedisAddress address;
  private final Console console;
  private @Nullable RedisConnection connection;
  private boolean inPlace;
  private boolean replacing;
  private boolean warned;

  RedisLocation(RedisAddress address, Console console) {
    this.console = console;
    this.address = address;
  }

  @Override
  public void requireHolds(FilterType type) {
    Predicate<FilterVariant> held = variant -> RedisFilters.kinds().contains(variant.kind());
    if (!(type instanceof FilterType.Native ours && held.test(ours.variant()))) {
      throw type.cannot("be kept in Redis", held);
    }
  }

  @Override
  public boolean claim() throws IOException {
    // If it was free, a filter that appears meanwhile is another writer's and is not replaced.
    replacing = filters().exists(address.name());
    return replacing;
  }

  @Override
  public OpenFilter open(Access access) throws IOException {
    RedisFilter<byte[]> shared = filters().openAny(address.name());
    inPlace |= access == Access.WRITE;
    if (shared.rolledBack()) {
      warnOfRollback(
          this
              + ": Redis lost writes in a restart or a failover, so keys that were added may read as absent; build it again");
    }
    return new OpenFilter(shared, new FilterType.Native(FilterVariant.of(shared.kind())), false);
  }

  @Override
  public OpenFilter start(Keys<byte[]> keys, FilterPlan plan) throws IOException {
    inPlace = true;
    return new OpenFilter(filters().openOrCreate(address.name(), keys, plan, new Metadata()), plan);
  }

  @Override
  public void save(StorableFilter filter) throws IOException {
    if (inPlace) {
      return;
    } else if (!(filter instanceof NativeFilter<?> ours)) {
      saveThroughFile(filter);
    } else if (replacing) {
      warnOfExpiry();
      filters().replace(address.name(), ours);
    } else {
      filters().create(address.name(), ours);
    }
  }

  /** What is being unpacked can only be written out, and is known to be right only at its end. */
  private void saveThroughFile(StorableFilter filter) throws IOException {
    Path file = Files.createTempFile("bloomery", ".unpacked");
    file.toFile().deleteOnExit();
    try (Closeable delete = () -> Files.delete(file)) {
      filter.save(file);
      try (MappedFilter<byte[]> mapped = Filters.map(file)) {
        save(mapped);
      }
    }
  }

  @Override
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
      // Replacing it would drop its expiry, and what others add meanwhile.
      filters().open(address.name()).merge(BloomView.union(others));
    }
  }

  @Override
  public boolean shares(OpenFilter other) throws IOException {
    return replacing
        && other.filter() instanceof RedisFilter<byte[]> shared
        && shared.name().equals(address.name())
        && filters().openAny(address.name()).isSameFilter(shared);
  }

  /** Warns of a rollback, unless that is done. */
  private synchronized void warnOfRollback(String message) {
    if (!warned) {
      warned = true;
      console.warn(message);
    }
  }

  private void warnOfExpiry() throws IOException {
    try {
      filters()
          .openAny(address.name())
          .expiry()
          .ifPresent(
              time ->
                  console.warn(
                      this
                          + " was to expire at "
                          + time
                          + ", and its replacement does not expire"));
    } catch (FilterLostException | NoSuchFilterException gone) {
      // Replacing it is how to mend it.
    }
  }

  @Override
  public Path workFolder() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  @Override
  public boolean isShared() {
    return true;
  }

  private RedisFilters filters() throws IOException {
    if (connection == null) {
      connection = new RedisConnection(address, "BLOOMERY_OPTS");
      LIBRARY_LOG.setFilter(
          entry -> {
            warnOfRollback(new SimpleFormatter().formatMessage(entry));
            return false;
          });
    }
    return connection.filters();
  }

  @Override
  public void close() {
    if (connection != null) {
      connection.close();
    }
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
