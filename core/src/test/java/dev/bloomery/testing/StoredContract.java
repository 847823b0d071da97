package dev.bloomery.testing;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.file.FilterFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every filter in Bloomery's own format promises. */
public interface StoredContract extends FilterContract {
  <K> NativeFilter<K> load(InputStream in, Keys<K> keys) throws IOException;

  private NativeFilter<String> stored(int count) throws Exception {
    return (NativeFilter<String>) filterOf(keys("in", count), 0.01);
  }

  @Test
  default void loadsFromAFileWithoutItsKindBeingKnown(@TempDir Path folder) throws Exception {
    NativeFilter<String> filter = stored(5_000);
    filter.metadata().put("source", "zażółć");
    Path path = folder.resolve("filter");
    filter.save(path);
    NativeFilter<String> loaded = FilterFiles.load(path, Keys.STRING);
    assertThat(hits(loaded, keys("in", 5_000))).isEqualTo(5_000);
    assertThat(loaded.metadata().get("source")).contains("zażółć");
    assertThat(loaded.stats()).isEqualTo(filter.stats());
    assertThat(bytesOf(loaded)).isEqualTo(bytesOf(filter));
    assertThat(FilterFiles.verify(path).metadata()).containsEntry("source", "zażółć");
  }

  @Test
  default void readsNothingPastItsEnd() throws Exception {
    byte[] first = bytesOf(stored(100_000));
    byte[] second = bytesOf(stored(10));
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    all.writeBytes(first);
    all.writeBytes(second);
    all.writeBytes(new byte[4]);
    InputStream in = new ByteArrayInputStream(all.toByteArray());
    assertThat(bytesOf(load(in, Keys.STRING))).isEqualTo(first);
    assertThat(bytesOf(load(in, Keys.STRING))).isEqualTo(second);
    assertThat(in.available()).isEqualTo(4);
  }

  @Test
  default void loadsFromAStreamThatDribbles() throws Exception {
    byte[] bytes = bytesOf(stored(100_000));
    Random random = new Random(3);
    InputStream dribble =
        new InputStream() {
          private final InputStream source = new ByteArrayInputStream(bytes);

          @Override
          public int read() throws IOException {
            return source.read();
          }

          @Override
          public int read(byte[] target, int offset, int length) throws IOException {
            return source.read(target, offset, Math.min(length, 1 + random.nextInt(7)));
          }
        };
    NativeFilter<String> loaded = load(dribble, Keys.STRING);
    assertThat(bytesOf(loaded)).isEqualTo(bytes);
    assertThat(hits(loaded, keys("in", 100_000))).isEqualTo(100_000);
  }

  @Test
  default void refusesEveryTruncationAndBitFlip() throws Exception {
    byte[] bytes = bytesOf(stored(100));
    for (int length = 0; length < bytes.length; length++) {
      assertRefused(Arrays.copyOf(bytes, length));
    }
    for (int bit = 0; bit < bytes.length * 8; bit++) {
      byte[] flipped = bytes.clone();
      flipped[bit / 8] ^= (byte) (1 << bit % 8);
      assertRefused(flipped);
    }
  }

  private void assertRefused(byte[] bytes) {
    assertThatThrownBy(() -> load(new ByteArrayInputStream(bytes), Keys.STRING))
        .isInstanceOf(FilterFormatException.class);
  }

  @Test
  default void refusesOtherKeysByName() throws Exception {
    InputStream in = new ByteArrayInputStream(bytesOf(stored(10)));
    assertThatThrownBy(() -> load(in, Keys.LONG))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContainingAll(Keys.STRING.id(), Keys.LONG.id());
  }

  @Test
  default void describesItselfByItsKindAndKeys() throws Exception {
    NativeFilter<String> filter = stored(10);
    assertThat(filter.toString())
        .startsWith(filter.getClass().getSimpleName() + "[keys=" + Keys.STRING.id());
  }
}
