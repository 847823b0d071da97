package dev.bloomery.bloom;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.NativeFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.storage.HeapWords;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A Bloom filter whose keys age out, after a number of adds or after a duration.
 *
 * <pre>{@code
 * WindowFilter<String> recent = WindowFilter.create(Keys.STRING, 100_000, 1e-6, ofMinutes(10));
 * if (recent.add(alert)) send(alert);
 * }</pre>
 *
 * <p>The window is cut into slices, each with a filter of its own and a share of the rate. A key
 * goes into the newest, even if an older one has it, so every add refreshes its key. A filter is
 * dropped once its whole slice has left the window. A key is thus never forgotten inside the
 * window, and lingers for up to one slice beyond it. Lookups take no lock. Adds share one.
 *
 * @param <K> the type of the keys
 */
public final class WindowFilter<K> implements AddableHashedFilter<K>, NativeFilter<K> {
  private final Spec<K> spec;
  private final WindowPlan plan;
  private final InstantSource clock;
  private final Object adding = new Object();
  private volatile WindowRing ring;

  /** The ticks of a counted window; a timed one leaves it at zero. */
  private final AtomicLong adds;

  /** The highest rate of the rings before this one. Guarded by {@link #adding}. */
  private double earlierPeak;

  private WindowFilter(
      Spec<K> spec, WindowPlan plan, InstantSource clock, WindowRing ring, long adds) {
    this.spec = spec;
    this.plan = plan;
    this.clock = clock;
    this.ring = ring;
    this.adds = new AtomicLong(adds);
  }

  /**
   * Creates a filter that remembers a key through the next {@code capacity} adds, repeats included,
   * and forgets it within a quarter as many again. It cannot go over capacity.
   */
  public static <K> WindowFilter<K> create(Keys<K> keys, long capacity, double rate) {
    return create(keys, capacity, rate, WindowPlan.counted(capacity, rate), InstantSource.system());
  }

  /**
   * Creates a filter that remembers a key for a duration, and forgets it within half as long again.
   * The rate holds for up to {@code capacity} distinct keys in any such duration, even if they come
   * in one burst. Past that, keys are still remembered, and {@link #stats()} reports the burst.
   */
  public static <K> WindowFilter<K> create(
      Keys<K> keys, long capacity, double rate, Duration duration) {
    return create(keys, capacity, rate, duration, InstantSource.system());
  }

  /**
   * Creates a timed filter on the caller's clock. If the clock goes back, nothing ages until it has
   * caught up.
   */
  public static <K> WindowFilter<K> create(
      Keys<K> keys, long capacity, double rate, Duration duration, InstantSource clock) {
    return create(keys, capacity, rate, WindowPlan.timed(capacity, rate, duration), clock);
  }

  private static <K> WindowFilter<K> create(
      Keys<K> keys, long capacity, double rate, WindowPlan plan, InstantSource clock) {
    // Generations are allocated as their slices come, which is too late to learn they cannot fit.
    HeapWords.checkFits(Words.forBits(plan.bits() + plan.generation().bits()));
    WindowRing ring = WindowRing.startingAt(plan, plan.timed() ? clock.millis() : 0);
    return new WindowFilter<>(
        new Spec<>(FilterKind.WINDOW, keys, capacity, rate), plan, clock, ring, 0);
  }

  /** Returns the bits that a window of so many adds holds. */
  public static long bitsFor(long capacity, double rate) {
    return WindowPlan.counted(capacity, rate).bits();
  }

  /** Returns the bits that a timed window holds. */
  public static long bitsFor(long capacity, double rate, Duration duration) {
    return WindowPlan.timed(capacity, rate, duration).bits();
  }

  /** Loads a saved filter. A timed window's keys have gone on ageing since the save. */
  public static <K> WindowFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return load(path, keys, InstantSource.system());
  }

  /** Loads a saved filter onto the caller's clock, which a counted window ignores. */
  public static <K> WindowFilter<K> load(Path path, Keys<K> keys, InstantSource clock)
      throws IOException {
    return Envelope.load(path, FilterKind.WINDOW, keys, parser(clock));
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> WindowFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return load(in, keys, InstantSource.system());
  }

  /** Loads a saved filter from a stream onto the caller's clock. */
  public static <K> WindowFilter<K> load(InputStream in, Keys<K> keys, InstantSource clock)
      throws IOException {
    return Envelope.load(in, FilterKind.WINDOW, keys, parser(clock));
  }

  /** Returns the adds in a counted window, or the distinct keys that a timed one is sized for. */
  public long capacity() {
    return spec.capacity();
  }

  /** Returns how long keys are remembered, or nothing if the window is counted in adds. */
  public Optional<Duration> duration() {
    return plan.timed() ? Optional.of(Duration.ofMillis(plan.ticks())) : Optional.empty();
  }

  @Override
  public Keys<K> keys() {
    return spec.keys();
  }

  @Override
  public Metadata metadata() {
    return spec.metadata();
  }

  @Override
  public boolean mightContainHash(long hash) {
    // The time comes first: an old ring, judged by a later time, could lack a key's refresh.
    long now = now();
    return ring.contains(hash, now);
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    long now = now();
    ring.containsEach(hashes, from, to, answers, now);
  }

  @Override
  public boolean addHash(long hash) {
    synchronized (adding) {
      boolean absent = turned().add(hash);
      count(1);
      return absent;
    }
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    Sieve sieve = new Sieve(to - from);
    Run run = new Run(to - from);
    for (int at = from; at < to; at += sieve.taken()) {
      synchronized (adding) {
        WindowRing current = turned();
        int stop = plan.timed() ? to : (int) Math.min(to, at + current.end() - adds.get());
        current.addRun(sieve, run, hashes, at, stop, answers);
        count(sieve.taken());
      }
    }
  }

  /** Describes the keys that are remembered now, lingering ones included. */
  @Override
  public FilterStats stats() {
    long now = now();
    return ring.stats(spec.capacity(), spec.rate(), now);
  }

  /**
   * Returns a timed window's highest false-positive rate since it was created or loaded. Unlike
   * {@link #stats()}, it still shows a burst that has aged out. A counted window has no bursts, and
   * gives its latest rate.
   */
  public double peakRate() {
    synchronized (adding) {
      return Math.max(earlierPeak, ring.peakRate());
    }
  }

  @Override
  public void save(OutputStream out) throws IOException {
    long addsBefore = adds.get();
    WindowRing saved = ring;
    Envelope.write(
        out,
        spec,
        plan.shape(),
        saved.payloadBytes() + Long.BYTES,
        payload -> {
          saved.write(payload);
          // Adds made meanwhile may be in the copy: they use up its room, but expire nothing.
          long counted = Math.max(addsBefore, Math.min(adds.get(), saved.end() - 1));
          payload.putLong(plan.timed() ? 0 : counted);
        });
  }

  @Override
  public String toString() {
    return spec.describe(
        this, "window=" + duration().map(Duration::toString).orElse(capacity() + " adds"));
  }

  private static <K> Envelope.Parser<K, WindowFilter<K>> parser(InstantSource clock) {
    return (spec, header, payload) -> {
      long[] shape = header.shape(WindowPlan.SHAPE_LENGTH);
      WindowPlan plan = WindowPlan.fromShape(shape, spec.capacity(), spec.rate());
      WindowRing ring = WindowRing.read(plan, payload);
      long adds =
          plan.timed()
              ? Limits.checkRange("add count", payload.getLong(), 0, 0)
              : Limits.checkRange("add count", payload.getLong(), ring.start(), ring.end());
      return new WindowFilter<>(spec, plan, clock, ring, adds);
    };
  }

  private long now() {
    return plan.timed() ? clock.millis() : adds.get();
  }

  /** Returns a ring whose newest generation takes this tick's adds. The caller holds the lock. */
  private WindowRing turned() {
    long now = now();
    if (now >= ring.end()) {
      // Measuring reads every generation, and only a timed window can be overloaded.
      if (plan.timed()) {
        earlierPeak = peakRate();
      }
      ring = ring.turnedTo(now);
    }
    return ring;
  }

  private void count(int keys) {
    if (!plan.timed()) {
      // The lock already orders writers, so this spares each add a second atomic update.
      adds.setRelease(adds.get() + keys);
    }
  }
}
