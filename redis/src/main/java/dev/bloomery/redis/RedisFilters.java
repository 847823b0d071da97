package dev.bloomery.redis;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.redis.internal.client.DeferredTransport;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.KindLayout;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.layout.Settings;
import dev.bloomery.redis.internal.protocol.GenerationSwap.Purpose;
import dev.bloomery.redis.internal.store.Lifecycle;
import dev.bloomery.redis.internal.store.Orphans;
import dev.bloomery.redis.internal.wire.Dispatcher;
import dev.bloomery.redis.internal.wire.Failures;
import dev.bloomery.redis.internal.wire.Options;
import dev.bloomery.redis.internal.wire.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The filters in one Redis, by name. Get it from {@link JedisFilters} or {@link LettuceFilters}. It
 * is safe for many threads, and never closes the client.
 *
 * <pre>{@code
 * RedisFilters redis = JedisFilters.using(client);
 * RedisBloomFilter<String> seen = redis.openOrCreate("crawl", Keys.STRING, 100_000_000, 1e-6);
 * boolean isNew = seen.add("https://example.com/a");
 * }</pre>
 *
 * <p>A name has 1 to 200 characters. A filter appears whole or not at all; while another host is
 * creating it, these methods wait. Each option returns a new object, and applies to the handles
 * that come from that.
 */
public final class RedisFilters {
  private static final long DEFAULT_FIRST_CAPACITY = 1 << 16;

  /** Keeps the deletion of a name that never was from scanning all of a large server. */
  private static final int PAGES_TO_DELETE_BY_NAME = 100;

  private final Dispatcher dispatcher;
  private final Settings settings;

  RedisFilters(Transport transport) {
    this(new Dispatcher(transport), Settings.DEFAULT);
  }

  RedisFilters(Dispatcher dispatcher, Settings settings) {
    this.dispatcher = dispatcher;
    this.settings = settings;
  }

  /**
   * Returns the filters of a Redis that may not be reachable yet, for a client that cannot be had
   * until it is. The supplier is asked before each round trip, so it must not block, and should
   * keep a connection once it has one. A future that fails counts as an outage. Options come from
   * the result of this method, which cannot wait for replicas.
   */
  public static RedisFilters deferred(Supplier<CompletableFuture<RedisFilters>> connection) {
    return new RedisFilters(
        new DeferredTransport(() -> connection.get().thenApply(it -> it.dispatcher.transport())));
  }

  /** Returns the kinds of filter that Redis can hold. */
  public static Set<FilterKind> kinds() {
    return KindLayout.KINDS;
  }

  /**
   * Sets how long a request waits out a restart or a broken connection, once Redis has answered at
   * all. The default is 10 seconds. Connections that were dropped while idle are replaced in any
   * case.
   */
  public RedisFilters retryingFor(Duration patience) {
    if (patience.isNegative()) {
      throw new IllegalArgumentException("the time to retry must not be negative, got " + patience);
    }
    return with(dispatcher.options().withPatience(patience));
  }

  /**
   * Makes adds, removals and merges return only once so many replicas have them, so that a failover
   * to one of those loses none. If they do not confirm in time, the outcome is unknown. The timeout
   * must be shorter than the client's.
   *
   * @throws IllegalStateException if waiting would block the connection that lookups use
   */
  public RedisFilters waitingForReplicas(int replicas, Duration timeout) {
    Limits.checkRange("replicas", replicas, 1, Integer.MAX_VALUE);
    Limits.checkRange(
        "the timeout in milliseconds",
        TimeUnit.MILLISECONDS.convert(timeout),
        1,
        Integer.MAX_VALUE);
    if (!dispatcher.transport().canWait()) {
      throw new IllegalStateException(
          "waiting for replicas blocks a connection, which lookups must not share; give"
              + " LettuceFilters.using a second connection, or JedisFilters.using a pool");
    }
    return with(dispatcher.options().withReplicas(replicas, timeout));
  }

  /**
   * Lets calls go on with a filter that is {@linkplain RedisFilter#rolledBack rolled back}, and
   * logs a warning. Otherwise they throw {@link FilterLostException}. Use it to add the lost keys
   * again, or where a false negative does no harm.
   */
  public RedisFilters toleratingRollback() {
    return with(dispatcher.options().withFailOnRollback(false));
  }

  /**
   * Sets how many keys the unfinished {@linkplain RedisFilter#async asynchronous} calls of all
   * handles may have together. The default is 131,072.
   */
  public RedisFilters withBacklog(int keys) {
    Limits.checkRange("the backlog", keys, 1, Integer.MAX_VALUE);
    return with(dispatcher.options().withBacklog(keys));
  }

  /** Returns whether there is a filter of this name, even one that has lost a part. */
  public boolean exists(String name) {
    try {
      return dispatcher.run(lifecycle(name).find()).isPresent();
    } catch (FilterLostException lost) {
      return true;
    }
  }

  /**
   * Opens a Bloom filter whatever its keys, for callers who hold them already encoded. Its {@code
   * keys()} have the stored id and seed.
   *
   * @throws NoSuchFilterException if there is none
   */
  public RedisBloomFilter<byte[]> open(String name) {
    Manifest manifest = opener(name).existing();
    return opener(name).bloom(manifest, Opener.encodedKeys(manifest));
  }

  /**
   * Opens a Bloom filter, under the seed that it was created with.
   *
   * @throws NoSuchFilterException if there is none
   * @throws IllegalArgumentException naming both, if it holds other keys or is of another kind
   */
  public <K> RedisBloomFilter<K> open(String name, Keys<K> keys) {
    return opener(name).bloom(opener(name).existing(), keys);
  }

  /** Like {@link #open(String)}, for a filter of any kind. */
  public RedisFilter<byte[]> openAny(String name) {
    return encoded(name, opener(name).existing());
  }

  /** Like {@link #open(String, Keys)}, for a filter of any kind. */
  public <K> RedisFilter<K> openAny(String name, Keys<K> keys) {
    return opener(name).handle(opener(name).existing(), keys);
  }

  /** Like {@link #openOrCreate(String, Keys, BloomPlan, Metadata)}, for a capacity and a rate. */
  public <K> RedisBloomFilter<K> openOrCreate(
      String name, Keys<K> keys, long capacity, double rate) {
    return openOrCreate(name, keys, BloomPlan.of(capacity, rate));
  }

  /** Like {@link #openOrCreate(String, Keys, BloomPlan, Metadata)}, with no metadata. */
  public <K> RedisBloomFilter<K> openOrCreate(String name, Keys<K> keys, BloomPlan plan) {
    return openOrCreate(name, keys, plan, new Metadata());
  }

  /**
   * Opens a Bloom filter, creating it if there is none. Hosts that race all get the same one. The
   * metadata and the shape are used only for a new filter: a stored one keeps its own.
   *
   * @throws IllegalArgumentException showing both values, if it has another kind, keys, capacity or
   *     rate
   */
  public <K> RedisBloomFilter<K> openOrCreate(
      String name, Keys<K> keys, BloomPlan plan, Metadata metadata) {
    return (RedisBloomFilter<K>) opener(name).openOrCreate(keys, KindLayout.bloom(plan), metadata);
  }

  /**
   * Like {@link #openOrCreate(String, Keys, BloomPlan, Metadata)}, for any of the {@link #kinds}.
   */
  public <K> RedisFilter<K> openOrCreate(
      String name, Keys<K> keys, FilterPlan plan, Metadata metadata) {
    return opener(name).openOrCreate(keys, KindLayout.of(plan), metadata);
  }

  /** Opens or creates a filter that grows, and starts with room for 65,536 keys. */
  public <K> RedisScalableFilter<K> openOrCreateScalable(String name, Keys<K> keys, double rate) {
    return openOrCreateScalable(name, keys, DEFAULT_FIRST_CAPACITY, rate);
  }

  /** Opens or creates a filter that grows, and starts with room for so many keys. */
  public <K> RedisScalableFilter<K> openOrCreateScalable(
      String name, Keys<K> keys, long capacity, double rate) {
    FilterPlan plan = FilterPlan.of(FilterKind.SCALABLE, capacity, rate);
    return (RedisScalableFilter<K>) openOrCreate(name, keys, plan, new Metadata());
  }

  /** Opens or creates a filter that remembers a key through the next {@code capacity} adds. */
  public <K> RedisWindowFilter<K> openOrCreateWindow(
      String name, Keys<K> keys, long capacity, double rate) {
    FilterPlan plan = FilterPlan.of(FilterKind.WINDOW, capacity, rate);
    return (RedisWindowFilter<K>) openOrCreate(name, keys, plan, new Metadata());
  }

  /**
   * Opens or creates a filter that remembers a key for a duration. The rate holds for up to {@code
   * capacity} distinct keys in any such duration.
   */
  public <K> RedisWindowFilter<K> openOrCreateWindow(
      String name, Keys<K> keys, long capacity, double rate, Duration duration) {
    FilterPlan plan = FilterPlan.of(FilterKind.WINDOW, capacity, rate).withWindow(duration);
    return (RedisWindowFilter<K>) openOrCreate(name, keys, plan, new Metadata());
  }

  /** Opens or creates a filter that can remove and count keys. */
  public <K> RedisCountingFilter<K> openOrCreateCounting(
      String name, Keys<K> keys, long capacity, double rate) {
    FilterPlan plan = FilterPlan.of(FilterKind.COUNTING, capacity, rate);
    return (RedisCountingFilter<K>) openOrCreate(name, keys, plan, new Metadata());
  }

  /**
   * Returns a Bloom filter in the form that {@link dev.bloomery.guard.LookupGuard#over} takes. This
   * sends nothing, so it works while Redis is down. The filter may have any size or not exist yet.
   *
   * @param plan its rate and least capacity
   * @param gracePeriod how long a rebuild waits for the writes of other hosts; the same on all
   * @param deadline how long a lookup waits for Redis before it passes
   * @throws IllegalArgumentException if the plan is of another kind
   */
  public <K> RedisGenerations<K> generations(
      String name, Keys<K> keys, FilterPlan plan, Duration gracePeriod, Duration deadline) {
    return new RedisGenerations<>(lifecycle(name), keys, plan, gracePeriod, deadline);
  }

  /** Like {@link #create(String, Keys, BloomPlan, Metadata)}, for a capacity and a rate. */
  public <K> RedisBloomFilter<K> create(String name, Keys<K> keys, long capacity, double rate) {
    return create(name, keys, BloomPlan.of(capacity, rate));
  }

  /** Like {@link #create(String, Keys, BloomPlan, Metadata)}, with no metadata. */
  public <K> RedisBloomFilter<K> create(String name, Keys<K> keys, BloomPlan plan) {
    return create(name, keys, plan, new Metadata());
  }

  /**
   * Creates an empty Bloom filter.
   *
   * @throws FilterExistsException if there is a filter already
   */
  public <K> RedisBloomFilter<K> create(
      String name, Keys<K> keys, BloomPlan plan, Metadata metadata) {
    return (RedisBloomFilter<K>)
        opener(name).install(Purpose.CREATE, keys, KindLayout.bloom(plan), metadata);
  }

  /** Like {@link #create(String, Keys, BloomPlan, Metadata)}, for any of the {@link #kinds}. */
  public <K> RedisFilter<K> create(String name, Keys<K> keys, FilterPlan plan, Metadata metadata) {
    return opener(name).install(Purpose.CREATE, keys, KindLayout.of(plan), metadata);
  }

  /**
   * Uploads a Bloom filter from any home, bit for bit and with its metadata.
   *
   * @throws FilterExistsException if there is one already
   */
  public <K> RedisBloomFilter<K> create(String name, BloomView<K> source) {
    return opener(name).upload(Purpose.CREATE, source);
  }

  /**
   * Like {@link #create(String, BloomView)}, for any of the {@link #kinds}. All but Bloom filters
   * go through a temporary file.
   */
  public <K> RedisFilter<K> create(String name, NativeFilter<K> source) {
    return opener(name).upload(Purpose.CREATE, source);
  }

  /** Like {@link #create(String, NativeFilter)}, from a file that need not fit the heap. */
  public RedisFilter<byte[]> create(String name, Path file) throws IOException {
    return encoded(name, opener(name).upload(Purpose.CREATE, file));
  }

  /** Like {@link #replace(String, Keys, BloomPlan, Metadata)}, with no metadata. */
  public <K> RedisBloomFilter<K> replace(String name, Keys<K> keys, BloomPlan plan) {
    return replace(name, keys, plan, new Metadata());
  }

  /**
   * Puts an empty Bloom filter in the place of any other, in one step. The old one's keys, expiry
   * and running rebuild are dropped. Open handles follow, if the kind and the keys' id and seed
   * stay the same.
   */
  public <K> RedisBloomFilter<K> replace(
      String name, Keys<K> keys, BloomPlan plan, Metadata metadata) {
    return (RedisBloomFilter<K>)
        opener(name).install(Purpose.REPLACE, keys, KindLayout.bloom(plan), metadata);
  }

  /** Like {@link #replace(String, Keys, BloomPlan, Metadata)}, for any of the {@link #kinds}. */
  public <K> RedisFilter<K> replace(String name, Keys<K> keys, FilterPlan plan, Metadata metadata) {
    return opener(name).install(Purpose.REPLACE, keys, KindLayout.of(plan), metadata);
  }

  /**
   * Uploads a Bloom filter in the place of any other, which answers until the upload is complete.
   * Keys that are added meanwhile are dropped with it; {@link RedisBloomFilter#merge} keeps them.
   */
  public <K> RedisBloomFilter<K> replace(String name, BloomView<K> source) {
    return opener(name).upload(Purpose.REPLACE, source);
  }

  /** Like {@link #replace(String, BloomView)}, for any of the {@link #kinds}. */
  public <K> RedisFilter<K> replace(String name, NativeFilter<K> source) {
    return opener(name).upload(Purpose.REPLACE, source);
  }

  /** Like {@link #replace(String, NativeFilter)}, from a file that need not fit the heap. */
  public RedisFilter<byte[]> replace(String name, Path file) throws IOException {
    return encoded(name, opener(name).upload(Purpose.REPLACE, file));
  }

  /**
   * Deletes a filter, or what is left of one, and returns whether there was any. If it has no
   * manifest, this looks for its shards among the first 100,000 keys of each node, where it may use
   * SCAN.
   */
  public boolean delete(String name) {
    Lifecycle lifecycle = lifecycle(name);
    if (dispatcher.run(lifecycle.delete())) {
      return true;
    }
    try {
      return new Orphans(dispatcher).delete(lifecycle.names().anyShard(), PAGES_TO_DELETE_BY_NAME)
          > 0;
    } catch (RedisFilterException failure) {
      if (Failures.isRefusal(failure, "NOPERM") || Failures.isRefusal(failure, "ERR")) {
        return false;
      }
      throw failure;
    }
  }

  /**
   * Scans all keys, deletes the shards whose manifests are lost, and returns how many there were.
   * It is safe under traffic.
   */
  public long deleteOrphans() {
    return new Orphans(dispatcher).delete(KeyNames.ANY_SHARD, Long.MAX_VALUE);
  }

  /**
   * Opens a Redisson {@code RBloomFilter} for lookups. Redisson does not store its codec, and a
   * wrong one would miss members in silence, so the encoder is checked on keys that the filter is
   * known to hold. A wrong encoder passes each of those with the filter's false-positive rate: give
   * several.
   *
   * @param encoder gives the bytes that the filter's codec gave
   * @throws NoSuchFilterException if there is none
   * @throws IllegalArgumentException if no member is given, or one reads as absent
   */
  public <K> RedissonBloomFilter<K> openRedisson(
      String name, Function<? super K, byte[]> encoder, List<? extends K> knownMembers) {
    return RedissonBloomFilter.open(dispatcher, name, encoder, knownMembers);
  }

  private RedisFilter<byte[]> encoded(String name, Manifest manifest) {
    return opener(name).handle(manifest, Opener.encodedKeys(manifest));
  }

  private RedisFilters with(Options options) {
    return new RedisFilters(dispatcher.with(options), settings);
  }

  private Opener opener(String name) {
    return new Opener(lifecycle(name));
  }

  private Lifecycle lifecycle(String name) {
    return new Lifecycle(dispatcher, KeyNames.of(name), settings);
  }
}
