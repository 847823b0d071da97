package dev.bloomery.redis.internal.home;

import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.redis.FilterLostException;
import dev.bloomery.redis.NoSuchFilterException;
import dev.bloomery.redis.RedisBloomFilter;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilters;
import dev.bloomery.redis.internal.RedisAddress;
import dev.bloomery.redis.internal.RedisConnection;
import dev.bloomery.redis.internal.store.Checkpoint;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A name on a Redis server or cluster, which any number of writers share. */
public final class RedisHome implements FilterHome {
  /** Hears of each handle that a home makes, for a program that keeps watch for rollbacks. */
  public interface Listener {
    /** Returns the filters with the options that handles are to have. */
    default RedisFilters configure(RedisFilters filters) {
      return filters;
    }

    /** Is called before anything is written, and may refuse that. */
    default void beforeWriting() throws IOException {}

    /** Is called with a filter that was stored already, and may refuse it. */
    default void opened(RedisFilter<?> filter, boolean toWrite) throws IOException {}

    /** Is called with a filter that has just taken the place of any other. */
    default void replaced(RedisFilter<?> filter) throws IOException {}
  }

  private final RedisAddress address;
  private final String name;
  private final String javaOptions;
  private final Listener listener;
  private @Nullable RedisConnection connection;

  /** If the name was free when it was claimed, a filter that appears meanwhile is not replaced. */
  private boolean claimedFree;

  /**
   * Names a filter, and connects on first use.
   *
   * @param javaOptions where the user sets the system properties of this process
   */
  public RedisHome(RedisAddress address, String javaOptions, Listener listener) {
    this.address = address;
    this.name = address.name();
    this.javaOptions = javaOptions;
    this.listener = listener;
  }

  @Override
  public boolean holds(FilterVariant variant) {
    return RedisFilters.kinds().contains(variant.kind());
  }

  @Override
  public boolean exists() throws IOException {
    return filters().exists(name);
  }

  @Override
  public boolean claim() throws IOException {
    listener.beforeWriting();
    claimedFree = !exists();
    return !claimedFree;
  }

  @Override
  public Keys<byte[]> storedKeys() throws IOException {
    return Keys.encoded(filters().openAny(name).keys().id());
  }

  @Override
  public <K> RedisFilter<K> read(Keys<K> keys, Access access) throws IOException {
    RedisFilter<K> filter = filters().openAny(name, keys);
    listener.opened(filter, false);
    return filter;
  }

  @Override
  public <K> Update<K> update(Keys<K> keys, @Nullable FilterPlan ifAbsent) throws IOException {
    listener.beforeWriting();
    RedisFilter<K> filter =
        ifAbsent == null || (!claimedFree && exists())
            ? filters().openAny(name, keys)
            : filters().openOrCreate(name, keys, ifAbsent, new Metadata());
    listener.opened(filter, true);
    return new Update<>(filter, true, () -> {});
  }

  @Override
  public void replace(StorableFilter filter) throws IOException {
    if (filter instanceof NativeFilter<?> ours) {
      listener.replaced(claimedFree ? filters().create(name, ours) : filters().replace(name, ours));
      claimedFree = false;
      return;
    }
    // A filter that is being unpacked can only be written out, and is known to be right at its end.
    Path file = Files.createTempFile("bloomery", ".unpacked");
    file.toFile().deleteOnExit();
    try (Closeable delete = () -> Files.delete(file)) {
      filter.save(file);
      try (MappedFilter<byte[]> mapped = Filters.map(file)) {
        replace(mapped);
      }
    }
  }

  /** Adds the keys of a Bloom filter to the stored one, which keeps its expiry and its writers. */
  public <K> void merge(BloomView<K> source) throws IOException {
    ((RedisBloomFilter<K>) update(source.keys(), null).filter()).merge(source);
  }

  /** Returns whether a filter is the stored one, by whatever address it was opened. */
  public boolean isHomeOf(Filter<?> filter) throws IOException {
    return !claimedFree
        && filter instanceof RedisFilter<?> shared
        && shared.name().equals(name)
        && identityOf(filters().openAny(name)) == identityOf(shared);
  }

  private static long identityOf(RedisFilter<?> filter) {
    return Checkpoint.decode(filter.checkpoint()).identity();
  }

  /** Returns when the stored filter expires, if there is a whole one that does. */
  public Optional<Instant> expiry() throws IOException {
    try {
      return claimedFree ? Optional.empty() : filters().openAny(name).expiry();
    } catch (FilterLostException | NoSuchFilterException gone) {
      return Optional.empty();
    }
  }

  private RedisFilters filters() throws IOException {
    if (connection == null) {
      connection = new RedisConnection(address, javaOptions);
    }
    return listener.configure(connection.filters());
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
