package dev.bloomery.compat.internal.hash;

/** SipHash-2-4 under the 128-bit key {@code (k0, k1)}. */
public record SipHash(long k0, long k1) {
  public long hash(byte[] bytes) {
    long a = k0 ^ 0x736F6D6570736575L;
    long b = k1 ^ 0x646F72616E646F6DL;
    long c = k0 ^ 0x6C7967656E657261L;
    long d = k1 ^ 0x7465646279746573L;
    int words = bytes.length / Long.BYTES + 1;
    // The finish is one more pass with no word, so that the round is written once, over locals.
    for (int i = 0; i <= words; i++) {
      boolean finishing = i == words;
      long word = finishing ? 0 : word(bytes, i * Long.BYTES);
      c ^= finishing ? 0xFF : 0;
      d ^= word;
      for (int rounds = finishing ? 4 : 2; rounds > 0; rounds--) {
        a += b;
        b = Long.rotateLeft(b, 13) ^ a;
        c += d;
        d = Long.rotateLeft(d, 16) ^ c;
        a = Long.rotateLeft(a, 32) + d;
        d = Long.rotateLeft(d, 21) ^ a;
        c += b;
        b = Long.rotateLeft(b, 17) ^ c;
        c = Long.rotateLeft(c, 32);
      }
      a ^= word;
    }
    return a ^ b ^ c ^ d;
  }

  /** The last word is what is left over, under the low byte of the length. */
  private static long word(byte[] bytes, int at) {
    int left = bytes.length - at;
    return left >= Long.BYTES
        ? LittleEndian.getLong(bytes, at)
        : LittleEndian.get(bytes, at, left) | (long) bytes.length << 56;
  }
}
