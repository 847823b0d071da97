package dev.bloomery.redis.internal.wire;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.function.Consumer;

/** Encodes and decodes the arguments and replies of Redis. Binary numbers are little-endian. */
public final class Bytes {
  public static final byte[] NONE = {};

  /** The most that {@link #putOffset} writes for a byte or a bit of a shard. */
  public static final int OFFSET_BYTES = 9;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  // Hosts that start together must not draw the same ids, as clock-seeded generators might.
  private static final SecureRandom IDS = new SecureRandom();

  private Bytes() {}

  public static long randomId() {
    return IDS.nextLong();
  }

  public static byte[] text(String text) {
    return text.getBytes(UTF_8);
  }

  public static byte flag(boolean set) {
    return (byte) (set ? 1 : 0);
  }

  public static byte[] decimal(long number) {
    return text(Long.toString(number));
  }

  /** Writes an offset as a script takes it: the number of its digits, and then those. */
  public static void putOffset(ByteBuffer out, int offset) {
    int digits = 1;
    for (int rest = offset; rest >= 10; rest /= 10) {
      digits++;
    }
    out.put((byte) digits);
    int end = out.position() + digits;
    for (int at = end - 1, rest = offset; at >= out.position(); at--, rest /= 10) {
      out.put(at, (byte) ('0' + rest % 10));
    }
    out.position(end);
  }

  /** Returns what has been put into a buffer. */
  public static byte[] written(ByteBuffer out) {
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }

  public static String parseText(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  public static long parseDecimal(byte[] digits) {
    return Long.parseLong(parseText(digits));
  }

  public static byte[] word(long word) {
    return of(Long.BYTES, out -> out.putLong(word));
  }

  public static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  public static void setWord(byte[] bytes, int at, long word) {
    WORDS.set(bytes, at, word);
  }

  public static byte[] of(int length, Consumer<ByteBuffer> filler) {
    byte[] bytes = new byte[length];
    filler.accept(view(bytes));
    return bytes;
  }

  public static ByteBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }
}
