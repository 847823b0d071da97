package dev.bloomery.filters;

import static dev.bloomery.filters.Kinds.MEMBERS;
import static dev.bloomery.filters.Kinds.OTHERS;
import static dev.bloomery.filters.Kinds.filled;
import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.Ability;
import dev.bloomery.AddableFilter;
import dev.bloomery.CountView;
import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import dev.bloomery.NativeFilter;
import dev.bloomery.StorableFilter;
import dev.bloomery.Verification;
import dev.bloomery.bitmap.Bitmap;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomView;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.bloom.MappedBloomFilter;
import dev.bloomery.compressed.PackedFilter;
import dev.bloomery.fuse.FuseFilter;
import dev.bloomery.testing.ChildJvm;
import dev.bloomery.testing.Samples;
import dev.bloomery.testing.Threads;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MappingTest {
  @TempDir Path folder;

  static Stream<FilterVariant> mappable() {
    return Kinds.able(Ability.MAP);
  }

  private Path saved(StorableFilter filter) throws IOException {
    Path path = folder.resolve("filter");
    filter.save(path);
    return path;
  }

  @ParameterizedTest
  @MethodSource("mappable")
  void answersAsTheHeapDoes(FilterVariant variant) throws IOException {
    NativeFilter<Long> heap = filled(variant);
    if (heap instanceof AddableFilter<Long> addable) {
      addable.addAll(
          Stream.generate(() -> MEMBERS.subList(0, 50)).limit(20).flatMap(List::stream).toList());
    }
    MappedFilter<Long> mapped = Filters.map(saved(heap), Keys.LONG);
    assertThat(MEMBERS).allMatch(mapped::mightContain);
    boolean[] answers = new boolean[2_000];
    mapped.mightContainEach(LongStream.range(0, 2_000).toArray(), answers);
    assertThat(Samples.count(answers)).isEqualTo(MEMBERS.size());
    assertThat(mapped.stats()).isEqualTo(heap.stats());
    assertThat(Filters.planOf(mapped)).isEqualTo(Filters.planOf(heap));
    assertThat(bytesOf(mapped)).isEqualTo(bytesOf(Filters.copy(mapped))).isEqualTo(bytesOf(heap));
    assertThat(mapped).isNotInstanceOf(AddableFilter.class);
    assertThat(mapped instanceof CountView).isEqualTo(variant.can(Ability.COUNT));
    if (mapped instanceof CountView<?>) {
      assertThat(((CountView<?>) mapped).countHash(mapped.keys().hash(5L))).isEqualTo(21);
    }
    if (variant.can(Ability.MERGE)) {
      NativeFilter<Long> target = filled(variant, OTHERS);
      Filters.merge(target, mapped);
      assertThat(hits(target, MEMBERS)).isEqualTo(MEMBERS.size());
    }

    mapped.close();
    assertThatIllegalStateException().isThrownBy(() -> mapped.mightContain(1L));
  }

  @ParameterizedTest
  @MethodSource("mappable")
  void refusesADamagedFileUnlessToldNotToVerify(FilterVariant variant) throws IOException {
    byte[] bytes = bytesOf(filled(variant));
    bytes[bytes.length / 2] ^= 1;
    Path path = Files.write(folder.resolve("filter"), bytes);
    assertThatThrownBy(() -> Filters.map(path, Keys.LONG))
        .isInstanceOf(FilterFormatException.class)
        .hasMessage(path + ": the filter is damaged: its data fails the checksum");
    assertThatThrownBy(() -> Filters.map(path)).isInstanceOf(FilterFormatException.class);
    try (MappedFilter<Long> mapped = Filters.map(path, Keys.LONG, Verification.HEADER_ONLY)) {
      assertThat(hits(mapped, MEMBERS)).isGreaterThan(900);
    }
  }

  @Test
  void mapsAFuseFilterOfBytes() throws IOException {
    NativeFilter<Long> heap = FuseFilter.build(Keys.LONG, Kinds.longs(0, 50_000), 0.0039);
    try (MappedFilter<Long> mapped = Filters.map(saved(heap), Keys.LONG)) {
      List<Long> asked = Kinds.longs(0, 200_000);
      assertThat(hits(mapped, asked))
          .isEqualTo(asked.stream().filter(heap::mightContain).count())
          .isGreaterThan(50_000);
    }
  }

  @Test
  void saysWhichKindCannotBeMapped() throws IOException {
    Path path = saved(new Bitmap().set(1));
    assertThatThrownBy(() -> Filters.map(path))
        .hasMessage(path + ": a bitmap filter cannot be mapped; load it");
  }

  @ParameterizedTest
  @MethodSource("mappable")
  void failsOnceItsFileIsOverwritten(FilterVariant variant) throws IOException {
    Path path = saved(filled(variant));
    FilterPlan plan = FilterPlan.of(variant, 4_000, 1e-6);
    NativeFilter<Long> otherSeed = Filters.build(Keys.LONG.withSeed(8), plan, MEMBERS);
    otherSeed.metadata().put("source", "test");
    try (MappedFilter<Long> mapped = Filters.map(path, Keys.LONG)) {
      Files.write(path, bytesOf(otherSeed));
      assertOverwritten(() -> hits(mapped, MEMBERS), path);
      assertOverwritten(() -> mapped.mightContain(1L), path);
      assertOverwritten(mapped::stats, path);
    }
  }

  @ParameterizedTest
  @MethodSource("mappable")
  void failsOnceItsFileIsTruncated(FilterVariant variant) throws IOException {
    Path path =
        saved(
            Filters.build(Keys.LONG, FilterPlan.of(variant, 20_000, 1e-6), Kinds.longs(0, 20_000)));
    try (MappedFilter<Long> mapped = Filters.map(path, Keys.LONG);
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.setLength(5_000);
      assertOverwritten(() -> hits(mapped, MEMBERS), path);
    }
  }

  @Test
  void failsWhenItsFileIsTruncatedInTheMiddleOfABatch() throws Exception {
    long[] members = LongStream.range(0, 500_000).toArray();
    LongBloomFilter filter = BloomFilter.ofLongs(members.length, 0.01);
    filter.addAll(members);
    Keys.LONG.hashLongs(members, members.length);
    for (int round = 0; round < 5; round++) {
      Path path = saved(filter);
      MappedFilter<Long> mapped = Filters.map(path, Keys.LONG);
      boolean[] answers = new boolean[members.length];
      Runnable askForEver =
          () -> {
            do {
              mapped.mightContainEachHash(members, 0, members.length, answers);
            } while (Samples.count(answers) == members.length);
          };
      Threads.race(
          2,
          thread -> {
            if (thread == 0) {
              assertOverwritten(askForEver, path);
            } else {
              Thread.sleep(40);
              Files.write(path, new byte[0]);
            }
          });
    }
  }

  @ParameterizedTest
  @MethodSource("mappable")
  void goesOnWhenAnotherFileIsSavedOverItsPath(FilterVariant variant) throws IOException {
    try (MappedFilter<Long> mapped = Filters.map(saved(filled(variant)), Keys.LONG)) {
      saved(filled(variant, OTHERS));
      assertThat(hits(mapped, MEMBERS)).isEqualTo(MEMBERS.size());
    }
  }

  @Test
  void aWriterStopsWithoutSealingAFileThatWasOverwritten() throws IOException {
    FilterVariant bloom = FilterVariant.named("bloom");
    Path path = saved(filled(bloom));
    byte[] replacement = bytesOf(filled(bloom, OTHERS));
    MappedBloomFilter<Long> writer = MappedBloomFilter.open(path, Keys.LONG);
    writer.add(-1L);
    Files.write(path, replacement);

    assertOverwritten(() -> writer.addAll(MEMBERS), path);
    assertOverwritten(() -> writer.add(1L), path);
    assertThatThrownBy(writer::close)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("overwritten");
    assertThat(Files.readAllBytes(path)).isEqualTo(replacement);
    MappedBloomFilter.open(path, Keys.LONG).close();
  }

  @Test
  void worksOnFiltersLargerThanTheHeap() throws Exception {
    FilterPlan bloom = FilterPlan.of(FilterKind.BLOOM, 14_000_000, 0.01);
    Filters.build(Keys.LONG, bloom, MEMBERS).save(folder.resolve("a"));
    Filters.build(Keys.LONG, bloom, OTHERS).save(folder.resolve("b"));
    for (String kind : List.of("counting", "d-left", "cuckoo", "dynamic-count", "spectral")) {
      Filters.build(Keys.LONG, FilterPlan.of(FilterVariant.named(kind), 14_000_000, 0.01), MEMBERS)
          .save(folder.resolve(kind));
    }
    assertThat(ChildJvm.output(List.of("-Xmx16m", "-XX:+UseSerialGC"), SmallHeap.class, folder))
        .isEqualTo("[2000, 1000, 1000, 1000, 1000, 1000]");
  }

  public static final class SmallHeap {
    private SmallHeap() {}

    public static void main(String[] arguments) throws IOException {
      Path folder = Path.of(arguments[0]);
      BloomView<byte[]> a = (BloomView<byte[]>) Filters.map(folder.resolve("a"));
      BloomView<byte[]> b = (BloomView<byte[]>) Filters.map(folder.resolve("b"));
      PackedFilter.delta(BloomView.union(List.of(a, b)), a).save(folder.resolve("delta"));
      PackedFilter.map(folder.resolve("delta"), Long.MAX_VALUE)
          .unpacking(a)
          .save(folder.resolve("both"));
      List<Integer> found = new ArrayList<>();
      for (String name :
          List.of("both", "counting", "d-left", "cuckoo", "dynamic-count", "spectral")) {
        found.add(hits(Filters.map(folder.resolve(name), Keys.LONG), Kinds.longs(0, 2_000)));
      }
      System.out.println(found);
    }
  }

  private static void assertOverwritten(Runnable call, Path path) {
    assertThatThrownBy(call::run)
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContainingAll(path.toString(), "overwritten or truncated");
  }
}
