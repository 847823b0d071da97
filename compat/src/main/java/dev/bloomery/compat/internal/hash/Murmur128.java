package dev.bloomery.compat.internal.hash;

/**
 * MurmurHash3 x64_128 with seed zero, as Guava and Go use it. hash4j returns its 128 bits in a new
 * object, and needs a stream or a copy of the key for Go's extra byte. This state stays within one
 * lookup, where the JIT keeps it in registers.
 */
public final class Murmur128 {
  private static final int BLOCK_BYTES = 16;
  private static final long C1 = 0x87C37B91114253D5L;
  private static final long C2 = 0x4CF5AD432745937FL;

  private long first;
  private long second;

  private Murmur128() {}

  public static Murmur128 of(long key) {
    return new Murmur128().finish(key, 0, Long.BYTES);
  }

  public static Murmur128 of(byte[] key, int offset, int length) {
    return new Murmur128().digest(key, offset, length, 0);
  }

  /** Hashes a key followed by the byte 1. */
  public static Murmur128 ofExtended(long key) {
    return new Murmur128().finish(key, 1, Long.BYTES + 1);
  }

  /** Hashes a key followed by the byte 1. */
  public static Murmur128 ofExtended(byte[] key, int offset, int length) {
    return new Murmur128().digest(key, offset, length, 1);
  }

  public long first() {
    return first;
  }

  public long second() {
    return second;
  }

  /** Takes in a key and then {@code ones}, zero or one, more bytes of value 1. */
  private Murmur128 digest(byte[] key, int offset, int length, long ones) {
    int rest = length % BLOCK_BYTES;
    int tail = offset + length - rest;
    for (int at = offset; at < tail; at += BLOCK_BYTES) {
      absorb(LittleEndian.getLong(key, at), LittleEndian.getLong(key, at + Long.BYTES));
    }
    long last =
        LittleEndian.get(key, tail + (rest & 8), rest & 7) | ones << (Byte.SIZE * (rest & 7));
    long x = rest < Long.BYTES ? last : LittleEndian.getLong(key, tail);
    long y = rest < Long.BYTES ? 0 : last;
    if (rest + ones == BLOCK_BYTES) {
      absorb(x, y);
      x = 0;
      y = 0;
    }
    return finish(x, y, length + ones);
  }

  private void absorb(long x, long y) {
    first = (Long.rotateLeft(first ^ mixFirst(x), 27) + second) * 5 + 0x52DCE729;
    second = (Long.rotateLeft(second ^ mixSecond(y), 31) + first) * 5 + 0x38495AB5;
  }

  private Murmur128 finish(long x, long y, long length) {
    long b = second ^ mixSecond(y) ^ length;
    long a = (first ^ mixFirst(x) ^ length) + b;
    b = avalanche(b + a);
    first = avalanche(a) + b;
    second = b + first;
    return this;
  }

  private static long mixFirst(long x) {
    return Long.rotateLeft(x * C1, 31) * C2;
  }

  private static long mixSecond(long y) {
    return Long.rotateLeft(y * C2, 33) * C1;
  }

  private static long avalanche(long v) {
    v = (v ^ v >>> 33) * 0xFF51AFD7ED558CCDL;
    v = (v ^ v >>> 33) * 0xC4CEB9FE1A85EC53L;
    return v ^ v >>> 33;
  }
}
