package dev.bloomery.internal.window;

import dev.bloomery.FilterFullException;
import dev.bloomery.FilterStats;
import dev.bloomery.internal.bloom.Sieve;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.scalable.Stages;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bloom filters that take turns, so that keys age out. With two generations this is Yoon, "Aging
 * Bloom Filter with Two Active Buffers for Dynamic Sets" (IEEE TKDE 22(1), 2010); more of them make
 * keys linger less. Lookups take no lock, and adds share one.
 *
 * <p>A slice of a timed window that gets more keys than planned puts the rest in a scalable filter,
 * which expires with it. {@link GrowthTrigger} says when, and why the rate still holds.
 */
public final class Window {
  private final WindowPlan plan;
  private final long capacity;
  private final double rate;
  private final InstantSource clock;
  private final WindowStats stats;
  private final GrowthTrigger headroom;
  private volatile WindowRing ring;

  /** The ticks of a counted window; a timed one leaves it at zero. */
  private final AtomicLong adds;

  /** The highest rate of the rings before this one. Guarded by this. */
  private double earlierPeak;

  private Window(
      WindowPlan plan,
      long capacity,
      double rate,
      InstantSource clock,
      WindowRing ring,
      long adds) {
    this.plan = plan;
    this.capacity = capacity;
    this.rate = rate;
    this.clock = clock;
    this.stats = new WindowStats(plan, capacity, rate);
    this.headroom = new GrowthTrigger(capacity, rate);
    this.ring = ring;
    this.adds = new AtomicLong(adds);
  }

  /** Starts an empty window. */
  public static Window allocate(Spec<?> spec, WindowPlan plan, InstantSource clock) {
    // Generations are allocated as their slices come, which is too late to learn they cannot fit.
    HeapWords.checkFits(Words.forBits(plan.bits() + plan.generation().bits()));
    WindowRing ring = WindowRing.startingAt(plan, plan.timed() ? clock.millis() : 0);
    return new Window(plan, spec.capacity(), spec.rate(), clock, ring, 0);
  }

  /** Uses a stored filter's words in place. */
  public static Window read(Spec<?> spec, Header header, Payload payload, InstantSource clock)
      throws IOException {
    long[] shape = header.shape(WindowPlan.SHAPE_LENGTH);
    WindowPlan plan = WindowPlan.ofFile(shape, spec.capacity(), spec.rate());
    WindowRing ring = StoredRing.read(spec, plan, shape[0] == WindowPlan.GROWN, payload);
    long adds =
        plan.timed()
            ? Limits.checkRange("add count", payload.getLong(), 0, 0)
            : Limits.checkRange("add count", payload.getLong(), ring.start(), ring.end());
    return new Window(plan, spec.capacity(), spec.rate(), clock, ring, adds);
  }

  /** Returns how the window is cut into slices. */
  public WindowPlan plan() {
    return plan;
  }

  /** Returns the clock, which a counted window ignores. */
  public InstantSource clock() {
    return clock;
  }

  /** Looks up a hash. */
  public boolean contains(long hash) {
    // The time comes first: an old ring, judged by a later time, could lack a key's refresh.
    long now = now();
    return ringAt(now).contains(hash, now);
  }

  /** Looks up a range of hashes. */
  public void containsEach(long[] hashes, int from, int to, boolean[] answers) {
    long now = now();
    ringAt(now).containsEach(hashes, from, to, answers, now);
  }

  /** Adds or refreshes a hash, and returns whether it looked absent. */
  public synchronized boolean add(long hash) {
    turn();
    return addToNewest(hash);
  }

  /** Adds a range of hashes in order. */
  public void addEach(long[] hashes, int from, int to, boolean[] answers) {
    Sieve sieve = new Sieve(to - from);
    int at = from;
    try {
      while (at < to) {
        at += addRun(sieve, hashes, at, to, answers);
      }
    } catch (FilterFullException full) {
      throw full.after(at - from);
    }
  }

  /** Describes the keys that are remembered now, lingering ones included. */
  public FilterStats stats() {
    long now = now();
    return stats.of(ringAt(now).live(now));
  }

  /** Returns the highest rate since the window was made, read or cleared. */
  public synchronized double peakRate() {
    return Math.max(earlierPeak, stats.rateOf(ring.slices()));
  }

  /** Drops every generation. */
  public synchronized void clear() {
    ring = WindowRing.startingAt(plan, now());
    headroom.reset();
    earlierPeak = 0;
  }

  /** Returns an independent copy on the heap, with the same clock. Adds wait meanwhile. */
  public synchronized Window copy() {
    return new Window(plan, capacity, rate, clock, ring.copy(), adds.get());
  }

  /** Returns the filter's file, which can be written while adds go on. */
  public FileImage image(Spec<?> spec) {
    long addsBefore;
    WindowRing current;
    synchronized (this) {
      addsBefore = adds.get();
      current = ringAt(now());
    }
    StoredRing saved = new StoredRing(current);
    long[] shape = plan.shape();
    if (saved.grown()) {
      shape[0] = WindowPlan.GROWN;
    }
    return new FileImage(
        spec,
        shape,
        saved.bytes() + Long.BYTES,
        payload -> {
          saved.write(payload);
          // Adds made meanwhile may be in the copy: they use up its room, but expire nothing.
          long counted = Math.max(addsBefore, Math.min(adds.get(), current.end() - 1));
          payload.putLong(plan.timed() ? 0 : counted);
        });
  }

  private long now() {
    return plan.timed() ? clock.millis() : adds.get();
  }

  /** Adds as many keys as the newest slice surely has room for, and returns their number. */
  private synchronized int addRun(Sieve sieve, long[] hashes, int from, int to, boolean[] answers) {
    turn();
    long room = room();
    if (room == 0) {
      answers[from] = addToNewest(hashes[from]);
      return 1;
    }
    sieve.take(hashes, from, (int) Math.min(to, from + room));
    ring.addRun(sieve, headroom);
    sieve.answerAbsent(answers, true);
    count(sieve.taken());
    return sieve.taken();
  }

  private boolean addToNewest(long hash) {
    Slice newest = ring.newest();
    if (plan.timed()
        && headroom.keys() == 0
        && newest.overflow() == null
        && !newest.generation().contains(hash)) {
      makeRoom();
    }
    boolean absent = ring.add(hash, headroom);
    count(1);
    return absent;
  }

  /** Returns how many adds the newest slice takes before it must be looked at again. */
  private long room() {
    if (!plan.timed()) {
      return ring.end() - adds.get();
    }
    Stages overflow = ring.newest().overflow();
    return overflow == null ? headroom.keys() : overflow.room();
  }

  /** Measures the newest generation, and grows if it is full. */
  private void makeRoom() {
    headroom.measure(
        stats.ofGeneration(ring.newest()).estimatedKeys(),
        stats.keysInGenerations(ring.newestPair()));
    if (headroom.keys() == 0) {
      try {
        ring = ring.grownBy(Stages.allocate(plan.overflow(capacity, rate)));
      } catch (IllegalArgumentException tooLarge) {
        throw new FilterFullException("the window cannot grow: " + tooLarge.getMessage());
      }
    }
  }

  /** Makes the newest slice the one that takes this tick's adds. The caller holds the lock. */
  private void turn() {
    long now = now();
    if (now >= ring.end()) {
      replaceRing(ring.turnedTo(now));
      headroom.reset();
    }
  }

  /** Returns the ring without expired overflows, so that memory comes back even if nobody adds. */
  private WindowRing ringAt(long now) {
    if (ring.canShrink(now)) {
      synchronized (this) {
        if (ring.canShrink(now)) {
          replaceRing(ring.shrunk(now));
        }
      }
    }
    return ring;
  }

  private void replaceRing(WindowRing next) {
    // Measuring reads every generation, and only a timed window has bursts.
    if (plan.timed()) {
      earlierPeak = peakRate();
    }
    ring = next;
  }

  private void count(int keys) {
    if (!plan.timed()) {
      // The lock already orders writers, so this spares each add a second atomic update.
      adds.setRelease(adds.get() + keys);
    }
  }
}
