package dev.bloomery.internal.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.testing.ChildJvm;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BlocksTest {
  @SuppressWarnings("ArrayRecordComponent") // Compared field by field.
  private record Outcome(long[] words, boolean[] added, boolean[] found) {}

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 0.001, 1e-9})
  void everyKernelSetsTheSameBitsAndGivesTheSameAnswers(double rate) {
    Outcome scalar = run(rate, 30, words -> Blocks.of(words, ScalarKernel.INSTANCE));
    Outcome vector = run(rate, 30, words -> Blocks.of(words, new VectorKernel()));
    Outcome paged = run(rate, 12, words -> Blocks.of(words, new VectorKernel()));
    Outcome buffered = run(rate, 12, MappedBlocks::new);
    Outcome plain = run(rate, 30, words -> null);
    for (Outcome other : List.of(vector, paged, buffered, plain)) {
      assertThat(other.words).isEqualTo(scalar.words);
      assertThat(other.added).isEqualTo(scalar.added);
      assertThat(other.found).isEqualTo(scalar.found);
    }
    assertThat(scalar.added).contains(true, false);
    assertThat(scalar.found).contains(true, false);
  }

  private static Outcome run(double rate, int pageShift, Function<HeapWords, Blocks> kernel) {
    Shape plan = Planner.fastest(1_000_000, rate);
    HeapWords words =
        HeapWords.of(plan.words(), pageShift, (padding, count) -> new long[padding + count]);
    Blocks blocks = kernel.apply(words);
    BloomBits bits =
        blocks == null ? new PlainBits(plan, words) : new BlockedBits(plan, words, blocks);
    long[] hashes = new Random(5).longs(400_000).toArray();
    boolean[] added = new boolean[hashes.length];
    bits.addEach(hashes, 0, 100_000, added);
    bits.addEach(hashes, 50_000, 200_001, added);
    for (int i = 190_000; i < 210_000; i++) {
      added[i] = bits.add(hashes[i]);
    }
    boolean[] found = new boolean[hashes.length];
    bits.containsEach(hashes, 0, hashes.length, found);
    for (int i = 0; i < hashes.length; i += 7) {
      assertThat(bits.contains(hashes[i])).isEqualTo(found[i]);
    }
    return new Outcome(words.copy().array(), added, found);
  }

  @ParameterizedTest
  @CsvSource({
    "-Dno.module",
    "--add-modules=jdk.incubator.vector -XX:TieredStopAtLevel=1",
    "--add-modules=jdk.incubator.vector -Xint",
    "--add-modules=jdk.incubator.vector -XX:MaxVectorSize=8",
    "--add-modules=jdk.incubator.vector -Dbloomery.vector=false"
  })
  void staysScalarWhereVectorsWouldBeSlow(String options) throws Exception {
    assertThat(ChildJvm.output(List.of(options.split(" ")), Chosen.class)).endsWith("ScalarKernel");
  }

  @Test
  void usesVectorsWhereTheProcessorHasThem() {
    assertThat(Simd.KERNEL)
        .isExactlyInstanceOf(
            VectorKernel.fitsProcessor() ? VectorKernel.class : ScalarKernel.class);
  }

  public static final class Chosen {
    private Chosen() {}

    public static void main(String[] arguments) {
      System.out.println(Simd.KERNEL.getClass().getSimpleName());
    }
  }

  @Test
  void halfWidthVectorsSetTheSameBits() throws Exception {
    List<String> options = List.of("--add-modules=jdk.incubator.vector", "-XX:MaxVectorSize=16");
    assertThat(ChildJvm.output(options, Compared.class)).endsWith("VectorKernel");
  }

  public static final class Compared {
    private Compared() {}

    public static void main(String[] arguments) {
      new BlocksTest().everyKernelSetsTheSameBitsAndGivesTheSameAnswers(0.01);
      Chosen.main(arguments);
    }
  }
}
