package dev.bloomery.ribbon;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.base.AbstractFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import dev.bloomery.internal.parts.PartedBuild;
import dev.bloomery.internal.storage.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;

/**
 * A ribbon filter: built once from all its keys, and within 3% of the least size that any filter
 * can have, from a million keys up and at rates up to 10%.
 *
 * <pre>{@code
 * RibbonFilter<String> revoked = RibbonFilter.build(Keys.STRING, serials, 1e-6);
 * boolean maybe = revoked.mightContain("04:7F:2A");
 * }</pre>
 *
 * <p>The keys may repeat, come in any order, or be none at all; the same set gives the same bytes.
 * A build uses all cores, and puts the hashes that pass a quarter of the heap in the temporary
 * folder. {@link dev.bloomery.filters.FilterBuilder} writes a file without ever holding the filter.
 * Its keys never change, so any number of threads may use it.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class RibbonFilter<K> extends AbstractFilter<K> implements HashedFilter<K> {

  private final RibbonPlan plan;
  private final PartDirectory directory;
  private final Words words;
  private final RibbonLookup ribbons;

  private RibbonFilter(Spec<K> spec, PartDirectory directory, Words words) {
    super(
        spec,
        () -> directory.image(spec, payload -> payload.putWords(directory.partWords(), words)));
    this.plan = RibbonPlan.of(spec.capacity(), spec.rate());
    this.directory = directory;
    this.words = words;
    this.ribbons = new RibbonLookup(directory, words);
  }

  /**
   * Builds a filter of some keys, whose false-positive rate is at most {@code rate}.
   *
   * @throws UncheckedIOException if the temporary folder is full, or the thread is interrupted
   */
  public static <K> RibbonFilter<K> build(
      Keys<K> keys, Iterable<? extends K> members, double rate) {
    return buildFromHashes(
        keys, StreamSupport.stream(members.spliterator(), false).mapToLong(keys::hash), rate);
  }

  /** Like {@link #build}, for the hashes that {@code keys} gave. The array is only read. */
  public static <K> RibbonFilter<K> buildFromHashes(Keys<K> keys, long[] hashes, double rate) {
    return buildFromHashes(keys, Arrays.stream(hashes), rate);
  }

  static <K> RibbonFilter<K> buildFromHashes(Keys<K> keys, LongStream hashes, double rate) {
    // Refuses what is wrong however many of the keys turn out to be distinct.
    RibbonPlan unused = RibbonPlan.of(0, rate);
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    try (PartedBuild build = new PartedBuild(PartedBuild.Resources.of(folder))) {
      build.addAll(hashes);
      Spec<K> spec = new Spec<>(FilterKind.RIBBON, keys, build.keys(), rate);
      PartedBuild.Solved parts = build.solve(new RibbonCodecs.RibbonCodec(), rate);
      return new RibbonFilter<>(
          spec, PartDirectory.of(spec, parts.outlines()), parts.words(PartDirectory.SPARE));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
  }

  /**
   * Returns the size of a filter of so many distinct keys, without building it. Most sets take a
   * little less. Only keys that were chosen to collide are likely to take more.
   */
  public static long bitsFor(long capacity, double rate) {
    return RibbonPlan.of(capacity, rate).bits(capacity);
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> RibbonFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.RIBBON, keys, RibbonFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> RibbonFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.RIBBON, keys, RibbonFilter::parse);
  }

  static <K> RibbonFilter<K> parse(Spec<K> spec, Header header, Payload payload)
      throws IOException {
    PartDirectory directory = PartDirectory.read(header, payload);
    Limits.checkRange("the number of keys", spec.capacity(), 0, directory.slots());
    return new RibbonFilter<>(
        spec, directory, payload.getWords(directory.partWords() + PartDirectory.SPARE));
  }

  @Override
  public boolean mightContainHash(long hash) {
    return ribbons.matches(hash);
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    ribbons.matchEach(hashes, from, to, answers);
  }

  /** Returns a filter with its own metadata. The two share their words, which never change. */
  @Override
  public RibbonFilter<K> copy() {
    return new RibbonFilter<>(spec.copy(), directory, words);
  }

  @Override
  public FilterStats stats() {
    long keys = spec.capacity();
    double fill = (double) keys / Math.max(1, directory.slots());
    long bits = directory.payloadBytes() * Byte.SIZE;
    return new FilterStats(keys, spec.rate(), bits, fill, keys, plan.rate(keys));
  }
}
