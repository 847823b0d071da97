package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import java.io.IOException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;

/** The Redis keys that release 1.0.0 stored, one to each entry of a zip, must open for ever. */
class GoldenKeysTest extends OnOneServer {
  @Test
  void aStoredFilterOpensAnswersAndTakesKeys() throws IOException {
    try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("/golden.zip"))) {
      for (ZipEntry key = zip.getNextEntry(); key != null; key = zip.getNextEntry()) {
        admin.set(key.getName().getBytes(UTF_8), zip.readAllBytes());
      }
    }
    RedisBloomFilter<String> filter = redis.open("golden", Keys.STRING);
    assertThat(hits(filter, keys("in", 200))).isEqualTo(200);
    assertThat(hits(filter, keys("out", 200))).isZero();
    assertThat(filter.add("new")).isTrue();
    assertThat(filter.mightContain("new")).isTrue();
  }
}
