package dev.bloomery.compat;

/** One of a {@link TextbookFilter}'s hash functions. Those supplied take bytes as unsigned. */
@FunctionalInterface
public interface TextbookHash {
  /** Hashes a slice of an array. The result is taken as unsigned, modulo the number of bits. */
  long hash(byte[] bytes, int offset, int length);

  /** Returns BKDR, {@code h = h * seed + byte} in 64 bits. The usual seed is 131. */
  static TextbookHash bkdr(long seed) {
    return new StringHashes.Bkdr(seed);
  }

  /** Returns JS, {@code h ^= (h << 5) + byte + (h >>> 2)} in 32 bits, from 1315423911. */
  static TextbookHash js() {
    return StringHashes.JS;
  }

  /** Returns RS, {@code h = h * a + byte; a *= 378551} in 32 bits, from an {@code a} of 63689. */
  static TextbookHash rs() {
    return StringHashes.RS;
  }
}
