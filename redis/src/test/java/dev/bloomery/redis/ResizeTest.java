package dev.bloomery.redis;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Filter;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.compressed.PackedFilter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A copy has every key or fails, wherever another host's resize falls within it. */
class ResizeTest extends OnOneServer {
  private static final List<String> KEYS = List.copyOf(keys("in", 100));
  private static final BloomPlan BEFORE = BloomPlan.of(1_000, 1e-6);

  enum Reading {
    UNION,
    PACK,
    SAVE,
    DOWNLOAD,
    MERGE_TO_HEAP,
    MERGE_IN_REDIS,
    REBUILD,
    UPLOAD
  }

  private Filter<String> copy(Reading reading, RedisBloomFilter<String> source) throws Exception {
    BloomFilter<String> local = BloomFilter.create(Keys.STRING, BEFORE);
    return switch (reading) {
      case UNION -> load(bytesOf(BloomView.union(List.of(source, local))));
      case PACK -> PackedFilter.pack(source).unpack();
      case SAVE -> load(bytesOf(source));
      case DOWNLOAD -> source.download();
      case MERGE_TO_HEAP -> {
        local.merge(source);
        yield local;
      }
      case MERGE_IN_REDIS -> {
        RedisBloomFilter<String> target = redis.replace("copy", local);
        target.merge(source);
        yield target;
      }
      case REBUILD -> {
        RedisBloomFilter<String> target = redis.replace("copy", local);
        try (RedisRebuild<String> rebuild = target.rebuild()) {
          rebuild.merge(source);
          rebuild.commit();
        }
        yield target;
      }
      case UPLOAD -> redis.replace("copy", source);
    };
  }

  private static BloomFilter<String> load(byte[] file) throws IOException {
    return BloomFilter.load(new ByteArrayInputStream(file), Keys.STRING);
  }

  private void fill(BloomPlan plan) {
    BloomFilter<String> local = BloomFilter.create(Keys.STRING, plan);
    local.addAll(KEYS);
    redis.replace("f", local);
  }

  private void resize() {
    fill(BloomPlan.of(5_000, 1e-6));
  }

  @ParameterizedTest
  @EnumSource
  void neverLosesKeys(Reading reading) throws Exception {
    for (int trip = 0; ; trip++) {
      fill(BEFORE);
      AtomicInteger countdown = new AtomicInteger(Integer.MAX_VALUE);
      RedisFilters reader =
          link.filters(
              DEAF,
              requests -> {
                if (countdown.getAndDecrement() == 0) {
                  resize();
                }
              });
      RedisBloomFilter<String> source = reader.open("f", Keys.STRING);
      countdown.set(trip);
      try {
        assertThat(hits(copy(reading, source), KEYS)).as("trip %d", trip).isEqualTo(KEYS.size());
      } catch (RedisFilterException | IllegalArgumentException refusal) {
        assertThat(countdown).hasValueLessThan(0);
        assertThat(refusal.getMessage()).containsAnyOf("read it again", "5000");
      }
      if (countdown.get() >= 0) {
        return;
      }
    }
  }

  @Test
  void failsViewsThatWereMadeBeforeIt() {
    fill(BEFORE);
    RedisBloomFilter<String> filter = open(DEAF);
    BloomView<String> pinned = filter.pinned();
    BloomView<String> union =
        BloomView.union(List.of(BloomFilter.create(Keys.STRING, BEFORE), filter));
    resize();
    LongBuffer words = LongBuffer.allocate(8);
    assertThat(pinned.plan()).isEqualTo(BEFORE);
    assertThatThrownBy(() -> pinned.readWords(0, words)).hasMessageContaining("read it again");
    assertThatThrownBy(() -> pinned.mightContain("a")).hasMessageContaining("read it again");
    assertThatThrownBy(() -> filter.readWords(0, words)).hasMessageContaining("pinned()");
    assertThatThrownBy(() -> bytesOf(union))
        .isInstanceOfAny(IllegalArgumentException.class, RedisFilterException.class);
    assertThat(filter.pinned().sampleStats().capacity()).isEqualTo(5_000);
  }
}
