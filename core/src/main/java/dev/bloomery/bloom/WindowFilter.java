package dev.bloomery.bloom;

import dev.bloomery.AddableHashedFilter;
import dev.bloomery.ClearableFilter;
import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.Keys;
import dev.bloomery.MutableFilter;
import dev.bloomery.base.AbstractFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.FilterBytes;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.window.Window;
import dev.bloomery.internal.window.WindowPlan;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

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
@SuppressWarnings("serial") // It is serialized through its file format.
public final class WindowFilter<K> extends AbstractFilter<K>
    implements AddableHashedFilter<K>, MutableFilter<K>, ClearableFilter {

  /** A serialized filter whose clock is the caller's, which its file does not hold. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record OnClock<K>(Keys<K> keys, byte[] file, InstantSource clock)
      implements Serializable {
    private Object readResolve() throws InvalidObjectException {
      try {
        return load(new ByteArrayInputStream(file), keys, clock);
      } catch (IOException damage) {
        throw new InvalidObjectException(damage.getMessage());
      }
    }
  }

  private final Window window;

  private WindowFilter(Spec<K> spec, Window window) {
    super(spec, () -> window.image(spec));
    this.window = window;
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
   * It starts with room for {@code capacity} distinct keys in any such duration, even if they come
   * in one burst. For more it grows, so the rate always holds, and it shrinks again once they have
   * aged out. An add throws {@link dev.bloomery.FilterFullException} if it cannot grow.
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
    Spec<K> spec = new Spec<>(FilterKind.WINDOW, keys, capacity, rate);
    return new WindowFilter<>(spec, Window.allocate(spec, plan, clock));
  }

  /** Returns the bits that a window of so many adds holds. */
  public static long bitsFor(long capacity, double rate) {
    return WindowPlan.counted(capacity, rate).bits();
  }

  /** Returns the bits that a timed window holds until it grows. */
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

  /** Returns the adds in a counted window, or the distinct keys that a timed one starts with. */
  public long capacity() {
    return spec.capacity();
  }

  /** Returns how long keys are remembered, or nothing if the window is counted in adds. */
  public Optional<Duration> duration() {
    WindowPlan plan = window.plan();
    return plan.timed() ? Optional.of(Duration.ofMillis(plan.ticks())) : Optional.empty();
  }

  @Override
  public boolean mightContainHash(long hash) {
    return window.contains(hash);
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    window.containsEach(hashes, from, to, answers);
  }

  @Override
  public boolean addHash(long hash) {
    return window.add(hash);
  }

  @Override
  public void addEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    window.addEach(hashes, from, to, answers);
  }

  /**
   * Describes the keys that are remembered now, lingering ones included. A key in the part that has
   * grown counts once for each slice in which it was added.
   */
  @Override
  public FilterStats stats() {
    return window.stats();
  }

  /**
   * Returns a timed window's highest false-positive rate since it was created or loaded. Unlike
   * {@link #stats()}, it still shows a burst that has aged out. A counted window has no bursts, and
   * gives its latest rate.
   */
  public double peakRate() {
    return window.peakRate();
  }

  @Override
  public Map<String, Double> details() {
    return Map.of("peak rate", peakRate());
  }

  @Override
  public void clear() {
    window.clear();
  }

  /** Returns an independent copy, on the same clock. */
  @Override
  public WindowFilter<K> copy() {
    return new WindowFilter<>(spec.copy(), window.copy());
  }

  @Override
  public String toString() {
    return spec.describe(
        this, "window=" + duration().map(Duration::toString).orElse(capacity() + " adds"));
  }

  /** A clock of the caller's is serialized too, and so must be {@link Serializable}. */
  @Override
  protected Object writeReplace() {
    return window.plan().timed() && !window.clock().equals(InstantSource.system())
        ? new OnClock<>(keys(), FilterBytes.of(this), window.clock())
        : super.writeReplace();
  }

  static <K> WindowFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    return WindowFilter.<K>parser(InstantSource.system()).parse(spec, header, payload);
  }

  private static <K> Envelope.Parser<K, WindowFilter<K>> parser(InstantSource clock) {
    return (spec, header, payload) ->
        new WindowFilter<>(spec, Window.read(spec, header, payload, clock));
  }
}
