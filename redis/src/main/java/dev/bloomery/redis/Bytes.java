package dev.bloomery.redis;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.function.Consumer;

/** The forms in which values travel to Redis. */
final class Bytes {
  static final byte[] NONE = {};

  // Hosts that start together must not draw the same ids, as clock-seeded generators might.
  private static final SecureRandom IDS = new SecureRandom();

  private Bytes() {}

  static long randomId() {
    return IDS.nextLong();
  }

  static byte[] text(String text) {
    return text.getBytes(UTF_8);
  }

  static byte[] decimal(long number) {
    return text(Long.toString(number));
  }

  static long parseDecimal(byte[] digits) {
    return Long.parseLong(new String(digits, UTF_8));
  }

  static byte[] word(long word) {
    return of(Long.BYTES, out -> out.putLong(word));
  }

  static byte[] of(int length, Consumer<ByteBuffer> filler) {
    byte[] bytes = new byte[length];
    filler.accept(view(bytes));
    return bytes;
  }

  static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }
}
