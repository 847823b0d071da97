package dev.bloomery.fuse;

import dev.bloomery.FilterKind;
import dev.bloomery.FilterStats;
import dev.bloomery.HashedFilter;
import dev.bloomery.Keys;
import dev.bloomery.base.AbstractFilter;
import dev.bloomery.internal.format.Envelope;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * A binary fuse filter: built once from all its keys, and a fifth smaller than a Bloom filter.
 *
 * <pre>{@code
 * FuseFilter<String> words = FuseFilter.build(Keys.STRING, dictionary, 0.0039);
 * boolean maybe = words.mightContain("colour");
 * }</pre>
 *
 * <p>The keys may repeat, come in any order, or be none at all; the same set gives the same bytes.
 * Building takes about 10 bytes per key beside the filter. Lookups are fastest at rates from 0.39%
 * to 0.77%, where a fingerprint is one byte. Its keys never change, so any number of threads may
 * use it.
 *
 * @param <K> the type of the keys
 */
@SuppressWarnings("serial") // It is serialized through its file format.
public final class FuseFilter<K> extends AbstractFilter<K> implements HashedFilter<K> {
  /** The most keys, counting repeats, that a filter can be built from. */
  public static final int MAX_KEYS = 1_800_000_000;

  private static final int PLAN_LENGTH = 2;

  private final FusePlan plan;
  private final long sliverEnd;
  private final FuseTable table;
  private final FuseTable sliver;

  private FuseFilter(Spec<K> spec, FusePlan plan, FuseTable table, FuseTable sliver) {
    super(spec, () -> image(spec, plan, table, sliver));
    this.plan = plan;
    this.sliverEnd = plan.sliverEnd();
    this.table = table;
    this.sliver = sliver;
  }

  /** Builds a filter of some keys, whose false-positive rate is at most {@code rate}. */
  public static <K> FuseFilter<K> build(Keys<K> keys, Iterable<? extends K> members, double rate) {
    long count = members instanceof Collection<?> sized ? sized.size() : -1;
    return build(
        keys, count, hashes -> members.forEach(member -> hashes.accept(keys.hash(member))), rate);
  }

  /** Like {@link #build}, for the hashes that {@code keys} gave. The array is only read. */
  public static <K> FuseFilter<K> buildFromHashes(Keys<K> keys, long[] hashes, double rate) {
    return buildFromHashes(keys, hashes, 0, hashes.length, rate);
  }

  /** Like {@link #build}, for a range of hashes that {@code keys} gave. The array is only read. */
  public static <K> FuseFilter<K> buildFromHashes(
      Keys<K> keys, long[] hashes, int from, int to, double rate) {
    Objects.checkFromToIndex(from, to, hashes.length);
    return build(keys, to - from, Arrays.stream(hashes, from, to)::forEach, rate);
  }

  /** Builds from a source of so many hashes, or of an unknown number if the count is negative. */
  static <K> FuseFilter<K> build(
      Keys<K> keys, long count, Consumer<LongConsumer> hashes, double rate) {
    // Refuses what is wrong however many of the keys turn out to be distinct.
    FusePlan unused = FusePlan.of(0, rate);
    PointBuckets.checkFits(Math.max(0, count));
    PointBuckets all = Peeling.firstAttempt(0, count);
    hashes.accept(all::add);
    all.dropRepeats();

    FusePlan plan = FusePlan.of(all.count(), rate);
    PointBuckets few = Peeling.firstAttempt(1, (long) (all.count() * plan.sliverShare()));
    all.forEachHash(
        hash -> {
          if (hash <= plan.sliverEnd()) {
            few.add(hash);
          }
        });
    Spec<K> spec = new Spec<>(FilterKind.FUSE, keys, all.count(), rate);
    return new FuseFilter<>(
        spec, plan, Peeling.build(all, 0, plan.width()), Peeling.build(few, 1, plan.width()));
  }

  /**
   * Returns the size to expect of a filter of so many distinct keys, without building it. An
   * unlucky set of keys takes a little more.
   */
  public static long bitsFor(long capacity, double rate) {
    FusePlan plan = FusePlan.of(capacity, rate);
    long few = Math.round(capacity * plan.sliverShare());
    return bits(plan, Layout.of(capacity, 1, 0), Layout.of(few, 1, 0));
  }

  /**
   * Loads a saved filter.
   *
   * @throws dev.bloomery.FilterFormatException if it is damaged, or of another kind or other keys
   */
  public static <K> FuseFilter<K> load(Path path, Keys<K> keys) throws IOException {
    return Envelope.load(path, FilterKind.FUSE, keys, FuseFilter::parse);
  }

  /** Loads a saved filter from a stream, which is left open just past the filter's last byte. */
  public static <K> FuseFilter<K> load(InputStream in, Keys<K> keys) throws IOException {
    return Envelope.load(in, FilterKind.FUSE, keys, FuseFilter::parse);
  }

  static <K> FuseFilter<K> parse(Spec<K> spec, Header header, Payload payload) throws IOException {
    int sliverAt = PLAN_LENGTH + FuseTable.SHAPE_LENGTH;
    long[] shape = header.shape(sliverAt + FuseTable.SHAPE_LENGTH);
    Limits.checkRate(spec.rate());
    FusePlan plan = new FusePlan(Math.toIntExact(shape[0]), shape[1]);
    FuseTable table = FuseTable.read(shape, PLAN_LENGTH, plan.width(), payload);
    FuseTable sliver = FuseTable.read(shape, sliverAt, plan.width(), payload);
    return new FuseFilter<>(spec, plan, table, sliver);
  }

  private static long bits(FusePlan plan, Layout table, Layout sliver) {
    return FuseTable.bits(table, plan.width()) + FuseTable.bits(sliver, plan.width());
  }

  @Override
  public boolean mightContainHash(long hash) {
    // The rare test goes first, so that nothing branches on what the cells hold.
    return !sliverRejects(hash) && table.matches(hash);
  }

  @Override
  public void mightContainEachHash(long[] hashes, int from, int to, boolean[] answers) {
    Objects.checkFromToIndex(from, to, Math.min(hashes.length, answers.length));
    table.matchEach(hashes, from, to, answers);
    for (int i = from; i < to; i++) {
      if (sliverRejects(hashes[i])) {
        answers[i] = false;
      }
    }
  }

  /** Returns a filter with its own metadata. The two share their cells, which never change. */
  @Override
  public FuseFilter<K> copy() {
    return new FuseFilter<>(spec.copy(), plan, table, sliver);
  }

  @Override
  public FilterStats stats() {
    long bits = bits(plan, table.layout, sliver.layout);
    double fill = (double) table.keys / table.layout.cells();
    return new FilterStats(table.keys, spec.rate(), bits, fill, table.keys, plan.rate(table.keys));
  }

  private static FileImage image(Spec<?> spec, FusePlan plan, FuseTable table, FuseTable sliver) {
    LongStream.Builder shape = LongStream.builder().add(plan.width()).add(plan.sliverEnd());
    Arrays.stream(table.shape()).forEach(shape);
    Arrays.stream(sliver.shape()).forEach(shape);
    return new FileImage(
        spec,
        shape.build().toArray(),
        bits(plan, table.layout, sliver.layout) / Byte.SIZE,
        payload -> {
          table.write(payload);
          sliver.write(payload);
        });
  }

  private boolean sliverRejects(long hash) {
    return hash <= sliverEnd && (sliver.keys == 0 || !sliver.matches(hash));
  }
}
