package dev.bloomery.internal.bloom;

import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;

import dev.bloomery.internal.math.Probing;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.stream.IntStream;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/**
 * A whole block at a time, or two halves on a 128-bit processor. Only {@link Simd} may load this.
 */
final class VectorKernel implements Kernel {
  private static final boolean WIDE = IntVector.SPECIES_PREFERRED.vectorBitSize() >= 256;
  private static final VectorSpecies<Long> WORDS =
      WIDE ? LongVector.SPECIES_256 : LongVector.SPECIES_128;
  private static final VectorSpecies<Integer> LANES =
      WIDE ? IntVector.SPECIES_256 : IntVector.SPECIES_128;
  private static final IntVector ONES = IntVector.broadcast(LANES, 1);
  private static final IntVector SALTS = saltsFrom(0);
  private static final IntVector UPPER_SALTS = saltsFrom(Probing.LANES - LANES.length());
  private static final MethodHandle TEST = find("testBlock");
  private static final MethodHandle SET = find("setBlock");

  /** Returns whether the processor has registers at least half as wide as a block. */
  static boolean fitsProcessor() {
    return IntVector.SPECIES_PREFERRED.vectorBitSize() >= 128;
  }

  @Override
  public boolean test(long[] words, int at, long probe) {
    return LateInlining.call(TEST, words, at, (int) probe);
  }

  @Override
  public boolean set(long[] words, int at, long probe) {
    return LateInlining.call(SET, words, at, (int) probe);
  }

  static boolean testBlock(long[] words, int at, int probe) {
    VectorMask<Integer> held = held(words, at, mask(probe, SALTS));
    if (!WIDE) {
      return held.and(held(words, at + 2, mask(probe, UPPER_SALTS))).allTrue();
    }
    return held.allTrue();
  }

  static boolean setBlock(long[] words, int at, int probe) {
    boolean changed = setPart(words, at, mask(probe, SALTS));
    if (!WIDE) {
      changed |= setPart(words, at + 2, mask(probe, UPPER_SALTS));
    }
    return changed;
  }

  private static boolean setPart(long[] words, int at, IntVector mask) {
    IntVector before = LongVector.fromArray(WORDS, words, at).reinterpretAsInts();
    before.or(mask).reinterpretAsLongs().intoArray(words, at);
    return before.and(mask).eq(0).anyTrue();
  }

  /** Returns the lanes in which the block has the mask's bit. */
  private static VectorMask<Integer> held(long[] words, int at, IntVector mask) {
    return LongVector.fromArray(WORDS, words, at).reinterpretAsInts().and(mask).eq(mask);
  }

  private static IntVector mask(int probe, IntVector salts) {
    return ONES.lanewise(LSHL, salts.mul(probe).lanewise(LSHR, 27));
  }

  private static IntVector saltsFrom(int lane) {
    int[] salts = IntStream.range(0, Probing.LANES).map(Probing::laneSalt).toArray();
    return IntVector.fromArray(LANES, salts, lane);
  }

  private static MethodHandle find(String name) {
    MethodType type = MethodType.methodType(boolean.class, long[].class, int.class, int.class);
    try {
      return MethodHandles.lookup().findStatic(VectorKernel.class, name, type);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("the kernel has no " + name, missing);
    }
  }
}
