package dev.bloomery.benchmarks.report;

import dev.bloomery.Keys;
import dev.bloomery.benchmarks.report.RedisMeter.Cost;
import dev.bloomery.benchmarks.subjects.Workload;
import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.LettuceFilters;
import dev.bloomery.redis.RedisFilter;
import dev.bloomery.redis.RedisFilters;
import io.lettuce.core.RedisURI;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClient;

/** The shared filters beside Redisson's, on one server of its own. */
final class RedisSection {
  private static final String HOST = "127.0.0.1";
  private static final long CAPACITY = 10_000_000;
  private static final double RATE = 0.01;

  /** A row of the table, and how it does a round of adds and one of lookups. */
  private record Rival(String name, Consumer<List<String>> add, Consumer<List<String>> lookUp) {}

  private record Costs(Cost add, Cost lookup) {}

  private final RedisMeter meter;
  private final long capacity;
  private final int batchedKeys;
  private final int singleKeys;
  private final Table table =
      new Table(
          "Thousand keys per second", "Add", "Lookup", "Server µs per add", "Server µs per lookup");
  private final Ratios ratios = new Ratios();

  private RedisSection(RedisMeter meter, long capacity) {
    this.meter = meter;
    this.capacity = capacity;
    this.batchedKeys = (int) (capacity / 50) * RedisMeter.ROUNDS;
    this.singleKeys = batchedKeys / 10;
  }

  static String measure() throws IOException {
    return measure(CAPACITY);
  }

  /** Measures filters of a capacity, in rounds of a fiftieth of it, or a tenth of that singly. */
  static String measure(long capacity) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Process server =
        new ProcessBuilder("redis-server", "--bind", HOST, "--port", "" + port, "--save", "")
            .start();
    try (BufferedReader log = server.inputReader(StandardCharsets.UTF_8)) {
      if (log.lines().noneMatch(line -> line.contains("Ready to accept"))) {
        throw new IOException("redis-server did not start");
      }
      return measure(port, capacity);
    } finally {
      server.destroy();
    }
  }

  private static String measure(int port, long capacity) {
    Config config = new Config();
    config.useSingleServer().setAddress("redis://" + HOST + ":" + port);
    RedissonClient redisson = Redisson.create(config);
    ExecutorService threads = Executors.newFixedThreadPool(RedisMeter.THREADS);
    try (Jedis admin = new Jedis(HOST, port);
        RedisClient jedis = RedisClient.create(HOST, port);
        var lettuce = io.lettuce.core.RedisClient.create(RedisURI.create(HOST, port))) {
      RedisSection section = new RedisSection(new RedisMeter(admin, threads), capacity);
      RedisFilters onJedis = JedisFilters.using(jedis);
      section.compareBatches(onJedis, redisson);
      section.compareSingles(onJedis, LettuceFilters.using(lettuce.connect()), redisson);
      return section.table.toString() + section.ratios;
    } finally {
      threads.shutdown();
      redisson.shutdown();
    }
  }

  private void compareBatches(RedisFilters redis, RedissonClient redisson) {
    RedisFilter<String> growing = redis.openOrCreateScalable("scalable", Keys.STRING, RATE);
    // With the keys that are added below, it ends up holding as many as the others are sized for.
    growing.addAll(
        () ->
            LongStream.rangeClosed(batchedKeys - capacity, -1)
                .mapToObj(n -> "earlier" + n)
                .iterator());
    RBloomFilter<String> filter = theirs(redisson, "redisson");
    Duration hour = Duration.ofHours(1);
    Rival ours = batches("Bloomery", redis.openOrCreate("plain", Keys.STRING, capacity, RATE));
    Rival theirs = batches("Redisson", filter::add, filter::contains);
    Rival scalable = batches("Scalable", growing);
    Rival timed =
        batches("Window by time", redis.openOrCreateWindow("t", Keys.STRING, capacity, RATE, hour));
    Rival counted =
        batches("Window by count", redis.openOrCreateWindow("n", Keys.STRING, capacity, RATE));
    Rival counting =
        batches("Counting", redis.openOrCreateCounting("c", Keys.STRING, capacity, RATE));

    Function<Rival, Costs> costs =
        race(", in batches", batchedKeys, ours, theirs, scalable, timed, counted, counting);
    compare("Batch %s against Redisson", costs.apply(ours), costs.apply(theirs));
    for (Rival kind : List.of(scalable, timed, counted)) {
      ratios.times(
          kind.name + ": lookups against the plain filter",
          costs.apply(kind).lookup.speed() / costs.apply(ours).lookup.speed());
    }
  }

  private void compareSingles(RedisFilters jedis, RedisFilters lettuce, RedissonClient redisson) {
    RBloomFilter<String> filter = theirs(redisson, "redisson singly");
    Rival theirs = new Rival("Redisson", meter.singly(filter::add), meter.singly(filter::contains));
    Rival onJedis = singles("Jedis", jedis);
    Rival onLettuce = singles("Lettuce", lettuce);

    String manner = ", singly from " + RedisMeter.THREADS + " threads";
    Function<Rival, Costs> costs = race(manner, singleKeys, theirs, onJedis, onLettuce);
    compare("Single %s on Jedis against Redisson", costs.apply(onJedis), costs.apply(theirs));
    compare("Single %s on Lettuce against Redisson", costs.apply(onLettuce), costs.apply(theirs));
  }

  private void compare(String label, Costs ours, Costs theirs) {
    ratios.times(label.formatted("adds"), ours.add.speed() / theirs.add.speed());
    ratios.times(label.formatted("lookups"), ours.lookup.speed() / theirs.lookup.speed());
  }

  private RBloomFilter<String> theirs(RedissonClient redisson, String name) {
    RBloomFilter<String> filter = redisson.getBloomFilter(name, StringCodec.INSTANCE);
    filter.tryInit(capacity, RATE);
    return filter;
  }

  private Rival batches(String name, RedisFilter<String> filter) {
    boolean[] answers = new boolean[RedisMeter.BATCH];
    return batches(
        name,
        batch -> filter.addEach(batch, answers),
        batch -> filter.mightContainEach(batch, answers));
  }

  private Rival batches(String name, Consumer<List<String>> add, Consumer<List<String>> lookUp) {
    return new Rival(name, meter.inBatches(add), meter.inBatches(lookUp));
  }

  private Rival singles(String client, RedisFilters redis) {
    RedisFilter<String> filter = redis.openOrCreate(client, Keys.STRING, capacity, RATE);
    return new Rival(
        "Bloomery on " + client, meter.singly(filter::add), meter.singly(filter::mightContain));
  }

  /** Measures rivals on so many keys, and gives each its row. */
  private Function<Rival, Costs> race(String manner, int keys, Rival... rivals) {
    List<Cost> adds =
        meter.measure(
            LongStream.range(0, keys).toArray(), Stream.of(rivals).map(Rival::add).toList());
    List<Cost> lookups =
        meter.measure(
            Workload.halfPresent(keys, keys), Stream.of(rivals).map(Rival::lookUp).toList());
    for (int i = 0; i < rivals.length; i++) {
      Cost add = adds.get(i);
      Cost lookup = lookups.get(i);
      table.row(
          rivals[i].name + manner,
          add.speed(),
          lookup.speed(),
          add.serverMicros(),
          lookup.serverMicros());
    }
    List<Rival> order = List.of(rivals);
    return rival -> new Costs(adds.get(order.indexOf(rival)), lookups.get(order.indexOf(rival)));
  }
}
