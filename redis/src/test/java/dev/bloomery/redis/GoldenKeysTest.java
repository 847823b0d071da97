package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.filters.Filters;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The Redis keys that releases stored, one to each entry of a zip, must open for ever. Layout 1 was
 * written by 1.0.0, and layout 2 by 1.1.0.
 */
class GoldenKeysTest extends OnOneServer {
  private static final List<String> MEMBERS = numbered("in", 1_000);

  @Test
  void layoutOneOpensAnswersAndTakesKeys() throws IOException {
    restore("/golden-layout-1.zip");
    RedisBloomFilter<String> filter = redis.open("golden", Keys.STRING);
    assertThat(hits(filter, keys("in", 200))).isEqualTo(200);
    assertThat(hits(filter, keys("out", 200))).isZero();
    assertTakesAKey("golden");
  }

  @ParameterizedTest
  @CsvSource({
    "bloom, bloom, 14",
    "classic, bloom, 14",
    "rebuilt, bloom, 14",
    "guard, bloom, 21",
    "counting, counting, 14",
    "scalable, scalable, 0",
    "window, window, 15",
    "timed, window, 2"
  })
  void layoutTwoOpensAnswersAndTakesKeys(String name, String kind, int falsePositives)
      throws IOException {
    restore("/golden-layout-2.zip");
    RedisFilter<String> filter = redis.openAny(name, Keys.STRING);
    assertThat(filter.kind()).hasToString(kind);
    assertThat(hits(filter, MEMBERS)).isEqualTo(MEMBERS.size());
    assertThat(hits(filter, numbered("out", 2_000))).isEqualTo(falsePositives);
    assertThat(hits(Filters.copy(filter), MEMBERS)).isEqualTo(MEMBERS.size());
    assertTakesAKey(name);
  }

  @ParameterizedTest
  @CsvSource({"1, golden", "2, bloom"})
  void aStoredFilterKeepsItsLayoutUntilItIsRebuilt(int layout, String name) throws IOException {
    restore("/golden-layout-" + layout + ".zip");
    byte[] before = manifestOf(name);
    redis.open(name, Keys.STRING).expireAfter(Duration.ofHours(1));
    redis.open(name, Keys.STRING).persist();
    assertThat(manifestOf(name)[4]).isEqualTo((byte) layout);
    assertThat(manifestOf(name)).endsWith(Arrays.copyOfRange(before, 16, before.length));

    try (RedisRebuild<String> rebuild = redis.open(name, Keys.STRING).rebuild(5_000, 1e-9)) {
      rebuild.addAll(List.of("kept"));
      rebuild.commit();
    }
    assertThat(hits(redis.open(name, Keys.STRING), List.of("kept", "in0", "in/0"))).isOne();
    assertThat(manifestOf(name)[4]).isEqualTo((byte) 3);
  }

  @Test
  void newFiltersHaveLayoutThreeWhateverTheirKindAndSize() {
    redis.create("small", Keys.STRING, 10, 0.01);
    redis.create("large", Keys.STRING, 100_000, 0.01);
    redis.openOrCreateCounting("counting", Keys.STRING, 10, 0.01);
    assertThat(List.of("small", "large", "counting")).allMatch(name -> manifestOf(name)[4] == 3);
  }

  private static byte[] manifestOf(String name) {
    return admin.get(("bloomery:" + name).getBytes(UTF_8));
  }

  @Test
  void aStoredScalableFilterGrowsOn() throws IOException {
    restore("/golden-layout-2.zip");
    RedisFilter<String> filter = redis.openAny("scalable", Keys.STRING);
    List<String> more = numbered("more", 20_000);
    filter.addAll(more);
    assertThat(filter.details()).containsEntry("stages", 4L);
    assertThat(hits(filter, more)).isEqualTo(more.size());
    assertThat(hits(filter, MEMBERS)).isEqualTo(MEMBERS.size());
  }

  private void assertTakesAKey(String name) {
    assertThat(redis.openAny(name, Keys.STRING).add("new")).isTrue();
    assertThat(redis.openAny(name, Keys.STRING).mightContain("new")).isTrue();
  }

  private static List<String> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  private void restore(String resource) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream(resource))) {
      for (ZipEntry key = zip.getNextEntry(); key != null; key = zip.getNextEntry()) {
        admin.set(key.getName().getBytes(UTF_8), zip.readAllBytes());
      }
    }
  }
}
