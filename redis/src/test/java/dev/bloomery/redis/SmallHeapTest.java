package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.redis.testing.RedisServer;
import dev.bloomery.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.UnifiedJedis;

/** A filter goes to Redis and back a piece at a time. */
class SmallHeapTest {
  /** Uploads, merges, copies and saves a filter that is twice its heap. */
  static final class Copier {
    private Copier() {}

    public static void main(String[] arguments) throws IOException {
      var config =
          redis.clients.jedis.DefaultJedisClientConfig.builder().timeoutMillis(60_000).build();
      try (UnifiedJedis client = JedisClients.standalone(Integer.parseInt(arguments[0]), config)) {
        RedisFilters redis = JedisFilters.using(client);
        redis.create("file", Path.of(arguments[1]));
        RedisBloomFilter<byte[]> copy = redis.create("copy", redis.open("file"));
        copy.merge(redis.open("file"));
        copy.save(Path.of(arguments[2]));
      }
    }
  }

  @Test
  void copiesAFilterOfTwiceTheHeap(@TempDir Path folder) throws Exception {
    BloomFilter<String> local =
        BloomFilter.create(Keys.STRING, BloomPlan.forMemory(32_000_000, 64 << 20));
    local.addAll(keys("in", 500));
    local.save(folder.resolve("up"));
    try (RedisServer server = RedisServer.start()) {
      ChildJvm.output(
          List.of("-Xmx32m"),
          Copier.class,
          server.port(),
          folder.resolve("up"),
          folder.resolve("down"));
    }
    assertThat(Files.mismatch(folder.resolve("up"), folder.resolve("down"))).isEqualTo(-1);
  }
}
