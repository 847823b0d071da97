package dev.bloomery.natives;

import static dev.bloomery.internal.bloom.NativeKernel.Action.FETCH;
import static dev.bloomery.internal.bloom.NativeKernel.Action.SET;
import static dev.bloomery.internal.bloom.NativeKernel.Action.TEST;
import static dev.bloomery.internal.bloom.NativeKernel.MOST_KEYS;
import static dev.bloomery.internal.storage.HeapWords.PADDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.LongBloomFilter;
import dev.bloomery.internal.bloom.BloomBits;
import dev.bloomery.internal.bloom.Geometry;
import dev.bloomery.internal.bloom.NativeKernel;
import dev.bloomery.internal.bloom.Shape;
import dev.bloomery.testing.ChildJvm;
import dev.bloomery.testing.Prerequisites;
import java.io.IOException;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JniKernelTest {
  private static final Geometry.Salted TEN_BLOCKS = new Geometry.Salted(2, 5, 1);

  @BeforeEach
  @BeforeProperty
  void needsTheLibrary() {
    Prerequisites.require(NativeKernel.find() != null, "no C compiler built the library");
  }

  /** Single calls never leave Java, so they are the reference. */
  @Property(tries = 300, seed = "1")
  void setsTheBitsAndGivesTheAnswersOfJava(
      @ForAll boolean portable,
      @ForAll boolean areLongs,
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 9) int segments,
      @ForAll @IntRange(min = 1, max = 300) int segmentBlocks,
      @ForAll @IntRange(min = 1, max = 31) int rounds,
      @ForAll @IntRange(max = MOST_KEYS) int count)
      throws IOException {
    Shape shape = new Shape(Shape.Layout.SALTED, segments, 256L * segmentBlocks, 8 * rounds);
    Geometry.Salted geometry = (Geometry.Salted) Geometry.of(shape);
    Keys<Long> keys = areLongs ? Keys.LONG.withSeed(seed) : null;
    Random random = new Random(seed);
    long[] pool = LongStream.concat(LongStream.of(0, -1), random.longs(2L * count)).toArray();
    long[] added = random.ints(count + 3, 0, count + 1).mapToLong(i -> pool[i]).toArray();
    long[] words = new long[PADDING + (int) shape.words()];
    boolean[] wasNew = new boolean[count + 5];
    boolean[] found = new boolean[count];
    JniKernel kernel = new JniKernel(portable);
    kernel.run(FETCH, words, geometry, keys, added, 3, count, null, 0);
    kernel.run(SET, words, geometry, keys, added, 3, count, wasNew, 5);
    kernel.run(TEST, words, geometry, keys, pool, count / 2, count, found, 0);

    BloomBits java = BloomBits.allocate(shape);
    boolean[] expectedNew = new boolean[count + 5];
    for (int i = 0; i < count; i++) {
      expectedNew[5 + i] = java.add(areLongs ? keys.hashLong(added[3 + i]) : added[3 + i]);
    }
    boolean[] expectedFound = new boolean[count];
    for (int i = 0; i < count; i++) {
      long value = pool[count / 2 + i];
      expectedFound[i] = java.contains(areLongs ? keys.hashLong(value) : value);
    }
    long[] expectedWords = new long[words.length];
    java.copyTo(0, LongBuffer.wrap(expectedWords).position(PADDING));
    assertThat(words).isEqualTo(expectedWords);
    assertThat(wasNew).isEqualTo(expectedNew);
    assertThat(found).isEqualTo(expectedFound);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 1e-9})
  void racingBatchesHaveOneWinnerForEachKey(double rate) {
    LongBloomFilter filter = BloomFilter.ofLongs(4_000_000, rate);
    long[] keys = new Random(3).longs(200_000).toArray();
    boolean[][] answers = new boolean[4][keys.length];
    Arrays.stream(answers).parallel().forEach(mine -> filter.addEach(keys, mine));
    int[] winners =
        IntStream.range(0, keys.length)
            .map(i -> (int) Arrays.stream(answers).filter(mine -> mine[i]).count())
            .distinct()
            .toArray();
    assertThat(winners).containsExactly(1);
    filter.mightContainEach(keys, answers[0]);
    assertThat(answers[0]).containsOnly(true);
  }

  @Test
  void refusesWhatIsOutOfBounds() throws IOException {
    JniKernel kernel = new JniKernel();
    long[] words = new long[PADDING + 40];
    long[] many = new long[MOST_KEYS + 1];
    kernel.run(SET, words, TEN_BLOCKS, null, many, 0, 1, null, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> kernel.run(SET, new long[PADDING + 39], TEN_BLOCKS, null, many, 0, 1, null, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.run(SET, words, TEN_BLOCKS, null, many, 0, many.length, null, 0));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> kernel.run(SET, words, TEN_BLOCKS, null, many, 2, MOST_KEYS, null, 0));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> kernel.run(TEST, words, TEN_BLOCKS, null, many, 0, 2, new boolean[2], 1));
  }

  @ParameterizedTest
  @CsvSource({
    "-Dnothing, true",
    "-Dbloomery.native=false, false",
    "-Dos.arch=unknown, false",
    "-Djava.io.tmpdir=target/no-such-folder, false"
  })
  void coreUsesTheLibraryOnlyIfItLoads(String option, String used) throws Exception {
    assertThat(ChildJvm.output(List.of(option), Batch.class)).endsWith(used + " 1000");
  }

  public static final class Batch {
    private Batch() {}

    public static void main(String[] arguments) {
      BloomBits bits = BloomBits.allocate(new Shape(Shape.Layout.SALTED, 2, 1 << 16, 8));
      long[] hashes = new Random(1).longs(1_000).toArray();
      bits.addEach(hashes, 0, hashes.length, new boolean[hashes.length]);
      long found = Arrays.stream(hashes).filter(bits::contains).count();
      System.out.println((NativeKernel.find() != null) + " " + found);
    }
  }
}
