package dev.bloomery.file;

import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterHeader;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.testing.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterFilesTest {
  private final byte[] sound = bytesOf(BloomFilter.create(Keys.STRING, 100, 0.01));
  @TempDir Path folder;

  @Test
  void aFileOfUnknownKindAndKeysCanBeDescribedAndAsked() throws IOException {
    LongBloomFilter filter = BloomFilter.ofLongs(100_000, 0.01);
    filter.add(42);
    Path path = Files.write(folder.resolve("ids"), bytesOf(filter));
    FilterHeader header = FilterFiles.readHeader(path);
    assertThat(header.kind()).isEqualTo(FilterKind.BLOOM);
    assertThat(header.keysId()).isEqualTo("long/1");
    assertThat(header.capacity()).isEqualTo(100_000);
    assertThat(Files.size(path)).isEqualTo(4096 + header.payloadBytes() + 4);
    assertThat(FilterFiles.load(path).mightContain(Keys.LONG.encode(42L))).isTrue();
  }

  @Test
  void eachFaultIsNamed() throws IOException {
    assertRefused(new byte[0], "empty");
    assertRefused(new byte[] {'h', 'e', 'l', 'l', 'o'}, "not a Bloomery file");
    assertRefused(Arrays.copyOf(sound, sound.length - 1), "cut off");
    assertRefused(Arrays.copyOf(sound, sound.length + 3), "3 stray bytes");
    assertRefused(with(8, 3), "format version 3");
    assertRefused(with(30, 1), "header fails the checksum");
    assertRefused(with(sound.length - 5, 1), "data fails the checksum");
  }

  @Test
  void anotherKindIsNamed() throws IOException {
    Path path = Files.write(folder.resolve("fixed"), sound);
    assertThatIOException()
        .isThrownBy(() -> ScalableBloomFilter.load(path, Keys.STRING))
        .withMessageContaining("a bloom filter, not a scalable filter");
  }

  @Test
  void aHeaderThatClaimsGibibytesIsRefusedInASmallHeap() throws Exception {
    Spec<String> spec = new Spec<>(FilterKind.BLOOM, Keys.STRING, 1_000, 0.01);
    byte[] header = Header.encode(spec, new long[] {0, 16 << 10, 1 << 23, 8}, 16L << 30);
    Path path = Files.write(folder.resolve("liar"), Arrays.copyOf(header, 1 << 20));
    assertThat(ChildJvm.output(List.of("-Xmx64m"), Loader.class, path).lines())
        .hasSize(2)
        .allMatch(line -> line.contains("cut off"));
  }

  private byte[] with(int index, int value) {
    byte[] changed = sound.clone();
    changed[index] = (byte) value;
    return changed;
  }

  private void assertRefused(byte[] bytes, String fault) throws IOException {
    Path path = Files.write(folder.resolve("broken"), bytes);
    assertThatIOException()
        .isThrownBy(() -> FilterFiles.verify(path))
        .isInstanceOf(FilterFormatException.class)
        .withMessageContainingAll("broken", fault);
    assertThatIOException().isThrownBy(() -> FilterFiles.load(path)).withMessageContaining(fault);
  }

  public static final class Loader {
    private Loader() {}

    public static void main(String[] arguments) throws IOException {
      Path path = Path.of(arguments[0]);
      try {
        BloomFilter.load(path, Keys.STRING);
      } catch (FilterFormatException refused) {
        System.out.println(refused.getMessage());
      }
      try (InputStream in = Files.newInputStream(path)) {
        BloomFilter.load(in, Keys.STRING);
      } catch (FilterFormatException refused) {
        System.out.println(refused.getMessage());
      }
    }
  }
}
