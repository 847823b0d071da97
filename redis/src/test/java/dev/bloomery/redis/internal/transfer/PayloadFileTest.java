package dev.bloomery.redis.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.testing.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PayloadFileTest {
  @Test
  void readsOnlyTheFileThatItVerified(@TempDir Path folder) throws Exception {
    Path good = folder.resolve("good");
    Path damaged = folder.resolve("damaged");
    Path path = folder.resolve("published");
    BloomFilter.create(Keys.STRING, 100_000, 0.01).save(good);
    byte[] bytes = Files.readAllBytes(good);
    bytes[bytes.length - Integer.BYTES - 1] = 1;
    Files.write(damaged, bytes);
    assertThatThrownBy(() -> PayloadFile.open(damaged))
        .hasMessageContainingAll("damaged", "checksum");

    Files.copy(good, path);
    AtomicBoolean reading = new AtomicBoolean(true);
    Threads.race(
        2,
        thread -> {
          for (int turn = 0; thread == 1 && reading.get(); turn++) {
            Path link = Files.createLink(folder.resolve("link"), turn % 2 == 0 ? damaged : good);
            Files.move(link, path, StandardCopyOption.ATOMIC_MOVE);
          }
          try {
            for (int turn = 0; thread == 0 && turn < 500; turn++) {
              assertThat(lastWordIfWhole(path)).isZero();
            }
          } finally {
            reading.set(false);
          }
        });
  }

  private static long lastWordIfWhole(Path path) throws IOException {
    try (PayloadFile file = PayloadFile.open(path)) {
      file.next(file.header.summary().payloadBytes() - Long.BYTES);
      return file.nextLong();
    } catch (FilterFormatException refused) {
      return 0;
    }
  }
}
