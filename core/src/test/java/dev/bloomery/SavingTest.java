package dev.bloomery;

import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.testing.ChildJvm;
import dev.bloomery.testing.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SavingTest {
  @TempDir Path folder;
  private Path path;

  @BeforeEach
  void saveTheOldFilter() throws IOException {
    path = folder.resolve("filter");
    version(0).save(path);
  }

  private static LongBloomFilter version(long key) {
    LongBloomFilter filter = BloomFilter.ofLongs(1_000_000, 0.001);
    filter.add(key);
    return filter;
  }

  @Test
  void aFullDiskLeavesTheOldFileAndNoLitter() {
    StorableFilter failing =
        out -> {
          out.write(new byte[100_000]);
          throw new IOException("No space left on device");
        };
    assertThatIOException()
        .isThrownBy(() -> failing.save(path))
        .withMessage(path + ": No space left on device");
    assertThat(path).hasBinaryContent(bytesOf(version(0)));
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  @Test
  void sparesAFileThatOnlyHasTheNameOfALock() throws IOException {
    Path namesake = Files.writeString(folder.resolve("filter.lock"), "left-pad 1.3.0");
    assertThatIOException()
        .isThrownBy(() -> version(1).save(path))
        .withMessageContaining("filter.lock holds data");
    assertThat(namesake).hasContent("left-pad 1.3.0");
  }

  @Test
  void clearsAwayWhatAKilledWriterLeft() throws IOException {
    for (String name :
        List.of(
            "filter.lock",
            ".filter.saving",
            ".filter.building",
            ".filter.building.lock",
            "..filter.building.saving")) {
      Files.write(folder.resolve(name), new byte[name.endsWith(".lock") ? 0 : 1234]);
    }
    version(1).save(path);
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  @Test
  void aKillLeavesAWholeFile() throws Exception {
    killSavers(8);
  }

  @Tag("slow")
  @Test
  void fiftyKillsLeaveAWholeFile() throws Exception {
    killSavers(50);
  }

  private void killSavers(int rounds) throws Exception {
    Random random = new Random(7);
    for (int round = 0; round < rounds; round++) {
      Process saver = ChildJvm.command(List.of(), Saver.class, path).start();
      assertThat(saver.getInputStream().read()).isEqualTo('>');
      Thread.sleep(random.nextInt(40));
      saver.destroyForcibly().waitFor();
      assertThat(Files.readAllBytes(path)).isIn(bytesOf(version(0)), bytesOf(version(1)));
    }
    version(2).save(path);
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  @Test
  void aSaveKeepsPermissionsAndLinks() throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), path);
    version(1).save(link);
    assertThat(link).isSymbolicLink();
    assertThat(path).hasBinaryContent(bytesOf(version(1)));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .isEqualTo("rw-------");
  }

  @Test
  void aDanglingLinkGetsItsTarget() throws IOException {
    Files.createDirectory(folder.resolve("data"));
    Path near = Files.createSymbolicLink(folder.resolve("near"), Path.of("data/new"));
    Path far = Files.createSymbolicLink(folder.resolve("far"), near);
    version(1).save(far);
    assertThat(List.of(near, far)).allMatch(Files::isSymbolicLink);
    assertThat(folder.resolve("data/new")).hasBinaryContent(bytesOf(version(1)));
  }

  @Test
  void aLinkThatLeadsNowhereIsRefusedAndStays() throws IOException {
    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
    Path lost = Files.createSymbolicLink(folder.resolve("lost"), Path.of("gone/new"));
    assertThatIOException().isThrownBy(() -> version(1).save(loop)).withMessageContaining("loop");
    assertThatIOException()
        .isThrownBy(() -> version(1).save(lost))
        .withMessageEndingWith("gone: no such folder");
    assertThat(List.of(loop, lost)).allMatch(Files::isSymbolicLink);
  }

  @Test
  void linksAtTheLockAndTemporaryNamesAreNotFollowed() throws IOException {
    Path elsewhere = folder.resolve("elsewhere");
    Path lockName = Files.createSymbolicLink(folder.resolve("filter.lock"), elsewhere);
    assertThatIOException()
        .isThrownBy(() -> version(1).save(path))
        .withMessageContaining("filter.lock is not a regular file");
    Files.delete(lockName);
    try (FilterLock lock = FilterLock.acquire(path, Duration.ZERO)) {
      Files.createSymbolicLink(folder.resolve(".filter.saving"), elsewhere);
      version(1).save(path);
      Files.createSymbolicLink(lock.draft(), elsewhere);
      assertThatIOException().isThrownBy(() -> version(2).save(lock.draft()));
      assertThatIOException().isThrownBy(lock::publish).withMessageContaining("symbolic link");
    }
    assertThat(path).hasBinaryContent(bytesOf(version(1)));
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  @Test
  void aDraftIsPublishedOnceItIsClosed() throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), path);
    try (FilterLock lock = FilterLock.acquire(link, Duration.ZERO)) {
      try (var draft = MappedBloomFilter.create(lock.draft(), Keys.LONG, 1000, 1e-6)) {
        draft.add(7L);
        assertThatIOException().isThrownBy(lock::publish).withMessageContaining("in use");
      }
      lock.publish();
    }
    assertThat(BloomFilter.loadLongs(path).mightContain(7)).isTrue();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .isEqualTo("rw-r-----");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("filter", "link");
  }

  @Test
  void aDraftThatIsNotPublishedGoesWithItsLock() throws IOException {
    try (FilterLock lock = FilterLock.acquire(path, Duration.ZERO)) {
      version(1).save(lock.draft());
    }
    assertThat(path).hasBinaryContent(bytesOf(version(0)));
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  @ParameterizedTest
  @CsvSource({"stall, 0", "finishInHook, 1"})
  void sigtermLeavesNoLitterAndSparesASaveThatAHookWaitsFor(String behaviour, long survivor)
      throws Exception {
    Process saver = ChildJvm.command(List.of(), SlowSaver.class, path, behaviour).start();
    assertThat(saver.getInputStream().read()).isEqualTo('>');
    assertThat(folder.toFile().list()).contains(".filter.saving", ".filter.building");
    saver.toHandle().destroy();
    saver.waitFor();
    assertThat(path).hasBinaryContent(bytesOf(version(survivor)));
    assertThat(folder.toFile().list()).containsExactly("filter");
  }

  @Test
  void writersWhoHoldTheLockLoseNoKeys() throws Exception {
    Threads.race(
        4,
        thread -> {
          if (thread < 2) {
            ChildJvm.output(List.of(), Updater.class, path, thread);
          } else {
            Updater.main(new String[] {path.toString(), Integer.toString(thread)});
          }
        });
    LongBloomFilter filter = BloomFilter.loadLongs(path);
    assertThat(LongStream.range(0, 80).filter(filter::mightContain).count()).isEqualTo(80);
  }

  public static final class Saver {
    private Saver() {}

    public static void main(String[] arguments) throws IOException {
      List<LongBloomFilter> versions = List.of(version(0), version(1));
      versions.get(0).save(Path.of(arguments[0]));
      System.out.println(">");
      for (int i = 1; i < 100_000; i++) {
        versions.get(i % 2).save(Path.of(arguments[0]));
      }
    }
  }

  public static final class SlowSaver {
    private SlowSaver() {}

    public static void main(String[] arguments) throws IOException {
      Semaphore resume = new Semaphore(0);
      Semaphore saved = new Semaphore(0);
      if (arguments[1].equals("finishInHook")) {
        Runnable finish =
            () -> {
              // Lets the library's hook run first.
              LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
              resume.release();
              saved.acquireUninterruptibly();
            };
        Runtime.getRuntime().addShutdownHook(new Thread(finish));
      }
      try (FilterLock lock = FilterLock.acquire(Path.of(arguments[0]), Duration.ZERO)) {
        version(2).save(lock.draft());
        lock.save(
            out -> {
              version(1).save(out);
              System.out.println(">");
              resume.acquireUninterruptibly();
            });
      } finally {
        saved.release();
      }
    }
  }

  public static final class Updater {
    private Updater() {}

    public static void main(String[] arguments) throws IOException {
      Path path = Path.of(arguments[0]);
      for (int i = 0; i < 20; i++) {
        try (FilterLock unused = FilterLock.acquire(path, Duration.ofMinutes(1))) {
          LongBloomFilter filter = BloomFilter.loadLongs(path);
          filter.add(20 * Long.parseLong(arguments[1]) + i);
          filter.save(path);
        }
      }
    }
  }
}
