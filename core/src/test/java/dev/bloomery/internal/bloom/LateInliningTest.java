package dev.bloomery.internal.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.testing.ChildJvm;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Vector code that the JIT has failed to compile well allocates its vectors. */
class LateInliningTest {
  /** A lower limit on inlining is the same to the JIT as a deeper caller. */
  @ParameterizedTest
  @ValueSource(ints = {15, 12, 9, 6})
  void singleCallsAllocateNothingAtAnyDepth(int levels) throws Exception {
    List<String> options =
        List.of(
            "--add-modules=jdk.incubator.vector",
            "-Xbatch",
            "-XX:InlineSmallCode=100000",
            "-XX:MaxInlineLevel=" + levels);
    assertThat(ChildJvm.output(options, Caller.class).lines()).endsWith("0 bytes a key");
  }

  public static final class Caller {
    private static final int KEYS = 1_000;
    private static final LongBloomFilter FILTER = BloomFilter.ofLongs(100_000, 0.01);

    private Caller() {}

    public static void main(String[] arguments) {
      for (int i = 0; i < 1_000; i++) {
        loop();
      }
      ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long before = threads.getCurrentThreadAllocatedBytes();
      loop();
      long bytes = threads.getCurrentThreadAllocatedBytes() - before;
      System.out.println(bytes / KEYS + " bytes a key");
    }

    private static void loop() {
      for (long key = 0; key < KEYS; key++) {
        FILTER.add(key);
        FILTER.mightContain(-key);
      }
    }
  }
}
