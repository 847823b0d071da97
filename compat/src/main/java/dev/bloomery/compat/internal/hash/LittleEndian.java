package dev.bloomery.compat.internal.hash;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Numbers whose least significant byte comes first. */
public final class LittleEndian {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private LittleEndian() {}

  static int getInt(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  public static long getLong(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** Reads an unsigned number of zero to eight bytes. */
  static long get(byte[] bytes, int at, int count) {
    if (count > 0 && at + count >= Long.BYTES) {
      // One read that reaches back over earlier bytes is cheaper than a loop of varying length.
      return getLong(bytes, at + count - Long.BYTES) >>> (Long.SIZE - Byte.SIZE * count);
    }
    long value = 0;
    for (int i = count - 1; i >= 0; i--) {
      value = value << Byte.SIZE | Byte.toUnsignedLong(bytes[at + i]);
    }
    return value;
  }

  public static void write(OutputStream out, long value, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      out.write((int) (value >>> (Byte.SIZE * i)));
    }
  }
}
