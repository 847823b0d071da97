package dev.bloomery.internal.bloom;

import dev.bloomery.internal.storage.Words;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * Spin locks for writers: one for each share of the segments, and a gate in front of them all. A
 * lock is held for nanoseconds by one add and the gate for microseconds by a batch, which is less
 * than parking a thread costs.
 *
 * <p>An add takes its lock and then looks at the gate, and a batch shuts the gate and then looks at
 * the locks, so one of them sees the other. Batches on different cores then pass only the gate's
 * cache line between them.
 *
 * <p>A thread that takes one lock thousands of times in a row is given a {@link Bias}, and takes no
 * more. The gate stays shut meanwhile, and the next other writer revokes the bias.
 */
final class SegmentLocks {
  private static final VarHandle STATE = MethodHandles.arrayElementVarHandle(int[].class);
  private static final int FREE = 0;
  private static final int HELD = 1;
  private static final int BIASED = 2;
  private static final int CLOSED = 3;

  // After a lock's state come its last holder, and how many times in a row that has held it.
  private static final int HOLDER = 1;
  private static final int STREAK = 2;
  private static final int FIELDS = 3;

  // By then the locks have cost about as much as a revocation may.
  private static final int FIRST_STREAK_FOR_BIAS = 4096;

  private static final int STREAK_OF_LONE_BATCHES = 64;

  // A batch looks at every lock, so more of them would slow it down.
  private static final int MOST_LOCKS = 32;

  // Each lock has a cache line to itself, and none shares one with the array's length.
  private static final int SPACING = 16;
  private static final int TINY_BYTES = 1024;
  private static final int SPINS = 256;
  private static final int YIELDS = 64;
  private static final long NAP_NANOS = 1_000_000;

  /** Changes only while the gate is held. A thread that reads a stale one cannot enter it. */
  Bias bias = Bias.NONE;

  private final int[] states;
  private final int spacing;
  private final int mask;
  private int streakForBias = FIRST_STREAK_FOR_BIAS;

  SegmentLocks(Shape shape) {
    // A tiny filter's writers and readers share its few cache lines in any case.
    spacing = shape.bytes() > TINY_BYTES ? SPACING : FIELDS;
    mask = Math.min(MOST_LOCKS, Integer.highestOneBit(shape.segments())) - 1;
    states = new int[(mask + 4) * spacing];
  }

  void lock(long segment) {
    int slot = slot(segment);
    for (int tries = 0; !tryLock(slot); ) {
      while (state(gate()) == HELD || state(slot) == HELD) {
        tries = pause(tries);
      }
      if (state(gate()) == BIASED) {
        shutGate(true);
        unlockAll();
      }
    }
  }

  void unlock(long segment) {
    int slot = slot(segment);
    boolean earnedBias = countStreak(slot) > streakForBias;
    if (earnedBias) {
      states[slot + STREAK] = 0;
    }
    STATE.setRelease(states, slot, FREE);
    if (earnedBias) {
      offerBias();
    }
  }

  void lockAll() {
    shutGate(false);
    countStreak(gate());
  }

  void unlockAll() {
    STATE.setRelease(states, gate(), bias == Bias.NONE ? FREE : BIASED);
  }

  /** Returns whether this thread's batches have had the gate to themselves lately. It is a hint. */
  boolean isAlone() {
    return states[gate() + HOLDER] == threadId()
        && states[gate() + STREAK] >= STREAK_OF_LONE_BATCHES;
  }

  /** Gives the calling thread the bias, unless the gate is shut. */
  void offerBias() {
    if (Bias.IS_SAFE) {
      Bias mine = new Bias(Thread.currentThread());
      if (STATE.compareAndSet(states, gate(), FREE, HELD)) {
        awaitLocks();
        bias = mine;
        unlockAll();
      }
    }
  }

  /** Waits for the writers at work, and makes every later one fail. */
  void close() {
    shutGate(true);
    STATE.setVolatile(states, gate(), CLOSED);
  }

  /** Waits until no other thread writes. The caller's own bias goes only if it says so. */
  private void shutGate(boolean revokesOwn) {
    for (int tries = 0; !tryShutGate(); ) {
      // A holder that thinks itself alone would hardly ever leave the gate open.
      if (states[gate() + STREAK] >= STREAK_OF_LONE_BATCHES) {
        states[gate() + STREAK] = 0;
      }
      tries = pause(tries);
    }
    awaitLocks();
    if (bias != Bias.NONE && (revokesOwn || !bias.isMine())) {
      try {
        revokeBias();
      } catch (RuntimeException | Error failure) {
        unlockAll();
        throw failure;
      }
    }
  }

  private boolean tryShutGate() {
    int state = state(gate());
    return state != HELD && STATE.compareAndSet(states, gate(), state, HELD);
  }

  private void awaitLocks() {
    for (int segment = 0, tries = 0; segment <= mask; segment++) {
      while (state(slot(segment)) == HELD) {
        tries = pause(tries);
      }
    }
  }

  private void revokeBias() {
    bias.revoke();
    for (int tries = 0; bias.isBusy(); ) {
      tries = pause(tries);
    }
    bias = Bias.NONE;
    // Threads that take turns must not pass the bias to and fro.
    streakForBias = (int) Math.min(4L * streakForBias, Integer.MAX_VALUE);
  }

  private boolean tryLock(int slot) {
    if (!STATE.compareAndSet(states, slot, FREE, HELD)) {
      return false;
    } else if ((int) STATE.getVolatile(states, gate()) == FREE) {
      return true;
    }
    STATE.setRelease(states, slot, FREE);
    return false;
  }

  /** Notes that the calling thread holds a lock, and returns how many times in a row it has. */
  private int countStreak(int slot) {
    int me = threadId();
    int streak = states[slot + HOLDER] == me ? Math.max(1, states[slot + STREAK] + 1) : 1;
    states[slot + HOLDER] = me;
    states[slot + STREAK] = streak;
    return streak;
  }

  private static int threadId() {
    return (int) Thread.currentThread().getId();
  }

  private int state(int slot) {
    int state = (int) STATE.getVolatile(states, slot);
    if (state == CLOSED) {
      throw Words.closed();
    }
    return state;
  }

  private int gate() {
    return spacing;
  }

  private int slot(long segment) {
    return (((int) segment & mask) + 2) * spacing;
  }

  /** Waits a little, longer with every try, and returns the new number of tries. */
  @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on the yield but speed.
  private static int pause(int tries) {
    if (tries < SPINS) {
      Thread.onSpinWait();
    } else if (tries < SPINS + YIELDS) {
      // The holder has lost its core, and may be next in line for this one.
      Thread.yield();
    } else {
      // Shorter naps would wake waiters so often that they push the holders off their cores.
      LockSupport.parkNanos(NAP_NANOS);
      return tries;
    }
    return tries + 1;
  }
}
