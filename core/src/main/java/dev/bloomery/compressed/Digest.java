package dev.bloomery.compressed;

import dev.bloomery.internal.math.Mix;

/** A 64-bit checksum of the words that pass through it. It catches mistakes, not forgeries. */
final class Digest {
  private long value;

  long pass(long word) {
    value = Mix.avalanche(value + word + Mix.GOLDEN);
    return word;
  }

  long value() {
    return value;
  }
}
