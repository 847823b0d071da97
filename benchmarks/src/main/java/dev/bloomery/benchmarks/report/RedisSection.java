package dev.bloomery.benchmarks.report;

import dev.bloomery.Keys;
import dev.bloomery.benchmarks.subjects.Workload;
import dev.bloomery.redis.JedisFilters;
import dev.bloomery.redis.RedisBloomFilter;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.redisson.Redisson;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import redis.clients.jedis.RedisClient;

/** The shared filter beside Redisson's, on one server of its own. */
final class RedisSection {
  private static final String HOST = "127.0.0.1";
  private static final long CAPACITY = 10_000_000;
  private static final double RATE = 0.01;
  private static final int BATCH = 1_000;
  private static final int BATCHES_PER_ROUND = 200;
  private static final int WARM_UP_ROUNDS = 6;
  private static final int ROUNDS = 9;
  private static final long ADDED = (long) BATCH * BATCHES_PER_ROUND * (WARM_UP_ROUNDS + ROUNDS);

  private record Speeds(double adds, double lookups) {}

  private RedisSection() {}

  static String measure() throws IOException {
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
      Speeds ours = bloomery(port);
      Speeds theirs = redisson(port);
      Table table = new Table("Thousand keys per second", "Add", "Lookup");
      table.row("Bloomery, on Jedis", ours.adds, ours.lookups);
      table.row("Redisson", theirs.adds, theirs.lookups);
      Targets targets = new Targets();
      targets.atLeast("Adds against Redisson", ours.adds / theirs.adds, 4);
      targets.atLeast("Lookups against Redisson", ours.lookups / theirs.lookups, 8);
      return table.toString() + targets;
    } finally {
      server.destroy();
    }
  }

  private static Speeds bloomery(int port) {
    try (RedisClient client = RedisClient.create(HOST, port)) {
      RedisBloomFilter<String> filter =
          JedisFilters.using(client).openOrCreate("bloomery", Keys.STRING, CAPACITY, RATE);
      boolean[] answers = new boolean[BATCH];
      return speeds(
          batch -> filter.addEach(batch, answers),
          batch -> filter.mightContainEach(batch, answers));
    }
  }

  private static Speeds redisson(int port) {
    Config config = new Config();
    config.useSingleServer().setAddress("redis://" + HOST + ":" + port);
    RedissonClient client = Redisson.create(config);
    try {
      RBloomFilter<String> filter = client.getBloomFilter("redisson", StringCodec.INSTANCE);
      filter.tryInit(CAPACITY, RATE);
      return speeds(filter::add, filter::contains);
    } finally {
      client.shutdown();
    }
  }

  private static Speeds speeds(Consumer<List<String>> add, Consumer<List<String>> lookUp) {
    return new Speeds(
        medianSpeed(add, LongStream.range(0, ADDED).toArray()),
        medianSpeed(lookUp, Workload.halfPresent(ADDED, (int) ADDED)));
  }

  private static double medianSpeed(Consumer<List<String>> work, long[] numbers) {
    int perRound = BATCH * BATCHES_PER_ROUND;
    double[] speeds = new double[WARM_UP_ROUNDS + ROUNDS];
    for (int round = 0; round < speeds.length; round++) {
      List<String> urls =
          Arrays.stream(numbers, round * perRound, (round + 1) * perRound)
              .mapToObj(Workload::url)
              .toList();
      long start = System.nanoTime();
      for (int at = 0; at < perRound; at += BATCH) {
        work.accept(urls.subList(at, at + BATCH));
      }
      speeds[round] = perRound * 1e6 / (System.nanoTime() - start);
    }
    Arrays.sort(speeds, WARM_UP_ROUNDS, speeds.length);
    return speeds[WARM_UP_ROUNDS + ROUNDS / 2];
  }
}
