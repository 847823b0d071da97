package dev.bloomery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class IntKeysTest {
  @Test
  void anIntHashesAsItsFourBytesDo() {
    assertThat(Keys.INT.encode(0x01020304)).containsExactly(4, 3, 2, 1);
    Random random = new Random(1);
    for (long seed : new long[] {0, 7, random.nextLong()}) {
      Keys<byte[]> encoded = Keys.encoded("int/1").withSeed(seed);
      assertThat(random.ints(1_000))
          .allMatch(key -> Keys.INT.withSeed(seed).hash(key) == encoded.hash(Keys.INT.encode(key)));
    }
  }
}
