package dev.bloomery.compat;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Funnels;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.filters.Filters;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A file that is opened as something else is named for what it is. */
class MistakenFilesTest {
  private final byte[] guava = Filters.toBytes(GuavaFilter.create(Keys.INT, 100, 0.01));

  @TempDir Path folder;

  @Test
  void aWrapperIsNamed() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(guava);
    }
    ByteArrayOutputStream serialized = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(serialized)) {
      out.writeObject(com.google.common.hash.BloomFilter.create(Funnels.integerFunnel(), 100));
    }
    assertNotGuava(packed.toByteArray(), "gzip");
    assertNotGuava(serialized.toByteArray(), "serialized Guava filter");
    assertNotGuava(Base64.getEncoder().encode(guava), "base64");
    assertNotGuava(HexFormat.of().formatHex(guava).getBytes(US_ASCII), "hex");
  }

  @Test
  void anotherFormatIsNamed() throws IOException {
    assertNotGuava(Filters.toBytes(BloomFilter.create(Keys.INT, 100, 0.01)), "without --format");
    assertNotGuava(Filters.toBytes(SparkFilter.create(Keys.INT, 100, 0.01)), "--format spark");
    assertNotGuava(Filters.toBytes(GoFilter.create(Keys.INT, 100, 0.01)), "--format go ");
  }

  @ParameterizedTest
  @EnumSource
  void openingOneAsOursNamesItsClass(Format format) throws IOException {
    for (int capacity : new int[] {1, 100, 10_000}) {
      ForeignBloomFilter<Integer> filter = format.create(Keys.INT, capacity, 0.01);
      filter.add(7);
      String name = filter.getClass().getSimpleName() + ".load";
      byte[] bytes = Filters.toBytes(filter);
      Path file = Files.write(folder.resolve("filter"), bytes);
      assertThatThrownBy(() -> BloomFilter.load(file, Keys.INT)).hasMessageContaining(name);
      assertThatThrownBy(() -> Filters.fromBytes(bytes, Keys.INT)).hasMessageContaining(name);
    }
  }

  @Test
  void aCutOffFilterIsJustThat() {
    byte[] cut = Arrays.copyOf(guava, 50);
    assertThatThrownBy(() -> GuavaFilter.load(new ByteArrayInputStream(cut), Keys.INT))
        .hasMessageContaining("cut off")
        .hasMessageNotContaining("looks like");
  }

  private void assertNotGuava(byte[] bytes, String what) throws IOException {
    Path file = Files.write(folder.resolve("filter"), bytes);
    assertThatThrownBy(() -> GuavaFilter.load(file, Keys.INT)).hasMessageContaining(what);
    assertThatThrownBy(() -> GuavaFilter.load(new ByteArrayInputStream(bytes), Keys.INT))
        .hasMessageContaining(what);
  }
}
