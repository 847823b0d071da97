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
import dev.bloomery.redis.RedisBloomFilter;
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
import org.jspecify.annotations.Nullable;

/** A name on a Redis server or cluster. Any number of writers may share it. */
final class RedisLocation implements FilterLocation {
  /** The library logs a rollback, which the command tells of in its own words. */
  private static final Logger LIBRARY_LOG = Logger.getLogger(RedisFilters.class.getName());

  private final RedisAddress address;
  private final Console console;
  private final RollbackWatch rollbacks;
  private @Nullable RedisConnection connection;
  private boolean inPlace;
  private boolean replacing;

  RedisLocation(RedisAddress address, Console console) {
    this.console = console;
    this.address = address;
    this.rollbacks = new RollbackWatch(address, console);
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
    rollbacks.prepareToWrite();
    // If it was free, a filter that appears meanwhile is another writer's and is not replaced.
    replacing = filters().exists(address.name());
    return replacing;
  }

  @Override
  public OpenFilter open(Access access) throws IOException {
    RedisFilter<byte[]> shared = filters().openAny(address.name());
    rollbacks.check(shared);
    if (access == Access.WRITE) {
      writeThrough(shared);
    }
    return new OpenFilter(shared, new FilterType.Native(FilterVariant.of(shared.kind())), false);
  }

  @Override
  public OpenFilter start(Keys<byte[]> keys, FilterPlan plan) throws IOException {
    rollbacks.prepareToWrite();
    RedisFilter<byte[]> shared = filters().openOrCreate(address.name(), keys, plan, new Metadata());
    rollbacks.check(shared);
    writeThrough(shared);
    return new OpenFilter(shared, plan);
  }

  private void writeThrough(RedisFilter<byte[]> shared) throws IOException {
    rollbacks.prepareToWrite();
    rollbacks.follow(shared);
    inPlace = true;
  }

  @Override
  public void save(StorableFilter filter) throws IOException {
    if (inPlace) {
      return;
    } else if (!(filter instanceof NativeFilter<?> ours)) {
      saveThroughFile(filter);
    } else if (replacing) {
      warnOfExpiry();
      rollbacks.replaced(filters().replace(address.name(), ours));
    } else {
      rollbacks.replaced(filters().create(address.name(), ours));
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
      RedisBloomFilter<byte[]> shared = filters().open(address.name());
      rollbacks.check(shared);
      writeThrough(shared);
      shared.merge(BloomView.union(others));
    }
  }

  @Override
  public boolean shares(OpenFilter other) throws IOException {
    return replacing
        && other.filter() instanceof RedisFilter<byte[]> shared
        && shared.name().equals(address.name())
        && filters().openAny(address.name()).isSameFilter(shared);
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
      LIBRARY_LOG.setFilter(entry -> false);
    }
    return rollbacks.configure(connection.filters());
  }

  @Override
  public void close() throws IOException {
    try (RedisConnection closedLast = connection) {
      rollbacks.close();
    }
  }

  @Override
  public String toString() {
    return address.toString();
  }
}
