package dev.bloomery;

import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.testing.ChildJvm;
import dev.bloomery.testing.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
    assertThatIOException().isThrownBy(() -> failing.save(path));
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
  void clearsAwayTheLockOfAKilledWriter() throws IOException {
    Files.write(folder.resolve("filter.lock"), new byte[1234]);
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
