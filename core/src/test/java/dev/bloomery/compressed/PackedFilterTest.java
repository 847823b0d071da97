package dev.bloomery.compressed;

import static dev.bloomery.testing.Samples.bytesOf;
import static dev.bloomery.testing.Samples.hits;
import static dev.bloomery.testing.Samples.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bloomery.FilterFormatException;
import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.bloom.BloomFilter;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.testing.Samples;
import dev.bloomery.testing.Threads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedFilterTest {
  private static final BloomPlan SPARSE = BloomPlan.exact(32_000, 2, 1_000);

  private static BloomFilter<String> filterOf(BloomPlan plan, List<String> keys) {
    BloomFilter<String> filter = BloomFilter.create(Keys.STRING, plan);
    filter.addAll(keys);
    return filter;
  }

  private static PackedFilter<String> load(byte[] bytes) throws IOException {
    return PackedFilter.load(new ByteArrayInputStream(bytes), Keys.STRING);
  }

  private static void assertRefused(ThrowingCallable call, String... named) {
    assertThatExceptionOfType(FilterFormatException.class)
        .isThrownBy(call)
        .satisfies(e -> Arrays.stream(named).forEach(assertThat(e)::hasMessageContaining));
  }

  /** Wraps any shape and code in right checksums. */
  private static byte[] forged(long[] shape, byte[] code) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Spec<String> spec = new Spec<>(FilterKind.PACKED, Keys.STRING, 1_000, 0.01);
    Envelope.write(
        out, spec, shape, code.length, payload -> payload.putBytes(code, 0, code.length));
    return out.toByteArray();
  }

  @Test
  void keepsEverythingWithoutKnowingTheKeys(@TempDir Path folder) throws IOException {
    for (BloomPlan plan : List.of(BloomPlan.of(2_000_000, 0.01), BloomPlan.exact(77, 3), SPARSE)) {
      BloomFilter<Long> filter = BloomFilter.create(Keys.LONG.withSeed(42), plan);
      LongStream.range(0, plan.capacity() / 10).forEach(filter::add);
      filter.metadata().put("source", "zażółć");
      Path path = folder.resolve("packed");
      PackedFilter<Long> packed = PackedFilter.pack(filter);
      packed.save(path);
      assertThat(Files.size(path)).isEqualTo(packed.bytes());
      assertThat(bytesOf(PackedFilter.load(path).unpack())).isEqualTo(bytesOf(filter));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-6, 1e-4, 0.01, 0.133, 0.5, 0.9, 0.9999, 1})
  void comesWithinATenthOfAPercentOfTheEntropy(double chance) throws IOException {
    BloomPlan plan = BloomPlan.exact(1 << 22, 1);
    Random random = new Random(1);
    long[] words = new long[(int) plan.words()];
    for (int bit = 0; bit < plan.bits(); bit++) {
      words[bit / 64] |= (random.nextDouble() < chance ? 1L : 0) << bit;
    }
    BloomFilter<String> filter = Samples.fromWords(Keys.STRING, plan, i -> words[(int) i]);
    double fill = filter.stats().fill();
    double nats = fill % 1 == 0 ? 0 : -fill * Math.log(fill) - (1 - fill) * Math.log(1 - fill);
    double entropyBytes = plan.bits() * nats / Math.log(2) / 8;

    byte[] packed = bytesOf(PackedFilter.pack(filter));
    double code = Header.read(new ByteArrayInputStream(packed)).summary().payloadBytes();
    assertThat(code).isBetween(entropyBytes, 1.001 * entropyBytes + 9);
    assertThat(bytesOf(load(packed).unpack())).isEqualTo(bytesOf(filter));
  }

  @Property(seed = "1", tries = 500)
  void codesAnyWordsUnderAnyFill(
      @ForAll @Size(max = 200) long[] words, @ForAll @LongRange(max = ByteModel.TOTAL) long fill) {
    ByteModel model = new ByteModel(fill);
    RangeEncoder encoder = new RangeEncoder(model, CodeBuffer.onHeap());
    Arrays.stream(words).forEach(encoder::put);
    RangeDecoder decoder = new RangeDecoder(model, encoder.finish());
    assertThat(Arrays.stream(words).map(unused -> decoder.nextWord()).toArray()).isEqualTo(words);
    decoder.finish();
  }

  @Test
  void carriesAcrossPages() {
    // Words that decode from 0.1000... keep the encoder at 0.0111..., until it has to carry.
    ByteModel model = new ByteModel(ByteModel.TOTAL / 3);
    byte[] fraction = new byte[3 * CodeBuffer.HEAP_PAGE_BYTES];
    fraction[0] = (byte) 0x80;
    fraction[2 * CodeBuffer.HEAP_PAGE_BYTES + 100] = 1;
    RangeDecoder source = new RangeDecoder(model, List.of(ByteBuffer.wrap(fraction)));
    RangeEncoder encoder = new RangeEncoder(model, CodeBuffer.onHeap());
    for (int i = 0; i < 2.5 * CodeBuffer.HEAP_PAGE_BYTES / Long.BYTES; i++) {
      encoder.put(source.nextWord());
    }
    ByteArrayOutputStream code = new ByteArrayOutputStream();
    for (ByteBuffer page : encoder.finish()) {
      while (page.hasRemaining()) {
        code.write(page.get());
      }
    }
    int same = 2 * CodeBuffer.HEAP_PAGE_BYTES;
    assertThat(Arrays.copyOf(code.toByteArray(), same)).isEqualTo(Arrays.copyOf(fraction, same));
  }

  @Test
  void sendsATwentiethOfTheKeysChangedInUnderTwoBitsAKey() throws IOException {
    BloomPlan plan = BloomPlan.exact(32 * 200_000, 2, 200_000);
    List<String> keys = keys("in", 210_000);
    BloomFilter<String> base = filterOf(plan, keys.subList(0, 200_000));
    BloomFilter<String> newer = filterOf(plan, keys.subList(10_000, 210_000));
    newer.metadata().put("day", "2");
    byte[] baseBefore = bytesOf(base);

    byte[] delta = bytesOf(PackedFilter.delta(newer, base));
    assertThat(delta.length * 8.0 / 200_000).isCloseTo(1.66, withinPercentage(1));
    assertThat(load(delta).isDelta()).isTrue();
    assertThat(bytesOf(load(delta).unpack(base))).isEqualTo(bytesOf(newer));
    assertThat(bytesOf(base)).isEqualTo(baseBefore);
    assertThat(bytesOf(PackedFilter.pack(newer).unpack(base))).isEqualTo(bytesOf(newer));
  }

  @Test
  void refusesAnyOtherBase() {
    BloomFilter<String> newer = filterOf(SPARSE, keys("in", 600));
    PackedFilter<String> delta = PackedFilter.delta(newer, filterOf(SPARSE, keys("in", 500)));
    BloomFilter<String> seeded = BloomFilter.create(Keys.STRING.withSeed(1), SPARSE);
    assertRefused(delta::unpack, "it is a delta");
    assertRefused(() -> delta.unpack(filterOf(SPARSE, keys("in", 501))), "base", "bits differ");
    assertRefused(() -> delta.unpack(newer), "base", "bits differ");
    assertRefused(() -> delta.unpack(seeded), "base", "seed");
    assertRefused(() -> delta.unpack(BloomFilter.create(Keys.STRING, 7, 0.1)), "base", "capacity");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> PackedFilter.delta(newer, seeded))
        .withMessageContaining("seed");
  }

  @Test
  void packsWhileAnotherThreadAdds() throws Exception {
    BloomFilter<String> filter = filterOf(BloomPlan.of(300_000, 0.01), keys("before", 100));
    BloomFilter<String> base = filter.copy();
    Threads.race(
        2,
        thread -> {
          if (thread == 0) {
            keys("during", 300_000).forEach(filter::add);
          }
          for (int i = 0; i < 5; i++) {
            for (PackedFilter<String> packed :
                List.of(PackedFilter.pack(filter), PackedFilter.delta(filter, base))) {
              assertThat(hits(packed.unpack(base), keys("before", 100))).isEqualTo(100);
            }
          }
        });
  }

  @Test
  void readsNothingPastItsEnd() throws IOException {
    byte[] bytes = bytesOf(PackedFilter.pack(filterOf(SPARSE, keys("in", 100))));
    InputStream in = new ByteArrayInputStream(Arrays.copyOf(bytes, bytes.length + 4));
    assertThat(bytesOf(PackedFilter.load(in, Keys.STRING))).isEqualTo(bytes);
    assertThat(in.available()).isEqualTo(4);
  }

  @Test
  void isNotMistakenForAPlainFilter() {
    BloomFilter<String> filter = filterOf(SPARSE, keys("in", 10));
    InputStream packed = new ByteArrayInputStream(bytesOf(PackedFilter.pack(filter)));
    assertRefused(() -> BloomFilter.load(packed, Keys.STRING), "holds a packed filter");
    assertRefused(() -> load(bytesOf(filter)), "holds a bloom filter");
  }

  @Test
  void refusesEveryTruncationAndBitFlip() {
    byte[] bytes = bytesOf(PackedFilter.pack(filterOf(SPARSE, keys("in", 20))));
    for (int bit = 0; bit < bytes.length * 8; bit++) {
      byte[] cut = Arrays.copyOf(bytes, bit / 8);
      byte[] flipped = bytes.clone();
      flipped[bit / 8] ^= (byte) (1 << bit % 8);
      assertRefused(() -> load(cut));
      assertRefused(() -> load(flipped));
    }
  }

  @Test
  void refusesAFilterAboveTheLimit() throws IOException {
    byte[] small = bytesOf(PackedFilter.pack(filterOf(SPARSE, List.of())));
    assertThat(PackedFilter.load(new ByteArrayInputStream(small), Keys.STRING, 4_000).plan())
        .isEqualTo(SPARSE);
    assertRefused(
        () -> PackedFilter.load(new ByteArrayInputStream(small), Keys.STRING, 3_999),
        "4000",
        "3999");

    byte[] terabyte = forged(new long[] {1, 1, BloomPlan.MAX_BITS, 1, 0, 0, 0, 0}, new byte[8]);
    assertRefused(() -> load(terabyte), "limit");
    assertRefused(
        () -> PackedFilter.load(new ByteArrayInputStream(terabyte), Keys.STRING, Long.MAX_VALUE),
        "limit");
  }

  @Test
  void refusesWrongValuesUnderRightChecksums() throws IOException {
    byte[] bytes = bytesOf(PackedFilter.pack(filterOf(SPARSE, keys("in", 100))));
    Header header = Header.read(new ByteArrayInputStream(bytes));
    byte[] code = Arrays.copyOfRange(bytes, header.length(), bytes.length - 4);
    assertThat(hits(load(forged(header.shape(), code)).unpack(), keys("in", 100))).isEqualTo(100);

    for (int field : new int[] {0, 1, 2, 3, 4, 5, 7}) {
      for (long value : new long[] {-1, 1L << 31, Long.MAX_VALUE, Long.MIN_VALUE}) {
        long[] shape = header.shape();
        shape[field] = value;
        assertRefused(
            () ->
                PackedFilter.load(new ByteArrayInputStream(forged(shape, code)), Keys.STRING, 9_999)
                    .unpack());
      }
    }
    for (int at = 0; at < code.length; at++) {
      byte[] changed = code.clone();
      Arrays.fill(changed, at, code.length, (byte) ~code[at]);
      byte[] resized = Arrays.copyOf(code, at % 2 == 0 ? at : code.length + at);
      assertRefused(() -> load(forged(header.shape(), changed)).unpack());
      assertRefused(() -> load(forged(header.shape(), resized)).unpack());
    }
  }
}
