package dev.bloomery.internal.parts;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.StorableFilter;
import dev.bloomery.filters.FilterBuilder;
import dev.bloomery.filters.FilterVariant;
import dev.bloomery.filters.Filters;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.parts.PartedBuild.Resources;
import dev.bloomery.ribbon.RibbonCodecs;
import dev.bloomery.ribbon.RibbonFilter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartedBuildTest {
  private static final PartedKind RIBBON = (PartedKind) RibbonCodecs.ALL.get(0);
  private static final double RATE = 0.05;

  @TempDir Path folder;

  private static byte[] fileOf(Resources resources, LongStream hashes) throws IOException {
    try (PartedBuild build = new PartedBuild(resources)) {
      build.addAll(hashes);
      PartedBuild.Solved parts = build.solve(RIBBON, RATE);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      Spec<Long> spec = new Spec<>(FilterKind.RIBBON, Keys.LONG, build.keys(), RATE);
      RIBBON.write(out, spec, parts.outlines(), parts::writeWords);
      return out.toByteArray();
    }
  }

  /** Nearly all the hashes start with 20 zeros, so the parts have many depths and sizes. */
  @Test
  void theBytesDependOnTheSetAlone() throws IOException {
    long[] set = new SplittableRandom(1).longs(Part.MAX_KEYS + 2000).toArray();
    Arrays.setAll(set, i -> i < 1000 ? set[i] : set[i] >>> 20);
    byte[] onHeap = fileOf(new Resources(folder, Long.MAX_VALUE, 1 << 21, 1), Arrays.stream(set));
    LongStream backwardsWithRepeats =
        LongStream.range(0, set.length + 400_000L).map(i -> set[Math.floorMod(-i, set.length)]);
    byte[] spilled = fileOf(new Resources(folder, 1 << 20, 100_000, 3), backwardsWithRepeats);
    assertThat(Arrays.mismatch(spilled, onHeap)).isEqualTo(-1);
    assertThat(folder).isEmptyDirectory();

    RibbonFilter<Long> filter = (RibbonFilter<Long>) Filters.fromBytes(spilled, Keys.LONG);
    boolean[] answers = new boolean[set.length];
    filter.mightContainEachHash(set, 0, set.length, answers);
    assertThat(count(answers)).isEqualTo(set.length);
    assertThat(filter.stats().capacity()).isEqualTo(set.length);
  }

  @Test
  void halvesAreJoinedWhileTheyFitInAPart() {
    int half = Part.MAX_KEYS / 2;
    assertThat(
            RangeSplitter.join(
                List.of(quarter(0, half), quarter(1, half), quarter(2, 0), quarter(3, 0))))
        .containsExactly(new Part(HashRange.ALL, Part.MAX_KEYS));
    assertThat(
            RangeSplitter.join(
                List.of(quarter(0, half + 1), quarter(1, half), quarter(2, 1), quarter(3, 2))))
        .containsExactly(
            quarter(0, half + 1), quarter(1, half), new Part(HashRange.numbered(1, 1), 3));
  }

  private static Part quarter(int number, int keys) {
    return new Part(HashRange.numbered(number, 2), keys);
  }

  @Test
  void aFolderThatTakesNoFileIsNamed() throws IOException {
    try (PartedBuild build = new PartedBuild(new Resources(folder.resolve("missing"), 0, 100, 1))) {
      assertThatIOException()
          .isThrownBy(() -> build.addAll(new long[200], 0, 200))
          .withMessageContainingAll("missing", "no file can be made there");
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE})
  void anInterruptEndsTheBuildAndIsKept(long heapBytes) throws IOException {
    try (PartedBuild build = new PartedBuild(new Resources(folder, heapBytes, 100, 2))) {
      build.addAll(LongStream.range(0, 1000));
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> build.solve(RIBBON, RATE))
          .isInstanceOf(InterruptedIOException.class)
          .hasMessage("the build was interrupted");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aBuilderWritesWhatTheHeapFilterWould() throws IOException {
    RibbonFilter<String> expected = RibbonFilter.build(Keys.STRING, List.of("a", "b"), RATE);
    expected.metadata().put("source", "test");
    FilterBuilder<String> builder =
        Filters.builder(Keys.STRING, FilterVariant.of(FilterKind.RIBBON), folder);
    builder.add("b");
    builder.addEachHash(new long[] {0, Keys.STRING.hash("a"), Keys.STRING.hash("b")}, 1, 3);
    builder.metadata().put("source", "test");
    assertThat(builder.countKeys()).isEqualTo(2);
    assertThatIllegalStateException().isThrownBy(() -> builder.add("c"));
    assertThatIllegalArgumentException().isThrownBy(() -> builder.build(2));
    StorableFilter built = builder.build(RATE);
    assertThat(bytesOf(built)).isEqualTo(bytesOf(expected));

    builder.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> bytesOf(built))
        .withMessageContaining("closed");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Filters.builder(Keys.STRING, FilterVariant.of(FilterKind.FUSE), folder))
        .withMessageContaining("ribbon");
  }
}
