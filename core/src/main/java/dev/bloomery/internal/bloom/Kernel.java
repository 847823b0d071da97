package dev.bloomery.internal.bloom;

/**
 * Tests and sets a probe's eight bits in the block at some index. Every kernel sets the same bits.
 */
interface Kernel {
  /** Returns whether all eight bits are set. */
  boolean test(long[] words, int at, long probe);

  /** Sets the eight bits, and returns whether any was clear. */
  boolean set(long[] words, int at, long probe);
}
