package dev.bloomery.bloom;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bloomery.AddableFilter;
import dev.bloomery.FilterFormatException;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.Verification;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.filters.Filters;
import dev.bloomery.testing.AddableContract;
import dev.bloomery.testing.ChildJvm;
import dev.bloomery.testing.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappedBloomFilterTest implements AddableContract {
  private final List<MappedBloomFilter<String>> opened = new ArrayList<>();
  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void choosePath() {
    path = folder.resolve("filter");
  }

  @AfterEach
  void closeFilters() throws IOException {
    for (MappedBloomFilter<String> filter : opened) {
      filter.close();
    }
  }

  @Override
  public AddableFilter<String> create(long capacity, double rate) throws IOException {
    Path next = folder.resolve("filter" + opened.size());
    opened.add(MappedBloomFilter.create(next, Keys.STRING, capacity, rate));
    return opened.get(opened.size() - 1);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.1, 0.01, 1e-9})
  void itsFileIsTheOneThatTheHeapFilterSaves(double rate) throws IOException {
    BloomPlan plan = BloomPlan.of(1_000_000, rate);
    BloomFilter<String> heap = BloomFilter.create(Keys.STRING, plan);
    heap.metadata().put("a", "b");
    heap.addAll(keys("in", 10_000));
    try (MappedBloomFilter<String> mapped =
        MappedBloomFilter.create(path, Keys.STRING, plan, Map.of("a", "b"))) {
      mapped.addAll(keys("in", 10_000));
      mapped.sync();
      assertThat(FilterFiles.verify(path).checksumStale()).isTrue();
    }
    assertThat(Files.readAllBytes(path)).isEqualTo(bytesOf(heap));
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  @Test
  void closesItsOwnFileAfterAnotherHasTakenItsPath() throws IOException {
    Path moved = folder.resolve("moved");
    try (MappedBloomFilter<String> mapped =
        MappedBloomFilter.create(path, Keys.STRING, 100, 0.01)) {
      mapped.add("a");
      Files.move(path, moved);
      Files.writeString(path, "something else");
    }
    assertThat(path).hasContent("something else");
    assertThat(FilterFiles.verify(moved).checksumStale()).isFalse();
    assertThat(BloomFilter.load(moved, Keys.STRING).mightContain("a")).isTrue();
  }

  @Test
  void aWriteProtectedFileOpensInAnotherJvmAndStaysAsItIs() throws Exception {
    try (MappedBloomFilter<Long> filter = MappedBloomFilter.create(path, Keys.LONG, 1_000, 1e-6)) {
      filter.addAll(List.of(1L, 2L, 3L));
    }
    byte[] before = Files.readAllBytes(path);
    assertThat(path.toFile().setReadOnly()).isTrue();
    assertThat(ChildJvm.output(List.of(), Reader.class, path)).isEqualTo("3 keys, 3 hits");
    assertThatThrownBy(() -> MappedBloomFilter.create(path, Keys.LONG, 10, 0.01))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(path).hasBinaryContent(before);
  }

  @Test
  void itHasOneWriterAndManyReaders() throws IOException {
    try (MappedBloomFilter<String> writer = MappedBloomFilter.create(path, Keys.STRING, 10, 1e-6);
        MappedFilter<String> reader = Filters.map(path, Keys.STRING)) {
      assertThatIOException()
          .isThrownBy(() -> MappedBloomFilter.open(path, Keys.STRING))
          .withMessageContaining("another writer");
      assertThatIOException().isThrownBy(() -> writer.copy().save(path));
      writer.add("a");
      assertThat(reader.mightContain("a")).isTrue();
      assertThat(BloomFilter.load(path, Keys.STRING).mightContain("a")).isTrue();
    }
  }

  @Test
  void useAfterCloseIsAnException() throws IOException {
    MappedBloomFilter<String> writer = MappedBloomFilter.create(path, Keys.STRING, 10, 0.01);
    MappedFilter<String> reader = Filters.map(path, Keys.STRING);
    writer.close();
    writer.close();
    reader.close();
    assertThatIllegalStateException().isThrownBy(() -> writer.add("a"));
    assertThatIllegalStateException().isThrownBy(() -> writer.mightContain("a"));
    assertThatIllegalStateException().isThrownBy(writer::sync);
    assertThatIllegalStateException().isThrownBy(() -> reader.mightContain("a"));
  }

  @Test
  void closingWhileAThreadAddsLeavesASoundFile() throws Exception {
    MappedBloomFilter<String> filter = MappedBloomFilter.create(path, Keys.STRING, 5_000_000, 0.01);
    AtomicInteger added = new AtomicInteger();
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            while (added.get() < 10_000) {
              Thread.sleep(1);
            }
            filter.close();
          } else {
            assertThatIllegalStateException()
                .isThrownBy(
                    () -> {
                      for (String key : keys("in", Integer.MAX_VALUE)) {
                        filter.add(key);
                        added.incrementAndGet();
                      }
                    });
          }
        });
    assertThat(FilterFiles.verify(path).checksumStale()).isFalse();
    assertThat(hits(BloomFilter.load(path, Keys.STRING), keys("in", added.get())))
        .isEqualTo(added.get());
  }

  @Test
  void damageIsNotCoveredByANewChecksum() throws IOException {
    byte[] bytes = bytesOf(BloomFilter.create(Keys.STRING, 1_000, 0.01));
    bytes[bytes.length - 10] ^= 1;
    Files.write(path, bytes);
    assertThatThrownBy(() -> MappedBloomFilter.open(path, Keys.STRING))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContainingAll(path.toString(), "checksum");
    assertThatThrownBy(() -> Filters.map(path, Keys.STRING))
        .isInstanceOf(FilterFormatException.class);
    try (MappedBloomFilter<String> filter =
        MappedBloomFilter.open(path, Keys.STRING, Verification.HEADER_ONLY)) {
      assertThatThrownBy(() -> filter.add("a"))
          .isInstanceOf(UncheckedIOException.class)
          .hasCauseInstanceOf(FilterFormatException.class);
    }
    assertThat(path).hasBinaryContent(bytes);
  }

  @Test
  void readersOpenAndGoOnWhileWritersComeAndGo() throws Exception {
    MappedBloomFilter.create(path, Keys.STRING, 500_000, 0.01).close();
    AtomicInteger sessions = new AtomicInteger();
    try (MappedFilter<String> early = Filters.map(path, Keys.STRING)) {
      Threads.race(
          2,
          thread -> {
            for (int done; (done = sessions.get()) < 30; ) {
              if (thread == 0) {
                try (MappedBloomFilter<String> writer = MappedBloomFilter.open(path, Keys.STRING)) {
                  writer.addAll(keys("in", done + 1));
                } finally {
                  sessions.incrementAndGet();
                }
              } else {
                try (MappedFilter<String> late = Filters.map(path, Keys.STRING)) {
                  assertThat(hits(late, keys("in", done))).isEqualTo(done);
                  assertThat(hits(early, keys("in", done))).isEqualTo(done);
                }
              }
            }
          });
    }
  }

  @Test
  void aReaderVerifiesAFileThatWasCopiedOverItsOwn() throws IOException {
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, 1_000, 1e-6);
    filter.save(path);
    try (MappedFilter<String> reader = Filters.map(path, Keys.STRING)) {
      filter.add("a");
      Files.write(path, bytesOf(filter));
      assertThat(reader.mightContain("a")).isTrue();

      filter.add("b");
      byte[] damaged = bytesOf(filter);
      damaged[damaged.length - 10] ^= 1;
      Files.write(path, damaged);
      assertThatThrownBy(() -> reader.mightContain("b")).hasMessageContaining("overwritten");
    }
  }

  @Test
  void aFailedOpenReleasesTheLock() throws IOException {
    MappedBloomFilter.create(path, Keys.STRING, 10, 0.01).close();
    assertThatIOException()
        .isThrownBy(() -> MappedBloomFilter.open(path, Keys.LONG))
        .withMessageContainingAll("bytes/1", "long/1");
    MappedBloomFilter.open(path, Keys.STRING).close();
  }

  @Test
  void aFilterLargerThanTheDiskIsRefusedAtCreation() throws IOException {
    long free = Files.getFileStore(folder).getUsableSpace();
    assumeTrue(free < BloomPlan.MAX_BITS / 8, "a large disk");
    BloomPlan plan = BloomPlan.exact(BloomPlan.MAX_BITS, 7);
    assertThatIOException()
        .isThrownBy(() -> MappedBloomFilter.create(path, Keys.STRING, plan, Map.of()))
        .withMessageContaining("the disk has");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aKilledWriterLosesNothingAndFreesTheLock() throws Exception {
    killWriterOf(128 << 20);
  }

  @Tag("slow")
  @Test
  void fourGibibytesWorkWithASmallHeap() throws Exception {
    killWriterOf(4L << 30);
  }

  private void killWriterOf(long bytes) throws Exception {
    Process writer = ChildJvm.command(List.of("-Xmx64m"), Writer.class, path, bytes).start();
    long added = 0;
    try (BufferedReader progress = writer.inputReader(UTF_8)) {
      while (added < 20_000) {
        added = Long.parseLong(progress.readLine());
      }
      assertThatIOException().isThrownBy(() -> MappedBloomFilter.open(path, Keys.LONG));
    } finally {
      writer.destroyForcibly().waitFor();
    }
    assertThat(FilterFiles.readHeader(path).checksumStale()).isTrue();
    try (MappedBloomFilter<Long> filter = MappedBloomFilter.open(path, Keys.LONG)) {
      assertThat(LongStream.range(0, added).filter(filter::mightContain).count()).isEqualTo(added);
    }
    assertThat(FilterFiles.verify(path).checksumStale()).isFalse();
  }

  public static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) throws IOException {
      long bytes = Long.parseLong(arguments[1]);
      BloomPlan plan = BloomPlan.forMemory(bytes / 2, bytes);
      BloomFilter<Long> filter =
          MappedBloomFilter.create(Path.of(arguments[0]), Keys.LONG, plan, Map.of());
      for (long key = 0; key < plan.capacity(); key++) {
        filter.add(key);
        System.out.println(key + 1);
      }
    }
  }

  public static final class Reader {
    private Reader() {}

    public static void main(String[] arguments) throws IOException {
      try (MappedFilter<Long> filter = Filters.map(Path.of(arguments[0]), Keys.LONG)) {
        long hits = LongStream.range(0, 100).filter(filter::mightContain).count();
        System.out.println(filter.stats().estimatedKeys() + " keys, " + hits + " hits");
      }
    }
  }
}
