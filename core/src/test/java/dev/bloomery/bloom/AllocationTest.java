package dev.bloomery.bloom;

import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.bloomery.Keys;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class AllocationTest {
  private static final int KEYS = 100_000;

  @Test
  void singleLongsAndAsciiStringsAllocateNothing() {
    LongBloomFilter longs = BloomFilter.ofLongs(KEYS, 1e-6);
    BloomFilter<String> strings = BloomFilter.create(Keys.STRING, KEYS, 1e-6);
    List<String> urls = List.copyOf(keys("https://example.com", KEYS));
    Runnable work =
        () -> {
          for (int i = 0; i < KEYS; i++) {
            longs.add(i);
            longs.mightContain(-i);
            strings.add(urls.get(i));
            strings.mightContain(urls.get(i));
          }
        };
    work.run();
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    work.run();
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(KEYS / 10);
  }
}
