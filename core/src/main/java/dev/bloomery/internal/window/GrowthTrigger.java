package dev.bloomery.internal.window;

/**
 * Decides when the newest generation of a timed window is full, so that the window must grow.
 *
 * <p>Each of the three generations may reach a third of the rate with the window's capacity of
 * keys. Were all three to do so, no rate would be left for growth. So a generation takes keys only
 * while it and the one before hold no more than the capacity <i>together</i>, or it alone holds
 * under half the capacity. Traffic within the capacity always meets the first condition, since two
 * slices make one duration. Generations have one shape, so such a pair errs no more often than one
 * full filter, and two half-full ones do not either. The generations thus use at most two thirds of
 * the rate, and the last third is for the overflow.
 *
 * <p>Adds count the room down, and when it runs out it is measured from the bits. So a file needs
 * no count. The window's lock guards all of this.
 */
final class GrowthTrigger {
  private final long capacity;
  private final double rate;

  /** Room for keys that neither the newest generation nor the one before holds. */
  private long inPair;

  /** Room for keys that the newest generation lacks. */
  private long alone;

  GrowthTrigger(long capacity, double rate) {
    this.capacity = capacity;
    this.rate = rate;
  }

  /** Returns how many keys the generation surely takes. At zero, it is time to measure. */
  long keys() {
    return Math.max(0, Math.max(inPair, alone));
  }

  /** Counts the keys that were new to the generation, and those that were new to the pair. */
  void use(int newToGeneration, int newToPair) {
    alone -= newToGeneration;
    inPair -= newToPair;
  }

  /** Starts again from estimates of the keys that the generation and the pair hold. */
  void measure(long keysInGeneration, long keysInPair) {
    // Every plan has room for the square root more, which is well above the noise of an estimate.
    inPair = countable(capacity + (long) Math.sqrt((double) capacity) - keysInPair);
    alone = countable(capacity / 2 - keysInGeneration);
  }

  /** Forgets the room, for a new generation. */
  void reset() {
    inPair = 0;
    alone = 0;
  }

  /** A new key that looks present is not counted, so the count must end that much sooner. */
  private long countable(long room) {
    return (long) Math.ceil(room * (1 - rate));
  }
}
