package dev.bloomery;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Hashes a string's UTF-8. Most keys are short and ASCII, and those allocate nothing. */
final class StringHashing {
  private static final int MOST_CHARS = 512;
  private static final ThreadLocal<byte[]> SCRATCH =
      ThreadLocal.withInitial(() -> new byte[MOST_CHARS + Long.BYTES]);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private StringHashing() {}

  static long hash(Keys<?> keys, String key) {
    if (key.length() <= MOST_CHARS && isLatin1(key)) {
      byte[] scratch = SCRATCH.get();
      if (copyIfAscii(key, scratch)) {
        return keys.hash(scratch, 0, key.length());
      }
    }
    byte[] utf8 = key.getBytes(UTF_8);
    return keys.hash(utf8, 0, utf8.length);
  }

  /** The JIT drops this loop for a string that is stored in one byte per character. */
  private static boolean isLatin1(String key) {
    int highBytes = 0;
    for (int i = 0; i < key.length(); i++) {
      highBytes |= key.charAt(i) >>> Byte.SIZE;
    }
    return highBytes == 0;
  }

  @SuppressWarnings("deprecation") // It keeps each character's low byte, which is all there is.
  private static boolean copyIfAscii(String key, byte[] target) {
    int length = key.length();
    key.getBytes(0, length, target, 0);
    LONGS.set(target, length, 0L);
    long seen = 0;
    for (int i = 0; i < length; i += Long.BYTES) {
      seen |= (long) LONGS.get(target, i);
    }
    return (seen & 0x8080808080808080L) == 0;
  }
}
