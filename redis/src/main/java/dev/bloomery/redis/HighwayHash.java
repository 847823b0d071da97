package dev.bloomery.redis;

import dev.bloomery.redis.internal.wire.Bytes;
import java.util.Arrays;

/**
 * The 128-bit HighwayHash under Redisson's key, from Alakuijala, Cox and Wassenberg, "Fast keyed
 * hash/pseudo-random function using SIMD multiply and permute" (arXiv 1612.06257).
 */
final class HighwayHash {
  private static final int LANES = 4;
  private static final int PACKET_BYTES = LANES * Long.BYTES;
  private static final int FINAL_ROUNDS = 6;
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private static final long[] KEY = {
    0x9E3779B97F4A7C15L, 0xF39CC0605CEDC834L, 0x1082276BF3A27251L, 0xF86C6A11D0C18E95L
  };

  /** For each byte of a pair of lanes, the byte that the zipper merge puts there. */
  private static final int[] ZIPPER = {3, 12, 2, 5, 14, 1, 15, 0, 11, 4, 10, 13, 9, 6, 8, 7};

  private final long[] mul0 = {
    0xDBE6D5D5FE4CCE2FL, 0xA4093822299F31D0L, 0x13198A2E03707344L, 0x243F6A8885A308D3L
  };
  private final long[] mul1 = {
    0x3BD39E10CB0EF593L, 0xC0ACF169B5F18A8CL, 0xBE5466CF34E90C6CL, 0x452821E638D01377L
  };
  private final long[] v0 = new long[LANES];
  private final long[] v1 = new long[LANES];
  private final long[] packet = new long[LANES];

  private HighwayHash() {
    for (int lane = 0; lane < LANES; lane++) {
      v0[lane] = mul0[lane] ^ KEY[lane];
      v1[lane] = mul1[lane] ^ Long.rotateLeft(KEY[lane], Integer.SIZE);
    }
  }

  /** Returns the hash's two halves. */
  static long[] of(byte[] bytes) {
    HighwayHash state = new HighwayHash();
    int whole = bytes.length - bytes.length % PACKET_BYTES;
    for (int at = 0; at < whole; at += PACKET_BYTES) {
      state.absorb(bytes, at);
    }
    if (whole < bytes.length) {
      state.absorbRest(bytes, whole);
    }
    return state.finish();
  }

  private void absorb(byte[] bytes, int at) {
    Arrays.setAll(packet, lane -> Bytes.word(bytes, at + lane * Long.BYTES));
    round();
  }

  private void absorbRest(byte[] bytes, int at) {
    int length = bytes.length - at;
    for (int lane = 0; lane < LANES; lane++) {
      v0[lane] += ((long) length << Integer.SIZE) + length;
      long high = Integer.rotateLeft((int) (v1[lane] >>> Integer.SIZE), length);
      v1[lane] = high << Integer.SIZE | (Integer.rotateLeft((int) v1[lane], length) & LOW_HALF);
    }
    byte[] padded = new byte[PACKET_BYTES];
    int odd = length % Integer.BYTES;
    System.arraycopy(bytes, at, padded, 0, length - odd);
    if (length >= PACKET_BYTES / 2) {
      System.arraycopy(
          bytes, bytes.length - Integer.BYTES, padded, PACKET_BYTES - Integer.BYTES, Integer.BYTES);
    } else if (odd > 0) {
      int oddAt = bytes.length - odd;
      padded[PACKET_BYTES / 2] = bytes[oddAt];
      padded[PACKET_BYTES / 2 + 1] = bytes[oddAt + odd / 2];
      padded[PACKET_BYTES / 2 + 2] = bytes[bytes.length - 1];
    }
    absorb(padded, 0);
  }

  private long[] finish() {
    for (int round = 0; round < FINAL_ROUNDS; round++) {
      Arrays.setAll(packet, lane -> Long.rotateLeft(v0[lane ^ 2], Integer.SIZE));
      round();
    }
    return new long[] {v0[0] + mul0[0] + v1[2] + mul1[2], v0[1] + mul0[1] + v1[3] + mul1[3]};
  }

  private void round() {
    for (int lane = 0; lane < LANES; lane++) {
      v1[lane] += mul0[lane] + packet[lane];
      mul0[lane] ^= (v1[lane] & LOW_HALF) * (v0[lane] >>> Integer.SIZE);
      v0[lane] += mul1[lane];
      mul1[lane] ^= (v0[lane] & LOW_HALF) * (v1[lane] >>> Integer.SIZE);
    }
    addZipped(v1, v0);
    addZipped(v0, v1);
  }

  private static void addZipped(long[] source, long[] target) {
    for (int lane = 0; lane < LANES; lane++) {
      long zipped = 0;
      for (int place = 0; place < Long.BYTES; place++) {
        int from = ZIPPER[(lane & 1) * Long.BYTES + place];
        long word = source[(lane & 2) + from / Long.BYTES];
        zipped |= (word >>> (from % Long.BYTES * Byte.SIZE) & 0xFF) << (place * Byte.SIZE);
      }
      target[lane] += zipped;
    }
  }
}
