package dev.bloomery.internal.bloom;

import static dev.bloomery.internal.math.Probing.BLOCK_BITS;
import static dev.bloomery.internal.math.Probing.BLOCK_WORDS;
import static dev.bloomery.internal.math.Probing.LANES;

import dev.bloomery.internal.math.Mix;
import dev.bloomery.internal.math.Probing;
import java.io.Serializable;

/**
 * Where a key's bits are, in any home. The counting kinds keep a counter in the same places.
 *
 * <p>The hash picks a segment. Then each <em>round</em> draws a <em>probe</em> from it, and each
 * probe picks bits of that segment: one anywhere, or one in each lane of a block.
 */
public sealed interface Geometry extends Serializable {
  /** Returns the geometry of a shape's layout. */
  static Geometry of(Shape shape) {
    return switch (shape.layout()) {
      case SALTED -> Salted.of(shape);
      case SLICED ->
          new Sliced(shape.segments(), shape.segmentBits() / BLOCK_BITS, shape.probes() / LANES);
      case CLASSIC -> new Classic(shape.segments(), shape.segmentBits(), shape.probes());
    };
  }

  /** Returns how many segments the filter has. */
  long segments();

  /** Returns how many probes a key has. */
  int rounds();

  /** Returns how many bits a probe picks. */
  default int lanes() {
    return LANES;
  }

  /** Returns over how many neighbouring words those bits are spread. */
  default int words() {
    return BLOCK_WORDS;
  }

  /** Returns the segment that holds all of a key's bits. */
  default long segment(long hash) {
    return ((hash >>> 32) * segments()) >>> 32;
  }

  /** Returns the first bit of that segment. */
  long base(long hash);

  /** Returns a round's probe, from the one before or, in round 0, from the hash. */
  default long probe(long previous, int round) {
    return Mix.next(previous);
  }

  /** Returns the first bit of the block that a probe picks, or its only bit. */
  long first(long base, long probe);

  /** Returns the bits that a probe picks in one of its {@link #words}. */
  long mask(long first, long probe, int word);

  /** Returns the bit that a probe picks in one of its {@link #lanes}. */
  long bit(long first, long probe, int lane);

  /** Lists every probe of a range of keys with its {@link #first} bit, and counts them. */
  default int listProbes(long[] hashes, int from, int to, long[] probes, long[] firsts) {
    int count = 0;
    for (int key = from; key < to; key++) {
      long probe = hashes[key];
      long base = base(probe);
      for (int round = 0; round < rounds(); round++, count++) {
        probe = probe(probe, round);
        probes[count] = probe;
        firsts[count] = first(base, probe);
      }
    }
    return count;
  }

  /** Writes all of a key's bits from index {@code at} on. Two of them can be the same. */
  default void locate(long hash, long[] bits, int at) {
    long base = base(hash);
    long probe = hash;
    for (int round = 0; round < rounds(); round++) {
      probe = probe(probe, round);
      long first = first(base, probe);
      for (int lane = 0; lane < lanes(); lane++) {
        bits[at++] = bit(first, probe, lane);
      }
    }
  }

  /**
   * A probe picks a 256-bit block with its high bits, and a bit in each of the block's eight lanes
   * by multiplying its low 32 with constant salts. The first probe is the hash itself, so finding a
   * key's first block takes one multiplication, and its mask three vector instructions.
   *
   * <p>Blocks are from Putze, Sanders and Singler, "Cache-, Hash- and Space-Efficient Bloom
   * Filters" (WEA 2007), and salted lanes from Apple, "Split block Bloom filters" (arXiv
   * 2101.01719).
   */
  record Salted(long segments, long segmentBlocks, int rounds) implements Geometry {
    static Salted of(Shape shape) {
      return new Salted(shape.segments(), shape.segmentBits() / BLOCK_BITS, shape.probes() / LANES);
    }

    /** Returns how many blocks the filter has. */
    public long blocks() {
      return segments * segmentBlocks;
    }

    /** Returns the first block of a key's segment. */
    long baseBlock(long hash) {
      return segment(hash) * segmentBlocks;
    }

    /**
     * Returns the block that a probe picks, by the fraction that picking a segment would leave
     * over. For the first probe that comes to {@code Mix.reduce(hash, blocks())}.
     */
    long block(long baseBlock, long probe) {
      return baseBlock + Mix.reduce((probe & ~1L) * segments, segmentBlocks);
    }

    @Override
    public long segment(long hash) {
      return Mix.reduce(hash, segments);
    }

    @Override
    public long base(long hash) {
      return baseBlock(hash) * BLOCK_BITS;
    }

    @Override
    public long probe(long previous, int round) {
      return round == 0 ? previous : Mix.next(previous);
    }

    @Override
    public long first(long base, long probe) {
      return base + block(0, probe) * BLOCK_BITS;
    }

    @Override
    public long mask(long first, long probe, int word) {
      return Probing.mask(probe, word);
    }

    @Override
    public long bit(long first, long probe, int lane) {
      return first + (long) lane * Integer.SIZE + (((int) probe * Probing.laneSalt(lane)) >>> 27);
    }
  }

  /**
   * Like {@link Salted}, but the probe is cut into slices: its high 24 bits pick the block, and its
   * low 40 give five to each lane. Only stored filters, and those planned like them, have it.
   */
  record Sliced(long segments, long segmentBlocks, int rounds) implements Geometry {
    @Override
    public long base(long hash) {
      return segment(hash) * segmentBlocks * BLOCK_BITS;
    }

    @Override
    public long first(long base, long probe) {
      return base + (((probe >>> 40) * segmentBlocks) >>> 24) * BLOCK_BITS;
    }

    @Override
    public long mask(long first, long probe, int word) {
      return Probing.bitPair((int) (probe >>> (10 * word)) & 1023);
    }

    @Override
    public long bit(long first, long probe, int lane) {
      return first + (long) lane * Integer.SIZE + ((probe >>> (5 * lane)) & 31);
    }
  }

  /**
   * A probe picks one bit anywhere in the segment, as in Bloom, "Space/Time Trade-offs in Hash
   * Coding with Allowable Errors" (CACM 13(7), 1970).
   */
  record Classic(long segments, long segmentBits, int rounds) implements Geometry {
    @Override
    public int lanes() {
      return 1;
    }

    @Override
    public int words() {
      return 1;
    }

    @Override
    public long base(long hash) {
      return segment(hash) * segmentBits;
    }

    @Override
    public long first(long base, long probe) {
      return base + Mix.reduce(probe, segmentBits);
    }

    @Override
    public long mask(long first, long probe, int word) {
      return 1L << first;
    }

    @Override
    public long bit(long first, long probe, int lane) {
      return first;
    }
  }
}
