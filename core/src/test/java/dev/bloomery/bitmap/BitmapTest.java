package dev.bloomery.bitmap;

import static dev.bloomery.bitmap.Bitmap.MAX_INDEX;
import static dev.bloomery.testing.Samples.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterFullException;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.file.FilterFiles;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.testing.ChildJvm;
import dev.bloomery.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BitmapTest {
  /** A bitmap and the BitSet that it should equal, once its indexes are moved down by a base. */
  private record Pair(Bitmap bitmap, BitSet model) {
    void combine(Pair other, BiConsumer<Bitmap, Bitmap> ours, BiConsumer<BitSet, BitSet> theirs) {
      ours.accept(bitmap, other.bitmap);
      theirs.accept(model, other.model);
    }
  }

  @Property(seed = "3", tries = 200)
  void agreesWithBitSetOnRandomPrograms(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 18) int rangeBits) {
    Random random = new Random(seed);
    int range = 1 << rangeBits;
    long base = List.of(0L, (1L << 32) - range / 2, MAX_INDEX + 1 - range).get(random.nextInt(3));
    List<Pair> pairs =
        List.of(new Pair(new Bitmap(), new BitSet()), new Pair(new Bitmap(), new BitSet()));
    for (int step = 0; step < 400; step++) {
      Pair pair = pairs.get(random.nextInt(2));
      Pair other = pairs.get(random.nextInt(2));
      int bit = random.nextInt(range);
      switch (random.nextInt(60)) {
        case 0 -> pair.combine(other, Bitmap::and, BitSet::and);
        case 1 -> pair.combine(other, Bitmap::or, BitSet::or);
        case 2 -> pair.combine(other, Bitmap::xor, BitSet::xor);
        case 3 -> pair.combine(other, Bitmap::andNot, BitSet::andNot);
        case 4 -> pair.combine(other, Bitmap::merge, BitSet::or);
        default -> changeOneBit(pair, base, bit, random.nextInt(4));
      }
      int asked = random.nextInt(range);
      int next = pair.model.nextSetBit(asked);
      assertThat(pair.bitmap.get(base + asked)).isEqualTo(pair.model.get(asked));
      assertThat(pair.bitmap.nextSetBit(base + asked)).isEqualTo(next < 0 ? -1 : base + next);
    }
    for (Pair pair : pairs) {
      assertThat(pair.bitmap.count()).isEqualTo(pair.model.cardinality());
      assertThat(pair.bitmap.stream().toArray())
          .isEqualTo(pair.model.stream().mapToLong(bit -> base + bit).toArray());
    }
  }

  private static void changeOneBit(Pair pair, long base, int bit, int how) {
    if (how == 0) {
      pair.bitmap.flip(base + bit);
      pair.model.flip(bit);
    } else if (how == 1) {
      assertThat(pair.bitmap.remove(base + bit)).isEqualTo(pair.model.get(bit));
      pair.model.clear(bit);
    } else {
      assertThat(pair.bitmap.add(base + bit)).isNotEqualTo(pair.model.get(bit));
      pair.model.set(bit);
    }
  }

  @Test
  void chainsChangesAcrossItsWholeRange() {
    Bitmap bitmap = new Bitmap().set(3).set(1L << 32).set(MAX_INDEX).flip(7).clear(3).clear(4);
    assertThat(bitmap.stream()).containsExactly(7L, 1L << 32, MAX_INDEX);
    assertThat(bitmap.get(0)).isFalse();
    assertThat(bitmap.stats()).isEqualTo(new FilterStats(1L << 40, 0, 3 * 4096, 1.0 / 4096, 3, 0));
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, Long.MIN_VALUE, MAX_INDEX + 1, 1L << 44, Long.MAX_VALUE})
  void refusesAnAbsurdIndexBeforeAllocating(long index) {
    Bitmap bitmap = new Bitmap().set(0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> bitmap.set(index))
        .withMessageContainingAll("index", "" + index, "" + MAX_INDEX);
    assertThatIllegalArgumentException().isThrownBy(() -> bitmap.flip(index));
    assertThat(bitmap.mightContain(index)).isFalse();
    assertThat(bitmap.remove(index)).isFalse();
    assertThat(bitmap.stats()).isEqualTo(new Bitmap().set(0).stats());
  }

  @Test
  void searchesFromAnyIndexButANegativeOne() {
    assertThat(new Bitmap().set(0).nextSetBit(Long.MAX_VALUE)).isEqualTo(-1);
    assertThatIllegalArgumentException().isThrownBy(() -> new Bitmap().nextSetBit(-1));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4096, 4097, 100_000})
  void plansTheSizeOfADenseRange(int capacity) {
    assertThat(of(LongStream.range(0, capacity)).stats().bits())
        .isEqualTo(Bitmap.bitsFor(capacity));
  }

  @Test
  void copiesIndependently() {
    Bitmap original = new Bitmap().set(1).set(1 << 20).clear(1 << 20);
    original.metadata().put("name", "original");
    Bitmap copy = original.copy().set(2);
    assertThat(copy.metadata().put("more", "notes").asMap()).hasSize(2);
    assertThat(copy.stream()).containsExactly(1L, 2L);
    assertThat(copy.stats().bits()).isEqualTo(4096);
    assertThat(original.stream()).containsExactly(1L);
    assertThat(original.metadata().asMap()).hasSize(1);
  }

  @Test
  void refusesToOutgrowTheHeap() throws Exception {
    assertThat(ChildJvm.output(List.of("-Xmx64m"), Scatter.class))
        .contains("raise -Xmx", "nothing lost: true");
  }

  /** Sets far-apart bits until it is refused. */
  static final class Scatter {
    public static void main(String[] args) {
      Bitmap bitmap = new Bitmap();
      long accepted = 0;
      try {
        while (bitmap.add(accepted << 16)) {
          accepted++;
        }
      } catch (FilterFullException full) {
        System.out.println(full.getMessage() + "; nothing lost: " + (bitmap.count() == accepted));
      }
    }
  }

  @Test
  void losesNoChangeWhileThreadsGrowIt() throws Exception {
    for (int round = 0; round < 20; round++) {
      Bitmap bitmap = new Bitmap();
      AtomicInteger removals = new AtomicInteger();
      long[] bases = LongStream.range(0, 200).map(i -> (i * i) << 24).toArray();
      Threads.race(4, thread -> Arrays.stream(bases).forEach(base -> bitmap.flip(base + thread)));
      assertThat(bitmap.count()).isEqualTo(800);
      Threads.race(
          4,
          thread -> removals.addAndGet((int) Arrays.stream(bases).filter(bitmap::remove).count()));
      assertThat(removals).hasValue(200);
    }
  }

  @Test
  void savesWhileAnotherThreadAdds() throws Exception {
    Bitmap before = of(LongStream.range(0, 20_000).map(i -> i * 100));
    Bitmap bitmap = before.copy();
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            LongStream.range(0, 500_000).forEach(i -> bitmap.set(i * 33));
          }
          for (int i = 0; i < 10; i++) {
            assertThat(before.copy().andNot(load(bytesOf(bitmap))).count()).isZero();
          }
        });
  }

  @Test
  void loadsFromAFileUnderAnyKeysThatAreLongs(@TempDir Path folder) throws IOException {
    Bitmap bitmap = new Bitmap().set(5).set(MAX_INDEX);
    bitmap.metadata().put("source", "ids");
    Path path = folder.resolve("bitmap");
    bitmap.save(path);
    assertThat(bytesOf(Bitmap.load(path))).isEqualTo(bytesOf(bitmap));
    NativeFilter<byte[]> unknown = FilterFiles.load(path);
    assertThat(unknown.mightContain(Keys.LONG.encode(MAX_INDEX))).isTrue();
    assertThat(unknown.metadata().get("source")).contains("ids");
    assertThat(unknown.stats()).isEqualTo(bitmap.stats());

    Keys<String> decimal = Keys.LONG.from(Long::valueOf);
    KeyedBitmap<String> keyed = Bitmap.load(path, decimal);
    assertThat(keyed.add("6")).isTrue();
    assertThat(keyed.remove("5")).isTrue();
    keyed.merge(new Bitmap().set(8).withKeys(decimal));
    assertThat(load(bytesOf(keyed)).stream()).containsExactly(6L, 8L, MAX_INDEX);
  }

  @Test
  void refusesKeysThatAreNotLongs() {
    InputStream in = new ByteArrayInputStream(bytesOf(new Bitmap()));
    assertThatThrownBy(() -> Bitmap.load(in, Keys.STRING))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContainingAll("long/1", "bytes/1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Bitmap().withKeys(Keys.STRING))
        .withMessageContainingAll("long/1", "bytes/1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Bitmap().withKeys(Keys.encoded("long/1")).add(new byte[9]))
        .withMessageContaining("8 bytes");
  }

  @Test
  void readsNothingPastItsEnd() throws IOException {
    byte[] bytes = bytesOf(of(LongStream.range(0, 1_000).map(i -> i << 20)));
    InputStream in = new ByteArrayInputStream(Arrays.copyOf(bytes, bytes.length + 4));
    assertThat(bytesOf(Bitmap.load(in))).isEqualTo(bytes);
    assertThat(in.available()).isEqualTo(4);
  }

  @Test
  void refusesEveryTruncationAndBitFlip() {
    byte[] bytes = bytesOf(new Bitmap().set(1));
    for (int bit = 0; bit < bytes.length * 8; bit++) {
      BitSet flipped = BitSet.valueOf(bytes);
      flipped.flip(bit);
      byte[] damaged = Arrays.copyOf(flipped.toByteArray(), bytes.length);
      byte[] cut = Arrays.copyOf(bytes, bit / 8);
      assertThatThrownBy(() -> load(damaged)).isInstanceOf(FilterFormatException.class);
      assertThatThrownBy(() -> load(cut)).isInstanceOf(FilterFormatException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-1, 0, page count",
    "268435456, 1, more data",
    "2, 0, page number",
    "2, 268435456, page number",
    "1, 1, more bytes"
  })
  void refusesAbsurdValuesUnderGoodChecksums(long pages, long secondPage, String cause)
      throws IOException {
    long[] words = new long[130];
    words[65] = secondPage;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Spec<Long> spec = new Spec<>(FilterKind.BITMAP, Keys.LONG, MAX_INDEX + 1, 0);
    Envelope.write(out, spec, new long[] {pages}, 8 * 130, payload -> payload.putLongs(words));
    assertThatThrownBy(() -> load(out.toByteArray()))
        .isInstanceOf(FilterFormatException.class)
        .hasMessageContaining(cause);
  }

  private static Bitmap of(LongStream indexes) {
    Bitmap bitmap = new Bitmap();
    indexes.forEach(bitmap::set);
    return bitmap;
  }

  private static Bitmap load(byte[] bytes) throws IOException {
    return Bitmap.load(new ByteArrayInputStream(bytes));
  }
}
