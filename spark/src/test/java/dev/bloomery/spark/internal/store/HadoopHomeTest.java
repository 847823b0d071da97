package dev.bloomery.spark.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.internal.home.FilterHome;
import dev.bloomery.spark.Lake;
import dev.bloomery.testing.HomeContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

@ParameterizedClass
@CsvSource({"lake:, 0", "lake:, 1000000", "bucket:, 1000000"})
class HadoopHomeTest extends HomeContract {
  @Parameter(0)
  String scheme;

  @Parameter(1)
  long mapAbove;

  @TempDir Path scratch;
  @TempDir Path folder;

  @Override
  protected FilterHome open() throws IOException {
    Configuration hadoop = new Configuration();
    hadoop.set("fs.lake.impl", Lake.class.getName());
    hadoop.set("fs.bucket.impl", Lake.Bucket.class.getName());
    return HadoopHome.of(HadoopPath.of(scheme + folder.resolve("f"), hadoop), scratch, mapAbove);
  }

  /** This lake, like an object store, would let two writers create one file. */
  @Test
  void onlyOneWriterHasTheLock() throws Exception {
    AtomicInteger holders = new AtomicInteger();
    CyclicBarrier start = new CyclicBarrier(3);
    Callable<Integer> writer =
        () -> {
          try (FilterHome home = open()) {
            start.await();
            boolean unused = home.claim();
            int together = holders.incrementAndGet();
            Thread.sleep(20);
            holders.decrementAndGet();
            return together;
          }
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Integer> together : threads.invokeAll(Collections.nCopies(3, writer))) {
        assertThat(together.get()).isOne();
      }
    } finally {
      threads.shutdown();
    }
  }

  @AfterEach
  void leavesNoCopyOrLockBehind() {
    assertThat(scratch).isEmptyDirectory();
    assertThat(folder.toFile().list()).isSubsetOf("f");
  }
}
