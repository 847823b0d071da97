package dev.bloomery.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.filters.FilterPlan;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.PartIndex;
import dev.bloomery.internal.format.PartIndex.Part;
import dev.bloomery.internal.io.PartFolder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SplitFileTest {
  /** No multiple of a block or a page, so that both come to span parts. */
  private static final int PART_BYTES = 10_008;

  private static final List<Long> MEMBERS = LongStream.range(0, 40_000).boxed().toList();

  @TempDir Path folder;
  private final List<Path> parts = new ArrayList<>();

  @ParameterizedTest
  @EnumSource(names = {"BLOOM", "SCALABLE", "RIBBON"})
  void loadsAndMapsAsTheOrdinaryFile(FilterKind kind) throws IOException {
    byte[] whole = saveSplit(kind);

    assertThat(Filters.toBytes(Filters.load(index(), Keys.LONG))).isEqualTo(whole);
    assertThat(FilterFiles.verify(index())).isEqualTo(Filters.fromBytes(whole, Keys.LONG).header());
    try (MappedFilter<Long> mapped = Filters.map(index(), Keys.LONG)) {
      assertThat(MEMBERS).allMatch(mapped::mightContain);
      assertThat(Filters.toBytes(mapped)).isEqualTo(whole);
    }
  }

  @Test
  void aSaveDeletesThePartsAndAMappingOutlivesThem() throws IOException {
    byte[] whole = saveSplit(FilterKind.BLOOM);

    try (MappedFilter<Long> mapped = Filters.map(index(), Keys.LONG)) {
      mapped.save(index());
      assertThat(MEMBERS).allMatch(mapped::mightContain);
    }
    assertThat(index()).hasBinaryContent(whole);
    assertThat(PartFolder.of(index())).doesNotExist();
  }

  @Test
  void aMappedWriterMakesOneFileOfIt() throws IOException {
    saveSplit(FilterKind.BLOOM);

    try (MappedBloomFilter<Long> writer = MappedBloomFilter.open(index(), Keys.LONG)) {
      writer.add(-1L);
    }
    assertThat(Filters.load(index(), Keys.LONG))
        .matches(filter -> filter.mightContain(-1L) && filter.mightContain(39_999L));
    assertThat(PartFolder.of(index())).doesNotExist();
  }

  @Test
  void aDamagedOrMissingPartOrIndexIsRefused() throws IOException {
    saveSplit(FilterKind.BLOOM);
    Files.write(parts.get(1), new byte[PART_BYTES]);
    assertRefused("checksum");
    Files.write(parts.get(1), new byte[8]);
    assertRefused("has 8 bytes");
    Files.delete(parts.get(1));
    assertRefused(parts.get(1).getFileName() + " is missing");

    byte[] index = Files.readAllBytes(index());
    assertThatThrownBy(() -> Filters.fromBytes(index, Keys.LONG)).hasMessageContaining("split");
    index[index.length - 20] ^= 1;
    Files.write(index(), index);
    assertRefused("list of parts");
  }

  private void assertRefused(String message) {
    assertThatThrownBy(() -> Filters.load(index(), Keys.LONG))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining(message);
    assertThatThrownBy(() -> Filters.map(index(), Keys.LONG))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining(message);
  }

  private Path index() {
    return folder.resolve("ids.bloom");
  }

  /** Returns the ordinary file. */
  private byte[] saveSplit(FilterKind kind) throws IOException {
    FilterPlan plan = FilterPlan.of(kind, 30_000, 0.001);
    byte[] whole = Filters.toBytes(Filters.build(Keys.LONG, plan, MEMBERS));
    Header header = Header.read(new ByteArrayInputStream(whole));
    int end = whole.length - Integer.BYTES;
    List<Part> listed = new ArrayList<>();
    for (int at = header.length(); at < end; at += PART_BYTES) {
      listed.add(new Part(at, Math.min(PART_BYTES, end - at)));
    }
    PartIndex index =
        new PartIndex(header, 7, listed, ByteBuffer.wrap(whole).order(LITTLE_ENDIAN).getInt(end));
    for (Part part : listed) {
      Path file = PartFolder.of(index()).resolve(index.nameOf(part));
      Files.createDirectories(file.getParent());
      byte[] bytes = Arrays.copyOfRange(whole, (int) part.id(), (int) (part.id() + part.bytes()));
      parts.add(Files.write(file, bytes));
    }
    try (OutputStream out = Files.newOutputStream(index())) {
      index.write(out);
    }
    return whole;
  }
}
