package dev.bloomery.compat.internal.hash;

/**
 * Spark's variant of MurmurHash3 x86_32. hash4j cannot stand in: Spark ends a key differently, and
 * seeds its second hash with its first, which would take a new hasher for each key.
 */
public final class Murmur32 {
  private Murmur32() {}

  /** Spark takes each leftover byte, with its sign, as a whole word. */
  public static int spark(byte[] key, int offset, int length, int seed) {
    int tail = offset + length - length % Integer.BYTES;
    int hash = absorbWords(key, offset, tail, seed);
    for (int at = tail; at < offset + length; at++) {
      hash = absorb(hash, key[at]);
    }
    return finish(hash, length);
  }

  /** Hashes eight bytes, least significant first. */
  public static int of(long key, int seed) {
    return finish(absorb(absorb(seed, (int) key), (int) (key >>> 32)), Long.BYTES);
  }

  private static int absorbWords(byte[] key, int from, int to, int hash) {
    for (int at = from; at < to; at += Integer.BYTES) {
      hash = absorb(hash, LittleEndian.getInt(key, at));
    }
    return hash;
  }

  private static int absorb(int hash, int word) {
    return Integer.rotateLeft(hash ^ mix(word), 13) * 5 + 0xE6546B64;
  }

  private static int mix(int word) {
    return Integer.rotateLeft(word * 0xCC9E2D51, 15) * 0x1B873593;
  }

  private static int finish(int hash, int length) {
    hash ^= length;
    hash = (hash ^ hash >>> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >>> 13) * 0xC2B2AE35;
    return hash ^ hash >>> 16;
  }
}
