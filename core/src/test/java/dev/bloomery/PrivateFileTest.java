package dev.bloomery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.compressed.PackedFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file holds its seed, so one with a seed is for its owner alone. */
class PrivateFileTest {
  private static final String OWNER_ONLY = "rw-------";
  private static final Keys<String> SECRET = Keys.STRING.withSeed(1L << 60);

  private final BloomFilter<String> seeded = BloomFilter.create(SECRET, 100, 0.01);
  private final BloomFilter<String> plain = BloomFilter.create(Keys.STRING, 100, 0.01);
  @TempDir Path folder;

  private static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @Test
  void isPrivateFromItsFirstByte() throws IOException {
    StorableFilter watched =
        out -> {
          seeded.save(out);
          assertThat(modeOf(folder.resolve(".watched.saving"))).isEqualTo(OWNER_ONLY);
        };
    watched.save(folder.resolve("watched"));
    PackedFilter.pack(seeded).save(folder.resolve("packed"));
    MappedBloomFilter.create(folder.resolve("mapped"), SECRET, 100, 0.01).close();
    for (String name : List.of("watched", "packed", "mapped")) {
      assertThat(modeOf(folder.resolve(name))).as(name).isEqualTo(OWNER_ONLY);
    }
  }

  @Test
  void aFileWithoutASeedGetsTheUsualMode() throws IOException {
    plain.save(folder.resolve("plain"));
    assertThat(modeOf(folder.resolve("plain")))
        .isEqualTo(modeOf(Files.createFile(folder.resolve("other"))));
  }

  @Test
  void keepsOnlyAModeThatWasChosenForASecret() throws IOException {
    Path path = folder.resolve("filter");
    plain.save(path);
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r--r--"));
    try (FilterLock lock = FilterLock.acquire(path, Duration.ZERO)) {
      MappedBloomFilter.create(lock.draft(), SECRET, 100, 0.01).close();
      assertThat(modeOf(lock.draft())).isEqualTo(OWNER_ONLY);
      lock.publish();
    }
    assertThat(modeOf(path)).isEqualTo(OWNER_ONLY);

    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-r-----"));
    seeded.save(path);
    assertThat(modeOf(path)).isEqualTo("rw-r-----");
  }
}
