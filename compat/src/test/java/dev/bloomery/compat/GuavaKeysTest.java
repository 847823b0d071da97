package dev.bloomery.compat;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import dev.bloomery.Keys;
import dev.bloomery.filters.Filters;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GuavaKeysTest {
  private static final Funnel<Integer> EVERY_CALL =
      (key, sink) ->
          sink.putByte(key.byteValue())
              .putShort(key.shortValue())
              .putInt(-key)
              .putLong(key * 0x1234567890L)
              .putFloat(key / 3f)
              .putDouble(key / 7d)
              .putBoolean(key % 2 == 0)
              .putChar((char) (key * 31))
              .putUnencodedChars("é\ud83d" + key)
              .putString("żółw\ud83d".repeat(key % 40), UTF_8)
              .putString("x" + key, UTF_16)
              .putBytes(new byte[] {1, 2})
              .putBytes(new byte[] {1, 2, 3, 4}, 1, key % 3)
              .putBytes(ByteBuffer.allocate(24).putLong(8, key).position(3));

  private final List<Integer> keys = IntStream.range(0, 5_000).boxed().toList();

  @Test
  void aFunnelSetsTheBitsThatItDoesInGuava() throws IOException {
    ByteArrayOutputStream theirs = new ByteArrayOutputStream();
    keys.stream().collect(BloomFilter.toBloomFilter(EVERY_CALL, 5_000, 0.01)).writeTo(theirs);
    Keys<Integer> funnelled = GuavaKeys.of(EVERY_CALL);
    GuavaFilter<Integer> ours =
        keys.parallelStream().collect(GuavaFilter.toBloomFilter(funnelled, 5_000, 0.01));
    assertThat(Filters.toBytes(ours)).isEqualTo(theirs.toByteArray());
    GuavaFilter<Integer> loaded =
        GuavaFilter.load(new ByteArrayInputStream(theirs.toByteArray()), funnelled);
    assertThat(keys).allMatch(loaded::mightContain);
  }

  @Test
  void anIdNamesItsFunnelAndIsTheSameInEveryRun() {
    assertThat(GuavaKeys.of(EVERY_CALL).id()).isEqualTo("funnel:" + GuavaKeysTest.class.getName());
    assertThat(GuavaKeys.of(Funnels.integerFunnel()).id()).endsWith("IntegerFunnel.INSTANCE");
  }

  @Test
  void aFilterIsSerializedWithItsFunnel() throws Exception {
    GuavaFilter<Integer> filter = GuavaFilter.create(GuavaKeys.of(EVERY_CALL), 100, 0.01);
    filter.add(7);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(filter);
    }
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(filter);
  }

  @ParameterizedTest
  @EnumSource
  void aCopyIsEqualUntilItChanges(Format format) {
    ForeignBloomFilter<Integer> filter = format.create(Keys.INT, 100, 0.01);
    filter.add(1);
    ForeignBloomFilter<Integer> copy = filter.copy();
    assertThat(copy).isEqualTo(filter).hasSameHashCodeAs(filter);
    copy.add(2);
    assertThat(copy).isNotEqualTo(filter);
    assertThat(format.create(Keys.INT, 100, 0.01))
        .isNotEqualTo(format.create(Keys.LONG, 100, 0.01));
  }
}
